import pytest

from earmark._support.resources import PACKAGE
from earmark._support.sources import imported

TRACKING = PACKAGE / "models" / "paper" / "tracking.py"


@pytest.mark.parametrize(
    "text",
    [
        "import earmark.models.paper.tracking",
        "import os, earmark.models.paper.tracking as t",
        "from earmark.models.paper import tracking",
        "from earmark.models.paper import (\n    scaling,\n    tracking as t,\n)",
        "def f():\n try:\n  pass\n except OSError:\n  from earmark.models.paper.tracking import X",
        "import earmark\nearmark.spikes",
        "from earmark import spikes",
        "import beside",
    ],
)
def test_every_way_to_import_is_followed(tmp_path, text):
    (tmp_path / "beside.py").write_text("import earmark.models.paper.tracking")
    (tmp_path / "mine.py").write_text(text)
    assert {TRACKING, PACKAGE / "models" / "__init__.py"} <= imported(tmp_path / "mine.py")


def test_relative_imports_are_followed(tmp_path):
    files = {"a/b/mine.py": "from . import one\nfrom ..two import x", "a/b/one.py": "", "a/two.py": ""}
    (tmp_path / "a/b").mkdir(parents=True)
    for name, text in (files | {"a/__init__.py": "", "a/b/__init__.py": "", "a/unused.py": ""}).items():
        (tmp_path / name).write_text(text)
    assert {file.stem for file in imported(tmp_path / "a/b/mine.py")} == {"mine", "one", "two", "__init__"}


def test_what_never_runs_is_left_out(tmp_path):
    text = "import numpy, earmark\nif TYPE_CHECKING:\n    import earmark.models.paper.tracking"
    (tmp_path / "mine.py").write_text(text)
    files = imported(tmp_path / "mine.py")
    assert TRACKING not in files and all(
        file.is_relative_to(PACKAGE) for file in files - {tmp_path / "mine.py"}
    )

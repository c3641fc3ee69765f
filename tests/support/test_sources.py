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


@pytest.mark.parametrize("packages", [[], ["."], ["helpers"], [".", "helpers"]])
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("import constants", "constants.py"),
        ("from helpers import window", "helpers/window.py"),
        ("from .window import SIZE", "helpers/window.py"),
        ("def f():\n import others.deep.gain", "others/deep/gain.py"),
    ],
)
def test_a_subpackages_neighbours_are_followed(tmp_path, packages, text, name):
    files = {
        "mine.py": "from helpers.filters import f",
        "helpers/filters.py": text,
        name: "",
        "unused.py": "",
    }
    for path, content in (files | {f"{package}/__init__.py": "" for package in packages}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(content)
    found = imported(tmp_path / "mine.py")
    assert tmp_path / name in found and tmp_path / "unused.py" not in found


def test_a_module_elsewhere_on_the_path_is_followed_even_if_it_is_broken(tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/lab_tools.py").write_text("def broken(")
    (tmp_path / "mine.py").write_text("import lab_tools, scipy.signal")
    monkeypatch.syspath_prepend(tmp_path / "lab")
    assert imported(tmp_path / "mine.py") == {tmp_path / "mine.py", tmp_path / "lab/lab_tools.py"}


def test_what_never_runs_is_left_out(tmp_path):
    text = "import numpy, earmark\nif TYPE_CHECKING:\n    import earmark.models.paper.tracking"
    (tmp_path / "mine.py").write_text(text)
    files = imported(tmp_path / "mine.py")
    assert TRACKING not in files and all(
        file.is_relative_to(PACKAGE) for file in files - {tmp_path / "mine.py"}
    )

import filelock
import tqdm

from earmark.study.report.provenance import version_table


def test_a_models_imports_are_listed_through_its_own_modules_and_inside_its_functions(tmp_path):
    (tmp_path / "helper.py").write_text("import json\nfrom tqdm.auto import tqdm\n")
    (tmp_path / "mine.py").write_text("import helper\n\ndef f(samples, rate):\n    import filelock\n")
    table = version_table({"mine": f"{tmp_path}/mine.py:f"}).set_index(["imported_by", "name"])["version"]
    own = [str(tmp_path / name) for name in ("helper.py", "mine.py")]
    assert table["mine"].drop(own).to_dict() == {"filelock": filelock.__version__, "tqdm": tqdm.__version__}
    assert {"earmark", "pandas", "scikit-learn"} <= set(table["the study"].index)

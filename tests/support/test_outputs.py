import pytest

from earmark import EarmarkError, EarmarkWarning
from earmark._support.outputs import output, write_text


def held(folder):
    return {each.name: each.read_text() for each in folder.iterdir()}


def test_only_an_unchanged_output_is_replaced_without_a_backup(tmp_path):
    path = tmp_path / "a.csv"
    write_text(path, "first")
    write_text(path, "second")
    assert held(tmp_path) == {"a.csv": "second"}
    path.write_text("corrected")
    with pytest.warns(EarmarkWarning, match=r"kept as a\.csv\.1\.bak"):
        write_text(path, "third")
    assert held(tmp_path) == {"a.csv": "third", "a.csv.1.bak": "corrected"}


def test_a_folder_is_replaced_only_while_it_holds_what_was_written(tmp_path):
    def write(text):
        with output(tmp_path / "a.zarr") as scratch:
            scratch.mkdir()
            (scratch / "data").write_text(text)

    write("first")
    write("second")
    (tmp_path / "a.zarr" / "notes").write_text("mine")
    with pytest.raises(EarmarkError, match="holds other files"):
        write("third")
    assert held(tmp_path / "a.zarr") == {"data": "second", "notes": "mine"}


def test_a_private_file_and_its_backup_stay_private(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    (tmp_path / "a.csv").write_text("mine")
    with pytest.warns(EarmarkWarning):
        write_text(tmp_path / "a.csv", "new")
    assert [each.stat().st_mode & 0o777 for each in tmp_path.iterdir()] == [0o600, 0o600]

import os
from pathlib import Path

import pytest

from earmark import EarmarkError
from earmark._support.output_check import OutputCheck


@pytest.mark.parametrize("numbering", ["all 0", "each drive from 1"])
def test_files_are_told_apart_however_drives_number_them(tmp_path, monkeypatch, numbering):
    sound, labels, link = (tmp_path / name for name in ("a.wav", "a.txt", "link.txt"))
    sound.touch()
    labels.touch()
    link.symlink_to(sound)
    real = Path.stat

    def stat(path, **options):
        mode, inode, _, *rest = real(path, **options)
        return os.stat_result((mode, *((0, 1) if numbering == "all 0" else (1, inode)), *rest))

    monkeypatch.setattr(Path, "stat", stat)
    guard = OutputCheck([sound])
    guard([labels, tmp_path / "new.txt"])
    with pytest.raises(EarmarkError, match="is an input"):
        guard([link])

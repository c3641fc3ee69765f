"""A user's files are known by their content, whatever their dates."""

import os
import subprocess
import sys

import pytest
from sounds import save, scene
from sources import _identity, folder_digest

TARGET = "results/scores/peak/published/beeps.csv"


def replace_with_older(path, write):
    write(path)
    os.utime(path, (1e9, 1e9))


@pytest.mark.slow
def test_an_older_sound_table_or_helper_reruns_the_study(tmp_path):
    def study(*options):
        command = [sys.executable, "-m", "earmark", "study", ".", TARGET, "--configfile", "mine.yaml"]
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    (tmp_path / "lab/tools").mkdir(parents=True)
    table = "file,is_test,onset_s,offset_s\n" + "".join(f"{n}.wav,{n % 2},3,3.3\n" for n in range(8))
    config = "builtin_experiments: false\nexperiments.beeps: beeps.csv\nmodels.peak: lab/mine.py:peak"
    files = {
        "mine.yaml": config,
        "beeps.csv": table,
        "lab/__init__.py": "",
        "lab/mine.py": "from tools.level import level\ndef peak(samples, rate):\n    return level(samples)",
        "lab/tools/__init__.py": "",
        "lab/tools/level.py": "import gain\ndef level(samples):\n    return gain.GAIN * abs(samples)",
        "lab/gain.py": "GAIN = 1",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for number in range(8):
        save(tmp_path / f"{number}.wav", scene([3] * (number % 2), 4, seed=number))
    study()
    changes = {
        "1.wav": lambda path: save(path, scene([3], 4, seed=99)),
        "beeps.csv": lambda path: path.write_text(table.replace("3.3", "3.4")),
        "lab/gain.py": lambda path: path.write_text("GAIN = 2"),
    }
    for name, write in changes.items():
        before = (tmp_path / name).read_bytes()
        replace_with_older(tmp_path / name, write)
        assert "score_peak" in study("--dry-run"), name
        (tmp_path / name).write_bytes(before)
    assert "Nothing to be done" in study("--dry-run")


def test_labels_of_the_same_size_and_date_are_told_apart(tmp_path):
    digests = set()
    for text in ("1\t2\tcall", "3\t4\tcall"):
        replace_with_older(tmp_path / "a.txt", lambda path, text=text: path.write_text(text))
        _identity.cache_clear()
        digests.add(folder_digest(str(tmp_path)))
    assert len(digests) == 2

import subprocess
import sys

import pytest

HOLD = """
import errno, fcntl, os, sys
from pathlib import Path

def refuse(*_):
    raise OSError(getattr(errno, sys.argv[2]), "no locks here")

def without_inode(stat):
    def changed(*arguments, **options):
        found = stat(*arguments, **options)
        named = {name: getattr(found, name) for name in dir(found) if name.endswith(("time", "_ns"))}
        return os.stat_result((found[0], 0, *found[2:]), named)
    return changed

if sys.argv[2].startswith("E"):
    fcntl.flock = refuse
elif sys.argv[2] == "no inodes":
    os.stat, os.lstat, os.fstat = map(without_inode, (os.stat, os.lstat, os.fstat))

from earmark._support.locks import run_lock
with run_lock(Path(sys.argv[1])):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("drive", ["ordinary", "no inodes", "ENOSYS", "ENOLCK", "EOPNOTSUPP"])
def test_a_run_is_refused_beside_another_but_not_after_one(tmp_path, drive):
    command = [sys.executable, "-c", HOLD, tmp_path / "new", drive]

    def run():
        return subprocess.run(command, input="", capture_output=True, text=True, timeout=120)

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline()
        assert "another run is using this folder" in run().stderr
        first.kill()
    assert [run().stdout, run().stdout] == ["held\n"] * 2

"""A compiled kernel never outlives anything that was built into it."""

import os
import shutil
import subprocess
import sys

import pytest

from earmark._support.resources import PACKAGE

ELSEWHERE = """
from typing import NamedTuple
import numpy as np
from earmark._support.kernel import inner

NUMBER = 1
TABLE = np.zeros(5000)
TABLE[2500] = 2
ATTRIBUTE = 3
DEEP = 4

class Pair(NamedTuple):
    first: int
    second: int

@inner
def callee():
    return 5, deepest()

@inner
def deepest():
    return DEEP
"""
KERNELS = """
from earmark import elsewhere
from earmark._support.kernel import kernel
from earmark.elsewhere import NUMBER, TABLE, Pair, callee

@kernel
def number():
    return DERIVED

@kernel
def table():
    return int(TABLE[2500])

@kernel
def attribute():
    return elsewhere.ATTRIBUTE

@kernel
def calling():
    return callee()[0]

@kernel
def calling_deeply():
    return callee()[1]

@kernel
def field(pair: Pair):
    return pair.first

DERIVED = 10 * NUMBER
print(number(), table(), attribute(), calling(), calling_deeply(), field(Pair(first=6, second=7)))
"""


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "study", "_project")
    return shutil.copytree(PACKAGE, tmp_path / "earmark", ignore=ignored)


def printed(copy, code):
    environment = os.environ | {"PYTHONPATH": str(copy.parent), "NUMBA_CACHE_DIR": str(copy.parent / "cache")}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, env=environment, cwd=copy.parent, text=True).split()


def kept(copy):
    return {file: file.stat().st_mtime_ns for file in (copy.parent / "cache").rglob("*.nb?")}


def test_an_edit_to_another_file_reaches_the_kernel_and_nothing_else_recompiles_it(copy):
    (copy / "kernels.py").write_text(KERNELS)
    (copy / "elsewhere.py").write_text(ELSEWHERE)
    assert printed(copy, "import earmark.kernels") == ["10", "2", "3", "5", "4", "6"]
    before = kept(copy)

    (copy / "elsewhere.py").write_text("# A comment\n" + ELSEWHERE)
    assert printed(copy, "import earmark.kernels") == ["10", "2", "3", "5", "4", "6"]
    assert before and kept(copy) == before

    edits = {"= 1": "= 9", "= 2": "= 8", "= 3": "= 7", "return 5": "return 1"}
    edits["first: int\n    second"] = "second: int\n    first"
    edited = ELSEWHERE
    for old, new in edits.items():
        edited = edited.replace(old, new)
    (copy / "elsewhere.py").write_text(edited)
    assert printed(copy, "import earmark.kernels") == ["90", "8", "7", "1", "4", "6"]

    (copy / "elsewhere.py").write_text(edited.replace("DEEP = 4", "DEEP = 0"))
    assert printed(copy, "import earmark.kernels")[4] == "0"


def test_only_the_decorators_use_numba():
    users = [file.name for file in PACKAGE.rglob("*.py") if "import numba" in file.read_text("utf-8")]
    assert users == ["kernel.py"]

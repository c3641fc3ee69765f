"""Times one subject in a fresh process, and prints a line of JSON for each length.

`stopwatch.py call TURNS FOLDER SUBJECT SECONDS...` or `stopwatch.py command TURNS FOLDER PROGRAM ARGUMENT...`
A command runs in FOLDER, or with `-` in a new empty folder at each turn. `stopwatch.py warm FOLDER SUBJECT`
times nothing.
"""

import hashlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

# A subject is repeated until it has used this much time, or this many turns; the quickest turn counts.
ENOUGH_S = 0.7
MOST_TURNS = 50


def warm(folder, name):
    """Call a subject on a second of sound, so that all that it needs is compiled and loaded."""
    import subjects

    prepare = partial(getattr(subjects, name), Path(folder))
    prepare(1)()
    return prepare


def call(turns, folder, name, *lengths):
    prepare = warm(folder, name)
    for length in sorted(map(int, lengths)):  # rising, since peak memory never falls
        _report(partial(_called, prepare(length)), int(turns))


def command(turns, folder, *arguments):
    _report(partial(_commanded, folder, arguments), int(turns))


def _report(take_turn, fewest):
    turns = []
    while len(turns) < fewest or (
        sum(turn["wall_s"] for turn in turns) < ENOUGH_S and len(turns) < MOST_TURNS
    ):
        turns.append(take_turn())
    print(json.dumps(min(turns, key=lambda turn: turn["wall_s"])), flush=True)


def _called(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    times = {"wall_s": time.perf_counter() - wall, "cpu_s": time.process_time() - cpu}
    return times | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def _commanded(folder, arguments):
    with (
        tempfile.TemporaryDirectory() as empty,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        wall = time.perf_counter()
        process = subprocess.Popen(arguments, cwd=empty if folder == "-" else folder, stdout=out, stderr=err)
        _, status, used = os.wait4(process.pid, 0)
        times = {"wall_s": time.perf_counter() - wall, "cpu_s": used.ru_utime + used.ru_stime}
        out.seek(0)
        err.seek(0)
        printed, said = out.read(), err.read().decode(errors="replace")
    if status:
        sys.exit(f"{said}{' '.join(arguments)} failed")
    facts = {"output": hashlib.sha256(printed).hexdigest()}
    return times | {"peak_mb": used.ru_maxrss / 1024} | facts


if __name__ == "__main__":
    {"warm": warm, "call": call, "command": command}[sys.argv[1]](*sys.argv[2:])

"""Time Earmark beside its peers, and rewrite those rows' figures in docs/performance.md.

With --lengths or --sound the page is left alone. It needs two cores, and Linux to pin processes to them.
"""

# A child's peak memory starts at its parent's, so nothing large is imported until the timing is over.
import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from places import BIN, HERE, PROJECT, RESULTS, copy_project, python
from plan import LENGTHS_S, ROWS, STUDY_ROWS, Race, lengths_of, name_of, subjects_of

CORES = sorted(os.sched_getaffinity(0))
CHECKED_ROWS = ("cochleagram", "kalman", "kayser")
# Freed memory is kept for the next turn. A virtual machine is slow to hand out new pages, and that would
# count most against the peers, which hold a whole sound's spectra.
_KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
# What `make bench` passes on would reach a `make` that is being timed.
_OF_MAKE = ("ARGS", "MAKEFLAGS", "MAKELEVEL", "MFLAGS")


class Bench:
    def __init__(self, folder, lengths):
        self._folder, self._lengths = folder, lengths
        self._timed = {}
        self._made = False
        self.timings, self.checks = [], []

    def row(self, name):
        for entry in ROWS[name]:
            found = [self._time(each, lengths_of(entry, each, self._lengths)) for each in subjects_of(entry)]
            if (
                isinstance(entry, Race)
                and entry.same_output
                and found[0][0]["output"] != found[1][0]["output"]
            ):
                sys.exit(f"{name}: the two sides found different events")
            self.timings += [{"row": name} | timing for timings in found for timing in timings]
        if name == "cochleagram":
            _run(python("naplib"), "checks.py", self._folder, "naplib")
        if name in CHECKED_ROWS:
            self.checks += [{"row": name} | each for each in _run(python(), "checks.py", self._folder, name)]

    def _time(self, subject, lengths):
        if subject not in self._timed:
            timings = getattr(self, f"_{subject.kind}")(subject, lengths)
            facts = {"subject": name_of(subject), "cores": subject.cores}
            pairs = zip(lengths, timings, strict=True)
            self._timed[subject] = [facts | {"sound_s": length} | timing for length, timing in pairs]
            print(f"{timings[-1]['wall_s']:8.3f} s  {name_of(subject)}", file=sys.stderr)
        return self._timed[subject]

    def _call(self, subject, lengths):
        stopwatch = python(subject.environment), "stopwatch.py", "call"
        if subject.environment is None:  # compiling would count towards the peak memory
            _run(python(), "stopwatch.py", "warm", self._folder, subject.words)
        memory = {} if subject.cold else _KEEP_MEMORY
        return _run(*stopwatch, subject.turns, self._folder, subject.words, *lengths, **memory)

    def _command(self, subject, _):
        program, *arguments = (word.replace("{}", str(self._folder)) for word in shlex.split(subject.words))
        cache = {"NUMBA_CACHE_DIR": str(self._folder / "no-kernels")} if subject.cold else {}
        return _stopwatch(subject, "-", BIN / program, *arguments, **cache)

    def _make(self, subject, _):
        copy = self._folder / "project"
        if subject.cold or not self._made:
            copy_project(copy)
            _stopwatch(subject, copy, "make", f"PYTHON={sys.executable}", "setup" if subject.cold else "all")
        self._made = not subject.cold or subject.words == "all"
        return _stopwatch(subject, copy, "make", *subject.words.split())


def _stopwatch(subject, folder, *command, **variables):
    return _run(
        python(), "stopwatch.py", "command", subject.turns, folder, *command, cores=subject.cores, **variables
    )


def _run(interpreter, script, *arguments, cores=1, **variables):
    """Run one of these scripts on so many cores, and return the lines of JSON that it prints."""
    done = subprocess.run(
        [interpreter, HERE / script, *map(str, arguments)],
        env={name: value for name, value in os.environ.items() if name not in _OF_MAKE} | variables,
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[-cores:]),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{done.stderr}{script} failed")
    return [json.loads(line) for line in done.stdout.splitlines()]


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=ROWS,
        default=[name for name in ROWS if name not in STUDY_ROWS],
        metavar="ROW",
        help=f"{', '.join(ROWS)} (default: all but the last {len(STUDY_ROWS)})",
    )
    parser.add_argument("--lengths", nargs="+", type=int, metavar="SECONDS", help=f"default: {LENGTHS_S}")
    parser.add_argument("--sound", type=Path, help="a recording to use, looped if it is too short")
    options = parser.parse_args()
    if not all(1 <= length <= 2 * 3600 for length in options.lengths or ()):
        parser.error("lengths must be from 1 to 7200 seconds")
    needed = max(each.cores for name in options.rows for entry in ROWS[name] for each in subjects_of(entry))
    if needed > len(CORES):
        parser.error(f"these rows need {needed} cores: choose others with --rows")
    return options


def main():
    options = _options()
    rows, lengths = [name for name in ROWS if name in options.rows], sorted(set(options.lengths or LENGTHS_S))
    RESULTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=RESULTS, prefix="inputs-") as folder:
        _run(python(), "inputs.py", folder, ",".join(rows), max(lengths), *filter(None, [options.sound]))
        bench, failures = Bench(Path(folder), lengths), {}
        for name in rows:
            try:
                bench.row(name)
            except SystemExit as failure:  # one broken row does not cost the others their figures
                failures[name] = failure.code
            except KeyboardInterrupt:
                failures[name] = "It was interrupted, and the rows after it were not run."
                break

    from summary import publish

    timings, checks = (
        [each for each in found if each["row"] not in failures] for found in (bench.timings, bench.checks)
    )
    if timings:
        page = None if options.lengths or options.sound else PROJECT / "docs" / "performance.md"
        print(publish(timings, checks, lengths, RESULTS, page, HERE / "recorded"))
    if failures:
        sys.exit("\n".join(f"The row {name} has no new figures:\n{text}" for name, text in failures.items()))


if __name__ == "__main__":
    main()

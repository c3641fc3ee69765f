"""The benchmark's results as CSV files and as Markdown."""

import platform
import re
from pathlib import Path

import pandas as pd
from plan import ROWS, Race, Stage, Subject, name_of, subjects_of

from earmark._support.files import staged
from earmark._support.tables import write_csv

_TIMINGS = ["row", "subject", "cores", "sound_s", "wall_s", "cpu_s", "peak_mb"]
_RATIOS = ["row", "subject", "cores", "sound_s", "cut", "ratio", "cpu_ratio", "target"]
_MARKED = re.compile(r"(<!-- make bench: (\w+) -->\n).*?(?=<!-- /make bench -->)", re.DOTALL)


def publish(timings, checks, lengths, results, page=None, record=None):
    """Write this run's CSV files in `results`, and return its tables.

    Given a `page`, the run's rows replace their earlier figures in the folder `record`, and the page's tables
    are written anew from all that is recorded there.
    """
    timings = pd.DataFrame(timings)[_TIMINGS].drop_duplicates().assign(machine=_machine())
    checks = pd.DataFrame(checks, columns=["row", "check", "value"])
    for name, table in {"timings": timings, "ratios": ratios(timings, lengths), "checks": checks}.items():
        write_csv(table, results / f"{name}.csv")
    if page:
        recorded = [
            _recorded(table, set(timings["row"]), record / f"{name}.csv")
            for name, table in {"timings": timings, "checks": checks}.items()
        ]
        texts = tables(*recorded, lengths)
        text = _MARKED.sub(lambda mark: f"{mark[1]}\n{texts[mark[2]]}\n\n", page.read_text("utf-8"))
        with staged(page) as scratch:
            scratch.write_text(text, "utf-8")
    return "\n\n".join(filter(None, tables(timings, checks, lengths).values()))


def _recorded(table, rows, path):
    """Replace these rows in a CSV file, and return what it then holds."""
    earlier = pd.read_csv(path) if path.exists() else table[:0]
    parts = [each[each["row"] == row] for row in ROWS for each in [table if row in rows else earlier]]
    write_csv(pd.concat(parts), path)
    return pd.read_csv(path)


def ratios(timings, lengths):
    """Return each comparison, by wall and by CPU time. `cut` marks a side that heard a shorter sound."""
    found = []
    for row, entry, own in _entries(timings, Stage | Race):
        for length in lengths if isinstance(entry, Stage) else [entry.ours.sound_s]:
            if isinstance(entry, Stage) and length < entry.least_s:
                continue
            cut = isinstance(entry, Stage) and min(entry.ours.sound_s, entry.peer.sound_s) < length
            both = (_ratio(entry, own, length, clock) for clock in ("wall_s", "cpu_s"))
            found.append((row, name_of(entry.ours), entry.ours.cores, length, cut, *both, entry.target))
    return pd.DataFrame(found, columns=_RATIOS)


def tables(timings, checks, lengths):
    """Return the text for each marked place of the page."""
    machines = timings.groupby("machine", sort=False)["row"].unique()
    measured = (
        f"Measured on {machine}" + (f" ({', '.join(rows)})." if len(machines) > 1 else ".")
        for machine, rows in machines.items()
    )
    figures = [[check, f"{value:.5g}"] for check, value in zip(checks["check"], checks["value"], strict=True)]
    return {
        "machine": " ".join(measured),
        "faster": _races(timings, at_most=False),
        "longer": _races(timings, at_most=True),
        "times": _times(timings),
        "stages": _stages(timings, lengths),
        "speeds": _speeds(timings, lengths),
        "checks": _markdown(["Check", "Value"], figures),
    }


def _entries(timings, kind):
    """Yield each entry of this kind that has been timed, with its row's name and timings."""
    for row, entries in ROWS.items():
        own = timings[timings["row"] == row]
        for entry in entries:
            if isinstance(entry, kind) and all(
                name_of(each) in set(own["subject"]) for each in subjects_of(entry)
            ):
                yield row, entry, own


def _timing(timings, subject, length=None):
    heard_s = min(length or subject.sound_s, subject.sound_s)
    return timings.set_index(["subject", "cores", "sound_s"]).loc[name_of(subject), subject.cores, heard_s]


def _race_times(race, timings, clock="wall_s"):
    times = [_timing(timings, subject)[clock] for subject in subjects_of(race)]
    return [time - start_up for time, start_up in zip(times[:2], times[2:] or (0, 0), strict=True)]


def _speed(timings, subject, length, clock="wall_s"):
    """In seconds of sound a second."""
    return min(length, subject.sound_s) / _timing(timings, subject, length)[clock]


def _ratio(entry, timings, length, clock="wall_s"):
    if isinstance(entry, Stage):
        return _speed(timings, entry.ours, length, clock) / _speed(timings, entry.peer, length, clock)
    ours, other = _race_times(entry, timings, clock)
    return ours / other if entry.at_most else other / ours


def _races(timings, *, at_most):
    lines = []
    for _, race, own in _entries(timings, Race):
        if race.at_most == at_most:
            ratio = _ratio(race, own, None)
            met = race.target and (ratio <= race.target if at_most else ratio >= race.target)
            title = race.ours.title + ", start-up aside" * bool(race.start_ups)
            numbers = map(_rounded, (*_race_times(race, own), ratio))
            lines.append([title, race.other.title, *numbers, *_verdict(race.target, met)])
    ratio, target = ("Times as long", "At most") if at_most else ("Times as fast", "Target")
    return _markdown(["Work", "Beside", "Ours (s)", "Other (s)", ratio, target, "Met"], lines)


def _times(timings):
    """The subjects that stand alone, and the longest commands of the races, for their memory."""
    chosen = [(entry, own) for _, entry, own in _entries(timings, Subject)]
    races = [(race.ours, own) for _, race, own in _entries(timings, Race) if race.ours.cores > 1]
    lines = []
    for subject, own in races + chosen:
        wall_s, cpu_s, peak_mb = _timing(own, subject)[["wall_s", "cpu_s", "peak_mb"]]
        numbers = f"{subject.sound_s or ''}", str(subject.cores), *map(_rounded, (wall_s, cpu_s, peak_mb))
        lines.append(
            [subject.title, *numbers, *_verdict(subject.target_s, wall_s <= (subject.target_s or 0))]
        )
    headers = ["Work", "Sound (s)", "Cores", "Time (s)", "CPU time (s)", "Memory (MB)", "At most (s)", "Met"]
    return _markdown(headers, lines)


def _stages(timings, lengths):
    lines = [
        [stage.ours.title, stage.peer.title, f"{stage.target:g}"]
        + [_rounded(_ratio(stage, own, length)) if length >= stage.least_s else "" for length in lengths]
        for _, stage, own in _entries(timings, Stage)
    ]
    return _markdown(["Ours", "Beside", "Target", *map(_length, lengths)], lines)


def _speeds(timings, lengths):
    subjects = {subject: own for _, stage, own in _entries(timings, Stage) for subject in stage[:2]}
    lines = []
    for subject, own in subjects.items():
        speeds = [_rounded(_speed(own, subject, length)) for length in lengths]
        peak_mb = _timing(own, subject, lengths[-1])["peak_mb"]
        lines.append([subject.title, *speeds, f"{min(lengths[-1], subject.sound_s):g}", _rounded(peak_mb)])
    return _markdown(["Work", *map(_length, lengths), "Longest sound (s)", "Memory then (MB)"], lines)


def _verdict(target, met):
    return (f"{target:g}", "yes" if met else "no") if target else ("", "")


def _markdown(headers, lines):
    table = (headers, ["---"] * len(headers), *lines) if lines else ()
    return "\n".join(f"| {' | '.join(cells)} |" for cells in table)


def _rounded(value):
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def _length(seconds):
    size, unit = next(each for each in ((3600, "h"), (60, "min"), (1, "s")) if seconds % each[0] == 0)
    return f"{seconds // size} {unit}"


def _machine():
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{named[1] if named else platform.machine()}, with Python {platform.python_version()}"

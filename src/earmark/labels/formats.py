"""Events as text: for a terminal, a spreadsheet, Audacity, Raven, Praat and BIDS."""

from collections.abc import Callable, Sequence
from pathlib import Path

from earmark._support.tables import csv_lines
from earmark.errors import EarmarkError
from earmark.events.found import Found, clock, ranks
from earmark.events.picker import Event


def csv_rows(recordings: Sequence[Found], *, header: bool = True) -> str:
    rows = [(found.file, *_rounded(event)) for found in recordings for event in found.events]
    return csv_lines([("file", *Event._fields), *rows] if header else rows)


def table_rows(recordings: Sequence[Found], *, header: bool = True) -> str:
    line = "{:>11} {:>11} {:>11} {:>9}  {:>14}  {}\n"
    parts = []
    for found in recordings:
        rows = [
            line.format(
                *map(clock, event[:3]),
                f"{event.score:#.4g}",
                f"{event.low_hz:.0f}-{event.high_hz:.0f} Hz",
                event.feature,
            )
            for event in found.events
        ]
        if header:
            title = f"{found.file}\n" + line.format("start", "end", "peak", "score", "band", "feature")
            rows.insert(0, f"{found.file}: no events\n" if not rows else title)
        parts.append("".join(rows))
    return "\n".join(parts)


def audacity(found: Found) -> str:
    labels = zip(found.events, _labels(found), strict=True)
    return "".join(f"{event.start_s:.6f}\t{event.end_s:.6f}\t{label}\n" for event, label in labels)


def raven(found: Found) -> str:
    header = ["Selection", "View", "Channel", "Begin Time (s)", "End Time (s)"]
    header += ["Low Freq (Hz)", "High Freq (Hz)", "Score", "Annotation"]
    rows = [
        (number, "Spectrogram 1", 1, start, end, float(low), float(high), score, feature)
        for number, (start, end, _, score, low, high, feature) in enumerate(map(_rounded, found.events), 1)
    ]
    return csv_lines([header, *rows], separator="\t")


def bids(found: Found) -> str:
    rows = [
        (start, round(end - start, 6), "salient", *rest) for start, end, *rest in map(_rounded, found.events)
    ]
    return csv_lines([("onset", "duration", "trial_type", *Event._fields[2:]), *rows], separator="\t")


def textgrid(found: Found) -> str:
    """One interval tier. Praat wants it covered from end to end, so the gaps are blank intervals."""
    edges = [0.0, *(edge for event in found.events for edge in event[:2]), found.duration_s]
    edges = [round(edge, 6) for edge in edges]
    texts = [text for label in _labels(found) for text in ("", label)] + [""]
    intervals = [each for each in zip(edges, edges[1:], texts, strict=False) if each[1] > each[0]]
    lines = [
        'File type = "ooTextFile"\nObject class = "TextGrid"\n',
        f"xmin = 0\nxmax = {edges[-1]:.6f}\ntiers? <exists>\nsize = 1\nitem []:\n    item [1]:",
        '        class = "IntervalTier"\n        name = "salience"',
        f"        xmin = 0\n        xmax = {edges[-1]:.6f}\n        intervals: size = {len(intervals)}",
    ]
    for number, (start, end, text) in enumerate(intervals, 1):
        lines.append(f"        intervals [{number}]:\n            xmin = {start:.6f}")
        lines.append(f'            xmax = {end:.6f}\n            text = "{text}"')
    return "\n".join(lines) + "\n"


# These hold any number of recordings, and those below one each.
TABLES: dict[str, Callable[..., str]] = {"table": table_rows, "csv": csv_rows}
LABELS: dict[str, Callable[[Found], str]] = {
    "audacity": audacity,
    "raven": raven,
    "textgrid": textgrid,
    "bids": bids,
}
_ENDINGS = {
    ".csv": "csv",
    "selections.txt": "raven",
    ".txt": "audacity",
    ".textgrid": "textgrid",
    ".tsv": "bids",
}


def format_of(path: Path) -> str:
    for ending, name in _ENDINGS.items():
        if path.name.lower().endswith(ending):
            return name
    raise EarmarkError(
        f"{path}: end the name in .csv, .txt (Audacity), .selections.txt (Raven), .TextGrid (Praat) "
        "or .tsv (BIDS), or give --format"
    )


def _labels(found: Found) -> list[str]:
    ranked = zip(ranks(found.events), found.events, strict=True)
    return [f"#{rank} {event.feature} {event.score:#.4g}" for rank, event in ranked]


def _rounded(event: Event) -> Event:
    start, end, peak = (round(float(time), 6) for time in event[:3])
    return Event(
        start,
        end,
        peak,
        float(f"{event.score:.6g}"),
        round(event.low_hz),
        round(event.high_hz),
        event.feature,
    )

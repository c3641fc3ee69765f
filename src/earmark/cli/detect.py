"""`earmark detect`: the events and the salience curve of recordings."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from earmark._support import interrupts
from earmark._support.output_check import require_suffix
from earmark.cli.messages import deliver
from earmark.cli.options import (
    PLOT_SUFFIXES,
    BandOption,
    ConfigOption,
    JobsOption,
    MinGapOption,
    MinLengthOption,
    ModelOption,
    SkipOption,
    ThresholdOption,
    WeightsOption,
)
from earmark.errors import EarmarkError
from earmark.events.criteria import CLIP_MARGIN_S, EventCriteria
from earmark.labels.formats import ENDINGS, NAMES, WRITERS

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording
    from earmark.events.event_list import EventList
    from earmark.events.picker import Event


def _file(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="FILE", help=help)


def detect(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH", help="Recordings, folders of them, or - for a piped stream."),
    ],
    output: Annotated[
        Path | None,
        _file(f"Save the events: {ENDINGS}.", "--output", "-o"),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", metavar="NAME", help=f"One of {NAMES}, whatever the file's name."),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            "--top",
            "-n",
            metavar="N",
            help="Each recording's N strongest moments, even if under the model's threshold.",
        ),
    ] = None,
    threshold: ThresholdOption = None,
    every_sound: Annotated[
        bool,
        typer.Option(
            "--every-sound", help="List every distinct sound, repeats too. Its score is its level in dB."
        ),
    ] = False,
    min_gap: MinGapOption = None,
    min_length: MinLengthOption = 0.0,
    band: BandOption = None,
    skip: SkipOption = 0.0,
    curve: Annotated[Path | None, _file("Save salience and each feature's share: .csv or .zarr.")] = None,
    curve_rate: Annotated[
        float | None,
        typer.Option(metavar="HZ", help="The curve's samples a second.", show_default="the model's"),
    ] = None,
    plot: Annotated[Path | None, _file("Draw spectrogram, curve and events: .png, .pdf or .svg.")] = None,
    html: Annotated[Path | None, _file("Write an offline page to hear and mark the events.")] = None,
    clips: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Cut each event out as a WAV file.")
    ] = None,
    clip_margin: Annotated[
        float, typer.Option(metavar="SECONDS", help="Sound kept on each side of a clip.")
    ] = CLIP_MARGIN_S,
    model: ModelOption = None,
    config: ConfigOption = None,
    weights: WeightsOption = None,
    jobs: JobsOption = None,
) -> None:
    """Find the moments in recordings that grab attention.

    Events are a table on a terminal, and CSV when piped. With a folder or several recordings, each has
    its own label file, curve, plot and page: `-o out/labels.txt` writes out/NAME_labels.txt.
    """
    from earmark.audio.decode import STDIN
    from earmark.detection import Detection
    from earmark.events.analysis import Analysis
    from earmark.events.curve_files import SUFFIXES
    from earmark.events.curves import require_curve_rate
    from earmark.labels.writing import format_of, label_outputs
    from earmark.models.excerpt import Excerpt
    from earmark.models.spec import ModelSpec

    criteria = EventCriteria(threshold, top, min_gap, min_length)
    excerpt = Excerpt.of(band, skip)
    require_curve_rate(curve_rate)
    if curve_rate and not curve:
        raise EarmarkError("--curve-rate is the rate of --curve FILE, which is missing")
    if not 0 <= clip_margin <= 60:
        raise EarmarkError(f"--clip-margin must be from 0 to 60 s, not {clip_margin}")
    require_suffix(curve, *SUFFIXES)
    require_suffix(plot, *PLOT_SUFFIXES)
    require_suffix(html, ".html", ".htm")
    output = None if str(output) == STDIN else output
    kind = format_of(output, format) if output or format else ("table" if sys.stdout.isatty() else "csv")

    live = paths == [STDIN] and WRITERS[kind].continuation and not output and not top
    spec = ModelSpec.of(model, config, weights, every_sound=every_sound)
    analysis = Analysis(spec, criteria, excerpt, curve_rate, announce=_EventPrinter(kind) if live else None)
    detection = Detection(analysis, curve, plot, html, clips, clip_margin)
    recordings = detection.recordings(paths)
    if not WRITERS[kind].joint and not output and len(recordings) > 1:
        raise EarmarkError(f"a file of {kind} labels holds one recording: give -o, and each gets its own")
    labels = label_outputs(recordings, output, kind) if output else []
    results = {}
    try:
        for recording, found in detection.run(recordings, jobs, inputs=[config, weights], outputs=labels):
            results[recording] = found
    except KeyboardInterrupt:
        # Each finished recording's own file is whole, where a table of all would not be.
        if not WRITERS[kind].joint:
            _write(results, recordings, kind, output)
        raise
    if not (live and any(found.events for found in results.values())):
        _write(results, recordings, kind, output)
    interrupts.check()  # Ctrl-C has ended a stream, whose outputs are now saved
    if len(results) < len(recordings):
        raise typer.Exit(1)


class _EventPrinter:
    """Prints a stream's events as they end."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._header = True

    def __call__(self, events: "list[Event]") -> None:
        from earmark.events.event_list import EventList

        writer, found = WRITERS[self._kind], EventList("stdin", events, events[-1].end_s)
        assert writer.continuation
        deliver(writer.text([found]) if self._header else writer.continuation(found), None)
        self._header = False


def _write(
    results: "dict[Recording, EventList]", recordings: "list[Recording]", kind: str, output: Path | None
) -> None:
    from earmark.labels.writing import write_events

    if not results:
        return
    results = {each: results[each] for each in recordings if each in results}
    if output:
        write_events(results, output, kind, batch=recordings)
    else:
        deliver(WRITERS[kind].text(list(results.values())), None)

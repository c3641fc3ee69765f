"""`earmark attend`: the stream that a listener attends to, by the oscillator model."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from earmark._support import interrupts
from earmark._support.output_check import OutputCheck, require_suffix
from earmark.cli.messages import deliver
from earmark.cli.options import (
    PLOT_SUFFIXES,
    ConfigOption,
    JobsOption,
    ModelOption,
    WeightsOption,
)
from earmark.errors import EarmarkError

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_FOCUS = re.compile(rf"(?:{_NUMBER}s?=)?(?:{_NUMBER}(k)?(?:hz)?|salience)", re.IGNORECASE)


def attend(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Recordings, folders of them, or - for a piped stream."),
    ],
    focus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[SECONDS=]HZ",
            help="The frequency to attend to, or `salience` to follow what stands out. "
            "Repeat it for a schedule: --focus 440 --focus 5=880 --focus 9=salience.",
            show_default="salience",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the oscillators' activity: .png, .pdf or .svg.")
    ] = None,
    audio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the attended stream as sound: .wav.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the table: .csv.")
    ] = None,
    model: ModelOption = None,
    config: ConfigOption = None,
    weights: WeightsOption = None,
    jobs: JobsOption = None,
) -> None:
    """Follow one stream in a mixture, as the oscillator model of attention does.

    It hears 50 to 2500 Hz. The table has a row for each stay of the focus. With a folder or several
    recordings, each has its own plot and sound: `--plot out/plot.png` writes out/NAME_plot.png.
    """
    import pandas as pd

    from earmark._support.pool import run_batch
    from earmark._support.tables import csv_text
    from earmark.attention.focus import Focus
    from earmark.attention.recording import Attending
    from earmark.audio.decode import STDIN
    from earmark.audio.recordings import find_recordings
    from earmark.config import load_config
    from earmark.models.spec import ModelSpec

    output = None if str(output) == STDIN else output
    require_suffix(plot, *PLOT_SUFFIXES)
    require_suffix(audio, ".wav")
    require_suffix(output, ".csv")
    steering = ModelSpec.of(model, config, weights)
    settings = load_config(config, models=[steering.name])
    schedule = [_entry(text) for text in focus or ["salience"]]
    # Faults in the options are told once, before any recording is read.
    Focus(schedule, settings.attention.model)

    recordings = find_recordings(paths)
    outputs = [output, *(each.output(path) for each in recordings for path in (plot, audio) if path)]
    OutputCheck([config, weights, *(each.path for each in recordings)])(outputs)
    folders = [path.parent for path in (plot, audio) if path]
    results = run_batch(Attending(schedule, settings, model, weights, plot, audio), recordings, jobs, folders)
    if results:
        table = pd.concat(results.values())
        readable = sys.stdout.isatty() and not output
        deliver(table.to_string(index=False, na_rep="-") + "\n" if readable else csv_text(table), output)
    interrupts.check()  # Ctrl-C has ended a stream, whose outputs are now saved
    if len(results) < len(recordings):
        raise typer.Exit(1)


def _entry(text: str) -> tuple[float, float | None]:
    match = _FOCUS.fullmatch(text.replace(" ", ""))
    if not match:
        raise EarmarkError(f"--focus {text}: give Hz (440), seconds and Hz (5=880), or salience")
    start_s, hz, kilo = match.groups()
    return float(start_s or 0), float(hz) * (1000 if kilo else 1) if hz else None

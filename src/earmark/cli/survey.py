"""`earmark survey`: what is on a recorder's card, rarest first."""

from pathlib import Path
from typing import Annotated

import typer

from earmark.cli.messages import say
from earmark.cli.options import BandOption, ConfigOption, JobsOption, ModelOption, SkipOption, WeightsOption


def survey(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for events.csv and index.html.")
    ],
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FOLDER", help="Folders of recordings, or files. With none, only marks are read."
        ),
    ] = None,
    band: BandOption = None,
    skip: SkipOption = 0.0,
    marks: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Marks downloaded from the page. DIR/marks*.csv are read anyway."),
    ] = None,
    reel: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Write the first N, up to 1,000, as reel.wav and reel.txt.",
        ),
    ] = None,
    clips: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Cut out the kept events as WAV files, or all if none is kept."),
    ] = None,
    playable: Annotated[
        str, typer.Option(metavar="N", help="How many songs get a clip on the page: a number, or all.")
    ] = "300",
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the recordings of earlier runs that are not given now.")
    ] = False,
    threshold: Annotated[
        float | None,
        typer.Option(
            "--threshold",
            "-t",
            metavar="SCORE",
            help="Only salience over this is an event.",
            show_default="every sound",
        ),
    ] = None,
    model: ModelOption = None,
    descriptor: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:NAME", help="Your own function that describes a sound as numbers."),
    ] = None,
    config: ConfigOption = None,
    weights: WeightsOption = None,
    jobs: JobsOption = None,
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Analyse on a cluster: slurm, or a Snakemake profile of your own."),
    ] = None,
    part: Annotated[tuple[int, int] | None, typer.Option(hidden=True)] = None,
) -> None:
    """Group and rank a folder's sounds, rarest first, with a page to review them.

    A rerun analyses only new recordings, and resumes a run that was stopped. Earlier cards stay in DIR.
    """
    from earmark.survey import api
    from earmark.survey.inventory import Search

    paths = paths or []
    if part:
        api.analyse_part(
            paths, output, clips, Search.of(model, config, weights, band, skip, threshold, descriptor), part
        )
        return
    events = api.survey(
        paths,
        output,
        band=band,
        skip=skip,
        marks=marks or (),
        reel=reel,
        clips=clips,
        playable=int(playable) if playable.isdecimal() else playable,  # type: ignore[arg-type]
        forget=forget,
        threshold=threshold,
        model=model,
        descriptor=descriptor,
        config=config,
        weights=weights,
        jobs=jobs,
        profile=profile,
    )
    counts = events.attrs
    if counts["marks"]:
        say(
            f"Read {_count(counts['marks'], 'mark')}: {counts['kept']:,} kept and {counts['rejected']:,} "
            "rejected among these events."
        )
    if counts["suggested"]:
        say(f"Suggested a tag for {_count(counts['suggested'], 'event')}.")
    if counts["outdated"]:
        outdated = _count(counts["outdated"], "earlier recording")
        say(f"Kept as other options or another release found them: the events of {outdated}.")
    if counts["elsewhere"]:
        say(f"Saved for a later run: {_count(counts['elsewhere'], 'mark')} on other recordings.")
    if counts["untimed"]:
        say(f"No time was found in the name or the metadata of {_count(counts['untimed'], 'recording')}.")
    if clips:
        say(f"Cut {_count(counts['clips'], 'clip')} into {clips}.")
    unchanged = counts["recordings"] - counts["analysed"] - counts["earlier"]
    earlier = f", {counts['earlier']:,} from earlier runs" if counts["earlier"] else ""
    say(
        f"{_count(len(events), 'event')} in {_count(events['group'].nunique(), 'group')}, "
        f"from {_count(counts['recordings'], 'recording')} ({counts['analysed']:,} analysed, "
        f"{unchanged:,} unchanged{earlier}). Open {output / 'index.html'}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

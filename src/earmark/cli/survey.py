"""`earmark survey`: what is on a recorder's card, rarest first."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark._support.guard import Guard
from earmark._support.outputs import write_text
from earmark.cli.excerpts import BandOption, SkipOption
from earmark.cli.messages import remark, say
from earmark.cli.options import ConfigOption, JobsOption, ModelOption, WeightsOption
from earmark.errors import EarmarkError
from earmark.events.rules import Rules

if TYPE_CHECKING:
    from earmark.audio.recordings import Recording
    from earmark.survey.store import Entry

MOST_ON_A_REEL = 1000
_MOST_NAMED = 20


def survey(
    paths: Annotated[list[str], typer.Argument(metavar="FOLDER", help="Folders of recordings, or files.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for events.csv and index.html.")
    ],
    band: BandOption = None,
    skip: SkipOption = 0.0,
    marks: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Marks downloaded from the page. DIR/marks*.csv are read anyway."),
    ] = None,
    reel: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_ON_A_REEL,
            metavar="N",
            help="Write the first N as reel.wav, labelled by reel.txt.",
        ),
    ] = None,
    clips: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Cut out the kept events as WAV files, or all if none is kept."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            "--threshold",
            "-t",
            metavar="SCORE",
            help="A peak of salience over this is an event.",
            show_default="a third of the model's",
        ),
    ] = None,
    model: ModelOption = None,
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

    A rerun analyses only new or changed files, and resumes a run that was stopped.
    """
    from earmark._support.pool import as_finished, run_batch
    from earmark.labels.marks import KEPT, REJECTED
    from earmark.models.excerpt import Excerpt
    from earmark.models.spec import ModelSpec
    from earmark.survey import folder
    from earmark.survey.inventory import Search
    from earmark.survey.store import Store

    search = Search(ModelSpec.of(model, config, weights), Excerpt.of(band, skip), Rules(threshold).threshold)
    folder.require_own(output, paths)
    recordings = _recordings(paths, output, clips)
    store = Store(output, search)
    if part:  # one job of --profile. The command that started it will name the files that cannot be read
        share = recordings[part[0] - 1 :: part[1]]
        for _ in as_finished(store.analyse, [each for each in share if not store.load(each)], jobs):
            pass
        return

    guard = Guard([config, weights, *(each.path for each in recordings)])
    names = [folder.TABLE, folder.PAGE, *([folder.REEL, folder.REEL_LABELS] if reel else [])]
    guard([*(output / name for name in names), clips and clips / "NAME_START.wav"])
    store.open()
    with folder.held(output):
        all_marks = folder.gathered_marks(output, marks or [], (each.name for each in recordings))
        found = {each: entry for each in recordings if (entry := store.load(each))}
        known, pending = len(found), [each for each in recordings if each not in found]
        if profile and pending:
            from earmark.survey.cluster import run_jobs

            options = {"output": output, "skip": skip, "threshold": threshold, "clips": clips}
            options |= {"model": model, "config": config, "weights": weights}
            arguments = [f"--{name}={value}" for name, value in options.items() if value is not None]
            arguments += ["--band", *map(str, band)] if band else []
            run_jobs([*arguments, "--", *paths], pending, store.folder / "jobs", profile)
            found |= {each: entry for each in pending if (entry := store.load(each))}
        # Loaded before the workers are forked, so that they need not each load SciPy for a side band.
        from earmark.survey.results import Results

        found |= run_batch(store.analyse, [each for each in pending if each not in found], jobs)
        if not found:
            raise EarmarkError("no recording could be read, so nothing was written")

        entries = {each: found[each] for each in recordings if each in found}
        unread = [each.name for each in recordings if each not in found]
        notes = _notes(entries, unread)
        results = Results(entries, all_marks)
        _write(output / folder.TABLE, results.table())
        title = ", ".join(Path(path).resolve().name for path in paths[:3]) + " …" * (len(paths) > 3)
        results.write_page(output / folder.PAGE, title=title, model=search.spec.name, notes=notes)
        store.keep_only(entries.values())
        if len(all_marks):
            verdicts = results.events["verdict"]
            counts = " and ".join(f"{verdicts.eq(each).sum():,} {each}" for each in (KEPT, REJECTED))
            say(f"Read {_count(len(all_marks), 'mark')}: {counts} among these events.")
        if reel:
            from earmark.survey.reel import write_reel

            labels = write_reel(output / folder.REEL, results.events.head(reel), results.paths)
            _write(output / folder.REEL_LABELS, labels)
        if clips:
            say(f"Cut {_count(results.write_clips(clips, guard), 'clip')} into {clips}.")
    say(
        f"{_count(len(results.events), 'event')} in {_count(results.events['group'].nunique(), 'group')}, "
        f"from {_count(len(found), 'recording')} ({len(found) - known:,} analysed, {known:,} unchanged). "
        f"Open {output / folder.PAGE}"
    )
    if unread:
        say(_unread(unread))
        raise typer.Exit(1)


def _recordings(paths: list[str], output: Path, clips: Path | None) -> "list[Recording]":
    from earmark.audio.decode import STDIN
    from earmark.audio.recordings import find_recordings

    if STDIN in paths:
        raise EarmarkError("a survey reads files, not a piped stream")
    for path in paths:
        if not Path(path).exists():
            raise EarmarkError(f"{path}: no such file or folder")
        if clips and Path(path).resolve().is_relative_to(clips.resolve()):
            raise EarmarkError(f"{clips}: the recordings are in this folder; give another for the clips")
    recordings = find_recordings(paths, skip=output)
    return [
        each
        for each in recordings
        if not (clips and Path(each.path).resolve().is_relative_to(clips.resolve()))
    ]


def _notes(entries: "dict[Recording, Entry]", unread: list[str]) -> list[str]:
    """Repeat what was wrong with any recording, however long ago it was analysed. Return it for the page."""
    warnings = [warning for each, entry in entries.items() for warning in entry.warnings(each)]
    for warning in warnings:
        remark(warning)
    notes = [_unread(unread)] if unread else []
    notes += map(str, warnings[:_MOST_NAMED])
    more = len(warnings) - _MOST_NAMED
    return [*notes, f"The command gave {_count(more, 'more warning')}."] if more > 0 else notes


def _unread(names: list[str]) -> str:
    rest = f", and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"Could not read {_count(len(names), 'file')}: {', '.join(names[:_MOST_NAMED])}{rest}"


def _write(path: Path, text: str) -> None:
    write_text(path, text, path.parent / "store")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

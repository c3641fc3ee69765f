"""A survey, from a folder of recordings to its table and its page."""

import math
import os
import warnings
from collections.abc import Iterable, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from earmark._support import outputs
from earmark._support.output_check import OutputCheck
from earmark._support.pool import as_finished, run_batch
from earmark._support.tables import csv_text
from earmark.audio.recordings import Recording
from earmark.config import Changes
from earmark.errors import DamageWarning, EarmarkError
from earmark.labels.marks import KEPT, REJECTED, read_marks
from earmark.models.spec import ModelLike
from earmark.review.page import write_page
from earmark.survey import folder
from earmark.survey.cluster import command_arguments, run_jobs
from earmark.survey.counts import count_table, named_events, write_raven
from earmark.survey.cutting import cut_chosen
from earmark.survey.faults import warn_of_faults
from earmark.survey.former import migrate
from earmark.survey.gathering import gathered_marks, marks_files, write_table
from earmark.survey.inventory import Search
from earmark.survey.playable import update_clips
from earmark.survey.recordings import recordings_in, site_of
from earmark.survey.reel import MOST_EVENTS, earlier_length, warn_of_other_reels, write_reel
from earmark.survey.results import Results, recording_table
from earmark.survey.season import with_earlier, without_copies
from earmark.survey.store import Entry, Listing, SurveyStore

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def survey(
    recordings: Paths,
    output: str | PathLike[str],
    *,
    band: tuple[float, float] | None = None,
    skip: float = 0.0,
    marks: Paths = (),
    reel: int | None = None,
    clips: str | PathLike[str] | None = None,
    playable: int | Literal["all"] = 300,
    forget: bool = False,
    threshold: float | None = None,
    model: ModelLike | None = None,
    descriptor: ModelLike | None = None,
    config: Changes = None,
    weights: str | Path | None = None,
    jobs: int | None = None,
    profile: str | None = None,
) -> pd.DataFrame:
    """Group and rank the sounds of many recordings, rarest first, and write a page to review them.

    This is `earmark survey`. A rerun analyses only what is new, and resumes a run that was stopped. What
    earlier runs found stays in `output`, though their recordings may be gone.

    Parameters
    ----------
    recordings : path or paths
        Folders of recordings, or files. With none, an earlier survey is brought up to date with its marks.
    output : path
        The folder for `events.csv`, `index.html` and the store.
    band, skip, model, config, weights : optional
        As for `salience`. Results are reused only for a model that is given as text, such as
        `"mine.py:flux"`, since only then is all its code known.
    marks : path or paths, optional
        Marks downloaded from the page. Those named `marks*.csv` in `output` are read anyway.
    reel : int, optional
        Write this many of the first songs, at most 1,000, as `reel.wav`.
    clips : path, optional
        A folder into which to cut the kept events or, if none is kept, all but the rejected.
    playable : int or "all", optional
        How many of these recordings' songs get a clip on the page.
    forget : bool, optional
        Drop the recordings of earlier runs that are not given now, with their clips. Their marks stay.
    threshold : float, optional
        Only salience over this is an event. By default, every sound is listed.
    descriptor : str or callable, optional
        Your own description of a sound, `f(samples, rate)`, which returns a row of numbers. It is named as a
        model is.
    jobs : int, optional
        The number of cores to use. The default is all.
    profile : str, optional
        A Snakemake profile, such as `"slurm"`, with which to analyse the recordings on a cluster.

    Returns
    -------
    pandas.DataFrame
        The rows and columns of `events.csv`. Its `attrs` count the `recordings`, and among them those
        `analysed` in this run, those of `earlier` runs, those of them that are `outdated`, and the `untimed`;
        the `marks`, and those `elsewhere`, on other recordings; the events `kept`, `rejected` and with a tag
        `suggested`; and the `clips` that were cut.

    Raises
    ------
    EarmarkError
        If no recording can be read, another run is using `output`, or an argument is not valid.

    Warns
    -----
    DamageWarning
        For each recording that is damaged or cannot be read. It stops no other.

    Examples
    --------
    >>> import pathlib, tempfile, soundfile
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     soundfile.write(pathlib.Path(folder, "20190522_051500.wav"), sound, 16_000)
    ...     events = earmark.survey(folder, pathlib.Path(folder, "out"))
    >>> events["time"][0][:18], round(float(events["peak_s"][0]))
    ('2019-05-22T05:15:0', 3)
    """
    paths, marks_given = _listed(recordings), [Path(path) for path in _listed(marks)]
    out, clips = Path(output), None if clips is None else Path(clips)
    if reel is not None and not (isinstance(reel, int) and 1 <= reel <= MOST_EVENTS):
        raise EarmarkError(f"a reel holds from 1 to {MOST_EVENTS:,} events, not {reel!r}")
    if playable != "all" and not (isinstance(playable, int) and playable >= 0):
        raise EarmarkError(f"playable is a number of songs, 0 or more, or all, not {playable!r}")
    options = {"skip": skip, "threshold": threshold, "model": model, "config": config, "weights": weights}
    search = Search.of(model, config, weights, band, skip, threshold, descriptor)
    folder.require_own(out, paths)
    if not paths and (forget or not (out / folder.STORE).is_dir()):
        raise EarmarkError("give a folder of recordings, unless you only update an earlier survey's marks")
    found = recordings_in(paths, out, clips) if paths else []
    settings_file = config if isinstance(config, str | Path) else None
    guard = OutputCheck([settings_file, weights, *(each.path for each in found)])
    names = [folder.TABLE, folder.PAGE, folder.COUNTS, folder.DESCRIPTORS]
    names += [folder.REEL, folder.REEL_LABELS] if reel else []
    guard([*(out / name for name in names), clips and clips / "NAME_START.wav"])
    store = SurveyStore(out / folder.STORE, search)
    store.open()
    with folder.held(out):
        for path in marks_files(out, marks_given):  # a faulty one should not wait for hours of analysis
            read_marks(path)
        migrate(out, store)
        listings = [] if forget else store.listings()
        pending = {each for each in found if profile and not store.known(each)}
        if profile and pending:
            more = {"output": out, "clips": clips, "descriptor": descriptor}
            arguments = command_arguments(paths, band, options | more)
            run_jobs(arguments, sorted(pending), store.folder / "jobs", profile)
        read = _entries(store, found, paths, listings, jobs)
        if not read and (found or not listings):
            raise EarmarkError("no recording could be read, so nothing was written")

        counted = without_copies(list(read.values()))
        notes = warn_of_faults(found, read, counted)
        given, earlier = with_earlier(counted, listings, store)
        if not (entries := [*given, *earlier]):
            raise EarmarkError(f"{store.folder}: it has lost all its events, so survey the recordings again")
        store.save_listings(entry.listing for entry in entries)
        if outdated := sum(entry.method != entries[0].method for entry in earlier):
            notes.append(
                f"{outdated:,} of the earlier recordings were surveyed with other options or another "
                "release, so their counts and groups may not compare. Survey them again to update them."
            )
        sound_ids = {each.listing.file: each.listing.sound_id for each in [*earlier, *read.values()]}
        all_marks = gathered_marks(out, marks_given, recording_table(entries), sound_ids)
        results = Results(entries, len(given), all_marks)
        table = results.table()
        write_table(out, table)
        reel = reel or earlier_length(out)
        most = math.inf if playable == "all" else playable
        names = update_clips(results, out / folder.CLIPS, most, reel, jobs)
        _write(out, results, results.events.assign(clip=names), reel, search.spec.name, notes)
        cut = cut_chosen(results, clips, guard) if clips else 0
    new = {entry.listing.sound_id for each, entry in read.items() if entry.is_new or each in pending}
    table.attrs = _counts(results) | {
        "analysed": sum(each.listing.sound_id in new for each in given),
        "outdated": outdated,
        "clips": cut,
    }
    return table


def _entries(
    store: SurveyStore,
    found: Sequence[Recording],
    paths: Sequence[str],
    listings: Sequence[Listing],
    jobs: int | None,
) -> dict[Recording, Entry]:
    """Return what is known of those recordings that can be read. Workers start only for the new ones."""
    listed = {each.file for each in listings}
    read = {each: entry for each in found if each.name in listed and (entry := store.known(each))}
    read |= run_batch(store.entry, [each for each in found if each not in read], jobs, [store.sounds])
    tops = {Path(os.path.abspath(path)) for path in paths}  # noqa: PTH100 (links keep their own names)
    for each, entry in read.items():
        read[each] = entry._replace(
            listing=entry.listing._replace(site=site_of(Path(entry.listing.path), tops))
        )
    return {each: read[each] for each in found if each in read}


def _write(
    out: Path, results: Results, events: pd.DataFrame, reel: int, model: str, notes: list[str]
) -> None:
    """Write all that is made from the results, but for events.csv and the clips."""
    records, sites = out / folder.STORE, sorted(set(results.recordings["site"]))
    with outputs.output(out / folder.DESCRIPTORS, records) as scratch:
        np.save(scratch, results.descriptors.astype(np.float32))
    named = named_events(results)
    outputs.write_text(out / folder.COUNTS, csv_text(count_table(named, results)), records)
    write_raven(out / folder.RAVEN, named, results, records)
    write_page(
        out / folder.PAGE,
        results.recordings,
        events,
        title=", ".join(sites[:3]) + " …" * (len(sites) > 3),
        model=model,
        points=results.points,
        marks=results.marks,
        notes=notes,
        records=records,
    )
    if reel:
        write_reel(out, events, reel)
    if events["verdict"].eq(REJECTED).any():
        warn_of_other_reels(out)


def analyse_part(
    paths: Sequence[str], out: Path, clips: Path | None, search: Search, part: tuple[int, int]
) -> None:
    """Store the first number's share of the recordings, of as many as the second, as one job on a cluster."""
    store = SurveyStore(out / folder.STORE, search)
    # The survey that started the job will name the files that cannot be read.
    with warnings.catch_warnings(action="ignore", category=DamageWarning):
        for _ in as_finished(store.entry, recordings_in(paths, out, clips)[part[0] - 1 :: part[1]], 1):
            pass


def _listed(paths: Paths) -> list[str]:
    return [fspath(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def _counts(results: Results) -> dict[str, int]:
    entries, verdicts = results.entries, results.events["verdict"]
    return {
        "recordings": len(entries),
        "earlier": len(entries) - results.given,
        "untimed": sum(not entry.listing.start for entry in entries),
        "marks": len(results.marks),
        "elsewhere": len(results.marks) - len(results.own_marks),
        "kept": int(verdicts.eq(KEPT).sum()),
        "rejected": int(verdicts.eq(REJECTED).sum()),
        "suggested": int(results.events["suggested"].ne("").sum()),
    }

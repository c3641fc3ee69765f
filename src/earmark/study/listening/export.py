"""An experiment's sounds, conditions and task, for PsychoPy or jsPsych."""

import json
import re
import shutil
from collections.abc import Collection
from functools import partial
from keyword import iskeyword
from pathlib import Path
from typing import Any

import pandas as pd

from earmark._support.outputs import is_own, output
from earmark._support.tables import header_key, write_csv
from earmark.audio.encode import write_audio
from earmark.errors import EarmarkError
from earmark.study.experiments.clip_files import clip_file
from earmark.study.listening.answer_files import MEANINGFUL
from earmark.study.listening.factors import descriptors
from earmark.study.listening.playback import Playback
from earmark.study.listening.played import subtype
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.responses import right_responses

_EXPORTED = {"task", "instructions", "question", "labels", "words", "points", "repeats"}
_json = partial(json.dumps, indent=1, ensure_ascii=False)


def check_destination(folder: Path, answers: Path) -> None:
    if folder.resolve().is_relative_to(kept := answers.resolve()) or kept.is_relative_to(folder.resolve()):
        raise EarmarkError(f"{folder}: keep the export apart from the answers folder, {answers}")
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not is_own(folder))):
        raise EarmarkError(f"{folder}: already exists; name a new or empty folder")


def write_export(procedure: Procedure, folder: Path, *, with_task: bool) -> None:
    """Write the sounds, and the tables and task both as files and as variables in conditions.js."""
    played, variables = procedure.played, {"task": _task(procedure)} if with_task else {}
    training = played.training[:0] if procedure.settings.practice == 0 else played.training
    with output(folder.resolve()) as scratch:
        (scratch / "audio").mkdir(parents=True)
        if with_task:
            (scratch / "task.json").write_text(_json(variables["task"]), "utf-8")
            shutil.copyfile(Path(__file__).with_name("jspsych.html"), scratch / "index.html")
        for name, trials in {"conditions": played.table, "training": training}.items():
            table = _with_sounds(procedure, trials, scratch)
            write_csv(table, scratch / f"{name}.csv")
            variables[name] = json.loads(table.to_json(orient="records"))
        # A script, because a page that is opened from disk may not fetch JSON.
        script = "".join(f"const {name} = {_json(value)};\n" for name, value in sorted(variables.items()))
        (scratch / "conditions.js").write_text(script, "utf-8")


def _task(procedure: Procedure) -> dict[str, Any]:
    """Another program loops over the table and asks one question. Anything more would be left out unseen."""
    settings = procedure.settings
    given = settings.model_dump(exclude_defaults=True, exclude=_EXPORTED)
    lost = [f"`{key}`" for key, value in given.items() if value]
    if procedure.task.timed or procedure.pairs_up:
        lost.insert(0, f"the task {procedure.meaning}" + " on single sounds" * (not procedure.task.timed))
    if lost:
        raise EarmarkError(
            f"an export cannot hold {', '.join(lost)}. Run this experiment with `earmark listen`, "
            "or give --sounds-only and build the task yourself"
        )
    return procedure.task.form() | {"repeats": settings.repeats, "words": settings.wording}


def _with_sounds(procedure: Procedure, trials: pd.DataFrame, folder: Path) -> pd.DataFrame:
    played, playback = procedure.played, Playback(procedure)
    table = trials[["experiment", "trial"]].copy()
    for clip in played.clips:
        files = [f"audio/{clip_file(trial, clip, '.wav')}" for trial in table["trial"]]
        table["sound_file" if clip == 1 else f"sound_file_{clip}"] = files
        for trial, file in zip(table["trial"], files, strict=True):
            sound = playback.sound(trial, clip)
            write_audio(folder / file, sound, played.rate, subtype=subtype(sound))
    if played.experiment.keyed and procedure.is_usual:
        table["correct_response"] = table["trial"].map(right_responses(played.experiment, trials))
    table["stimuli"] = played.fingerprint
    if "start_s" in trials and not procedure.task.timed:  # each sound is then only its trial's window
        start, end = trials["start_s"].fillna(0), trials[["end_s", "duration_s"]].min(axis=1)
        trials = trials.assign(duration_s=end - start, onset_s=trials["onset_s"] - start)
    for name, column in trials.filter(["duration_s", "onset_s", *descriptors(played.experiment)]).items():
        table[_variable(name, table.columns)] = column
    return table


def _variable(factor: str, taken: Collection[str]) -> str:
    """PsychoPy makes a variable of each column, and copies it to the results, where it must mean no more."""
    name = re.sub(r"\W+", "_", factor, flags=re.ASCII).strip("_")
    while not name.isidentifier() or iskeyword(name) or name in taken or header_key(name) in MEANINGFUL:
        name = f"factor_{name}"
    return name

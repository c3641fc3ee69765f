"""An experiment's sounds and conditions, for PsychoPy or jsPsych."""

import json
import re
from collections.abc import Collection
from keyword import iskeyword
from pathlib import Path

import pandas as pd

from earmark._support.outputs import is_own, output
from earmark._support.tables import header_key, write_csv
from earmark.audio.encode import write_audio
from earmark.errors import EarmarkError
from earmark.study.experiments.clip_files import clip_file
from earmark.study.listening.answer_files import MEANINGFUL
from earmark.study.listening.factors import descriptors
from earmark.study.listening.played import Played, subtype
from earmark.study.listening.responses import right_responses


def check_destination(folder: Path, answers: Path) -> None:
    if folder.resolve().is_relative_to(answers.resolve()) or answers.resolve().is_relative_to(
        folder.resolve()
    ):
        raise EarmarkError(f"{folder}: keep the export apart from the answers folder, {answers}")
    if folder.exists() and (not folder.is_dir() or (any(folder.iterdir()) and not is_own(folder))):
        raise EarmarkError(f"{folder}: already exists; name a new or empty folder")


def write_export(played: Played, folder: Path) -> None:
    """Write audio/*.wav, conditions.csv and training.csv, and both tables as variables in conditions.js."""
    check_destination(folder, played.folder)
    with output(folder.resolve()) as scratch:
        (scratch / "audio").mkdir(parents=True)
        script = ""
        for name, trials in {"conditions": played.table, "training": played.training}.items():
            table = _with_sounds(played, trials, scratch)
            write_csv(table, scratch / f"{name}.csv")
            # A script, because a page that is opened from disk may not fetch JSON.
            script += f"const {name} = {json.dumps(json.loads(table.to_json(orient='records')), indent=1)};\n"
        (scratch / "conditions.js").write_text(script, encoding="utf-8")


def _with_sounds(played: Played, trials: pd.DataFrame, folder: Path) -> pd.DataFrame:
    table = trials[["experiment", "trial"]].copy()
    for clip in played.clips:
        files = [f"audio/{clip_file(trial, clip, '.wav')}" for trial in table["trial"]]
        table["sound_file" if clip == 1 else f"sound_file_{clip}"] = files
        for trial, file in zip(table["trial"], files, strict=True):
            sound = played.sound(trial, clip)
            write_audio(folder / file, sound, played.rate, subtype=subtype(sound))
    if played.experiment.keyed:
        table["correct_response"] = right_responses(played.experiment, trials)
    table["stimuli"] = played.fingerprint
    for name, column in trials.filter(["duration_s", "onset_s", *descriptors(played.experiment)]).items():
        table[_variable(name, table.columns)] = column
    return table


def _variable(factor: str, taken: Collection[str]) -> str:
    """PsychoPy makes a variable of each column, and copies it to the results, where it must mean no more."""
    name = re.sub(r"\W+", "_", factor, flags=re.ASCII).strip("_")
    while not name.isidentifier() or iskeyword(name) or name in taken or header_key(name) in MEANINGFUL:
        name = f"factor_{name}"
    return name

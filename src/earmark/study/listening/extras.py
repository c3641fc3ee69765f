"""The experimenter's own practice and catch trials: a table of `file`, `file_2`, `answer` and `feedback`."""

from pathlib import Path

from earmark._support.files import staged
from earmark._support.tables import read_table
from earmark.audio.decode import read_audio
from earmark.audio.encode import write_audio
from earmark.audio.identity import sound_id
from earmark.errors import EarmarkError, naming
from earmark.study.listening.keeping import sync
from earmark.study.listening.played import Played
from earmark.study.listening.steps import CATCH, Step
from earmark.study.listening.tasks import Task

FOLDER = "extras"
MOST_ROWS = 1000


def keep_extras(table: Path, role: str, task: Task, played: Played) -> list[Step]:
    """Check a table, and copy its sounds into the answers folder."""
    files = ["file", "file_2"][: max(task.sounds, len(played.clips))]
    required = [*files, "answer"] if role == CATCH else files
    rows = read_table(table, required, [name for name in ("answer", "feedback") if name not in required])
    if not 0 < len(rows) <= MOST_ROWS:
        raise EarmarkError(f"{table}: {len(rows)} trials, but it needs 1 to {MOST_ROWS}")
    steps = []
    for where, row in rows.iterrows():
        with naming(f"{table}, {where}"):
            for name in (name for name in required if not row[name]):
                raise EarmarkError(f"{name} is empty")
            key = task.key(row["answer"]) if row.get("answer") else None
            paths = [table.parent / Path(row[name].replace("\\", "/")).expanduser() for name in files]
            sounds = [(_keep(path, played.folder / FOLDER), 0) for path in paths]
        steps.append(Step(role, sounds, key, "" if role == CATCH else row.get("feedback", "")))
    return steps


def _keep(path: Path, folder: Path) -> str:
    """A sound is named by its content, so that a later table cannot change what earlier listeners heard."""
    samples, rate = read_audio(path)
    kept = folder / f"{sound_id(path)}.wav"
    if not kept.exists():
        with staged(kept) as scratch:
            write_audio(scratch, samples, rate, subtype="FLOAT")
            sync(scratch)
        sync(folder, folder.parent)
    return kept.name

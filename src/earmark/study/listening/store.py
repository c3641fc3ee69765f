"""Answers given in the browser, in an SQLite file beside the sounds that were played."""

import json
import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from earmark.errors import EarmarkError
from earmark.study.listening.listener_ids import listener_id
from earmark.study.listening.played import Played

FILE = "answers.sqlite"
# The statements that bring a store from each format version to the next. Version 0 is an empty file.
_MIGRATIONS = [
    [
        """CREATE TABLE listeners (
            key TEXT PRIMARY KEY, listener TEXT NOT NULL, token TEXT NOT NULL UNIQUE, sequence TEXT NOT NULL
        )""",
        """CREATE TABLE answers (
            key TEXT NOT NULL, step INTEGER NOT NULL, trial TEXT NOT NULL, response TEXT NOT NULL,
            response_ms INTEGER NOT NULL, level_db REAL NOT NULL, answered_at TEXT NOT NULL,
            PRIMARY KEY (key, step)
        )""",
    ],
    [
        """CREATE TABLE plays (
            key TEXT NOT NULL, step INTEGER NOT NULL, play INTEGER NOT NULL, started_at TEXT NOT NULL,
            PRIMARY KEY (key, step, play)
        )""",
        "CREATE TABLE levels (key TEXT PRIMARY KEY, level_db REAL NOT NULL)",
        "REPLACE INTO levels SELECT key, level_db FROM answers ORDER BY step",
    ],
]


class Session(NamedTuple):
    key: str
    listener: str
    token: str
    sequence: list[str]  # the training trials, then the listener's own order of the others
    step: int  # the first place in `sequence` that has no answer
    level_db: float | None  # the volume as the listener last set it


class AnswerStore:
    """Safe for several threads and processes. A method returns only when its change is on disk."""

    def __init__(self, played: Played) -> None:
        self._played, self._path = played, played.folder / FILE
        with _connected(self._path) as database:
            _migrate(database, self._path)

    def enrol(self, listener: str) -> Session:
        """Return the listener's session, starting one if the ID is new."""
        name = listener_id(listener)
        trials = list(self._played.table["trial"])
        random.SystemRandom().shuffle(trials)
        sequence = json.dumps([*self._played.training["trial"], *trials])
        with _connected(self._path) as database:
            row = (name.casefold(), name, secrets.token_hex(16), sequence)
            database.execute("INSERT OR IGNORE INTO listeners VALUES (?, ?, ?, ?)", row)
            (token,) = database.execute("SELECT token FROM listeners WHERE key = ?", row[:1]).fetchone()
        return self.session(token)

    def session(self, token: str) -> Session:
        """Raises KeyError for a token that was never given out."""
        query = """SELECT key, listener, sequence, (SELECT count(*) FROM answers WHERE key = listeners.key),
                          level_db
                   FROM listeners LEFT JOIN levels USING (key) WHERE token = ?"""
        with _connected(self._path) as database:
            row = database.execute(query, (token,)).fetchone()
        if row is None:
            raise KeyError(token)
        return Session(row[0], row[1], token, json.loads(row[2]), *row[3:])

    def set_level(self, session: Session, level_db: float) -> None:
        with _connected(self._path) as database:
            database.execute("REPLACE INTO levels VALUES (?, ?)", (session.key, level_db))

    def count_play(self, session: Session, play: int) -> None:
        """Note that the session's trial starts to play. The same number `play` counts once."""
        with _connected(self._path) as database:
            row = (session.key, session.step, play, _now())
            database.execute("INSERT OR IGNORE INTO plays VALUES (?, ?, ?, ?)", row)

    def record(self, session: Session, response: str, response_ms: int, level_db: float) -> bool:
        """Answer the trial at the session's step, and return whether this is the answer that stands.

        The first answer stands. One with its response and delay is that answer sent again.
        """
        place, answer = (session.key, session.step), (response, response_ms)
        row = (*place, session.sequence[session.step], *answer, level_db, _now())
        with _connected(self._path) as database:
            database.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            # An answer that was held may be older than the level that the listener last set.
            database.execute("INSERT OR IGNORE INTO levels VALUES (?, ?)", (session.key, level_db))
            query = "SELECT response, response_ms FROM answers WHERE key = ? AND step = ?"
            return database.execute(query, place).fetchone() == answer


def stored_answers(played: Played) -> pd.DataFrame:
    """Return the answers after training, with each one's place in its listener's order from 1.

    `plays` is how often the trial was started, and is missing where format 1 did not count.
    """
    query = """SELECT listener, trial, response, response_ms, level_db, answered_at,
                      row_number() OVER (PARTITION BY key ORDER BY step) AS "order", plays
               FROM answers JOIN listeners USING (key)
               LEFT JOIN (SELECT key, step, count(*) AS plays FROM plays GROUP BY key, step) USING (key, step)
               WHERE step >= ? ORDER BY key, step"""
    path = played.folder / FILE
    if not path.exists():
        return pd.DataFrame()
    # Migrated in memory, so that reading changes nothing and works on a read-only archive.
    with _connected(path) as database, closing(sqlite3.connect(":memory:")) as copy:
        database.backup(copy)
        _migrate(copy, path)
        rows = pd.read_sql(query, copy, params=[len(played.training)], dtype={"plays": float})
    return rows.assign(experiment=played.experiment.name)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute("PRAGMA synchronous = EXTRA")
            yield database
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise EarmarkError(f"{path}: {error.__cause__ or error}") from None


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    """Bring a store to the current format, in the caller's one transaction."""
    database.execute("BEGIN IMMEDIATE")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(_MIGRATIONS):
        raise EarmarkError(f"{path}: answers format {version} needs a newer Earmark")
    for reached, statements in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {reached}"):
            database.execute(statement)

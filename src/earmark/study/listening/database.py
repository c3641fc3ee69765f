"""The SQLite file in an answers folder, and its formats."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from earmark.errors import EarmarkError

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
    [
        # Every procedure that was served. The last is in force, and with none the experiment has its default.
        "CREATE TABLE procedures (procedure TEXT NOT NULL, started_at TEXT NOT NULL)",
        "CREATE TABLE secret (secret BLOB NOT NULL)",
        "ALTER TABLE listeners ADD browser TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE listeners ADD is_local INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE listeners ADD enrolled_at TEXT",
        "ALTER TABLE listeners ADD consented_at TEXT",
        # Several browsers may each have started under one ID, which is here in folded case.
        "ALTER TABLE listeners ADD id TEXT",
        "UPDATE listeners SET id = key",
        "CREATE INDEX ids ON listeners (id)",
        "ALTER TABLE listeners ADD start INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE listeners ADD is_owner INTEGER",
        "ALTER TABLE answers ADD is_right INTEGER",
    ],
]


@contextmanager
def connected(path: Path, *, in_memory: bool = False) -> Iterator[sqlite3.Connection]:
    """The block is one transaction, which is on disk when it ends."""
    try:
        with closing(sqlite3.connect(":memory:" if in_memory else path, timeout=30)) as database, database:
            database.execute("PRAGMA synchronous = EXTRA")
            yield database
    except sqlite3.Error as error:
        raise EarmarkError(f"{path}: {error}") from None


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy that is migrated in memory, so that reading changes nothing and works on a read-only archive."""
    with connected(path, in_memory=True) as copy:
        if path.exists():
            with connected(path) as database:
                database.backup(copy)
        migrate(copy, path)
        yield copy


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """Bring a store to the current format, in the caller's one transaction."""
    database.execute("BEGIN IMMEDIATE")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > len(_MIGRATIONS):
        raise EarmarkError(f"{path}: answers format {version} needs a newer Earmark")
    for reached, statements in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {reached}"):
            database.execute(statement)

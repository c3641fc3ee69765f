"""Answers given in the browser, in an SQLite file beside the sounds that were played."""

import hmac
import json
import secrets
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import pandas as pd

from earmark.errors import EarmarkError
from earmark.study.listening.database import FILE, connected, migrate, snapshot
from earmark.study.listening.listener_ids import listener_id
from earmark.study.listening.played import Played
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.sessions import Session, read_sessions
from earmark.study.listening.steps import TRIAL, Entry

MOST_PLAYS = 100  # of one trial that are counted
ABANDONED_AFTER = timedelta(minutes=30)  # a listener's unanswered share is then dealt again


class AnswerStore:
    """Safe for several threads and processes. A method returns only when its change is on disk."""

    def __init__(self, played: Played) -> None:
        self._path = played.folder / FILE
        with connected(self._path) as database:
            migrate(database, self._path)
            new = "INSERT INTO secret SELECT ? WHERE NOT EXISTS (SELECT * FROM secret)"
            database.execute(new, (secrets.token_bytes(32),))
            (self._secret,) = database.execute("SELECT secret FROM secret").fetchone()
            self.procedure = _procedure(database, played)

    def adopt(self, procedure: Procedure) -> None:
        """Put a procedure in force. Once there are answers, everyone keeps the steps that they were dealt."""
        if procedure.dumps() == self.procedure.dumps():
            return
        with connected(self._path) as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT * FROM answers").fetchone():
                for table in ("listeners", "plays"):
                    database.execute(f"DELETE FROM {table}")
            elif procedure.meaning != self.procedure.meaning:
                raise EarmarkError(
                    f"task: the answers in {self._path.parent} are to {self.procedure.meaning}; "
                    f"for {procedure.meaning}, name another folder with --answers"
                )
            database.execute("INSERT INTO procedures VALUES (?, ?)", (procedure.dumps(), _now()))
        self.procedure = procedure

    def enrol(
        self, listener: str, browser: str = "", is_local: bool = True, consents: bool = False, start: int = 1
    ) -> Session:
        """Return the session of that `start` under an ID, beginning it if it is new."""
        name = listener_id(listener)
        key = name.casefold() if start == 1 else f"{name.casefold()}\n{start}"  # no ID has a line break
        with connected(self._path) as database:
            database.execute("BEGIN IMMEDIATE")  # two who start at once must not get the same share
            if _procedure(database, self.procedure.played).meaning != self.procedure.meaning:
                raise EarmarkError(f"{self._path}: another `listen` has changed the task; stop this one")
            sequence, now = json.dumps(self.procedure.deal(self._covered(database))), _now()
            row = (key, name, secrets.token_hex(16), sequence, browser, is_local, now)
            database.execute(
                "INSERT OR IGNORE INTO listeners VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                (*row, now if consents else None, name.casefold(), start),
            )
            return next(read_sessions(database, key=key))

    def _covered(self, database: sqlite3.Connection) -> Iterator[Entry]:
        """The steps whose answers count, or are still expected."""
        recently = _now(-ABANDONED_AFTER)
        for session in read_sessions(database):
            if session.counts(self.procedure.settings.catch_pass):
                yield from session.sequence[: None if session.active_at > recently else session.step]

    def session(self, **equal: str) -> Session | None:
        """The one with this `token` or `key`."""
        with connected(self._path) as database:
            return next(read_sessions(database, **equal), None)

    def starts(self, listener: str) -> list[Session]:
        with connected(self._path) as database:
            return list(read_sessions(database, id=listener_id(listener).casefold()))

    def size(self, again: bool = False) -> int:
        """How many IDs have started, or else how often one has started `again`."""
        query = "SELECT count(*) FROM listeners WHERE (start > 1) = ?"
        with connected(self._path) as database:
            return int(database.execute(query, (again,)).fetchone()[0])

    def link_key(self, listener: str) -> str:
        """The secret in the experimenter's link for an ID. Only this store can work it out."""
        return hmac.digest(self._secret, listener_id(listener).casefold().encode(), "sha256").hex()[:32]

    def move(self, session: Session, browser: str) -> None:
        """The browser gives up any other start that it has under the ID."""
        move = "UPDATE listeners SET browser = iif(key = :key, :to, replace(browser, :to, '')) WHERE id = :id"
        with connected(self._path) as database:
            database.execute(move, {"key": session.key, "to": browser, "id": session.listener.casefold()})

    def confirm(self, listener: str, start: int) -> None:
        """Make one start under an ID its owner's, and no other. Start 0 is none of them."""
        if not (starts := self.starts(listener)) or not 0 <= start <= len(starts):
            raise EarmarkError(f"{listener!r} has no start {start}; --status lists them")
        with connected(self._path) as database:
            confirm = "UPDATE listeners SET is_owner = (start = ?) WHERE id = ?"
            database.execute(confirm, (start, listener_id(listener).casefold()))

    def set_level(self, session: Session, level_db: float) -> None:
        with connected(self._path) as database:
            database.execute("REPLACE INTO levels VALUES (?, ?)", (session.key, level_db))

    def count_play(self, session: Session, play: int) -> None:
        """Note that the session's trial starts to play. The same number `play` counts once."""
        insert = """INSERT OR IGNORE INTO plays SELECT :key, :step, :play, :now
                    WHERE (SELECT count(*) FROM plays WHERE key = :key AND step = :step) < :most"""
        with connected(self._path) as database:
            database.execute(insert, session._asdict() | {"play": play, "now": _now(), "most": MOST_PLAYS})

    def record(self, session: Session, response: Any, response_ms: int, level_db: float) -> bool:
        """Answer the session's step, and return whether this is the answer that stands.

        The first answer stands. One with its response and delay is that answer sent again.
        """
        step, place = self.procedure.step(session.sequence[session.step]), (session.key, session.step)
        answer = (response if isinstance(response, str) else json.dumps(response), response_ms)
        is_right = self.procedure.is_right(step, response)
        row = (*place, str(step.sounds[0][0]), *answer, level_db, _now(), is_right)
        with connected(self._path) as database:
            database.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            # An answer that was held may be older than the level that the listener last set.
            database.execute("INSERT OR IGNORE INTO levels VALUES (?, ?)", (session.key, level_db))
            query = "SELECT response, response_ms FROM answers WHERE key = ? AND step = ?"
            return database.execute(query, place).fetchone() == answer


def stored_answers(played: Played) -> pd.DataFrame:
    """Return the answers to the experiment's own trials, but for those of sessions that do not count.

    The task gives the columns of the answer itself, and one answer may have several rows. `order` is its
    place among its listener's, from 1. `plays` is how often the trial was started, and is missing where
    format 1 did not count.
    """
    with snapshot(played.folder / FILE) as database:
        procedure = _procedure(database, played)
        sessions = (each for each in read_sessions(database) if each.counts(procedure.settings.catch_pass))
        rows = [row for session in sessions for row in _rows(database, procedure, session)]
    if not rows:
        return pd.DataFrame()
    return pd.DataFrame(rows).astype({"plays": float}).assign(experiment=played.experiment.name)


def _rows(database: sqlite3.Connection, procedure: Procedure, session: Session) -> Iterator[dict[str, Any]]:
    query = """SELECT step, response, response_ms, level_db, answered_at,
                      (SELECT nullif(count(*), 0) FROM plays WHERE (key, step) = (answers.key, answers.step))
               FROM answers WHERE key = ? ORDER BY step"""
    order, is_timed = 0, procedure.task.timed
    for at, text, delay, level, time, plays in database.execute(query, (session.key,)):
        if (step := procedure.step(session.sequence[at])).role != TRIAL:
            continue
        order += 1
        facts = {} if is_timed else {"response_ms": delay}
        facts |= {"level_db": level, "answered_at": time, "order": order, "plays": plays}
        for row in procedure.rows(step, json.loads(text) if is_timed else text):
            yield {"listener": session.listener} | row | facts


def stored_listeners(played: Played) -> pd.DataFrame:
    """Return how far each start has come. One with no answers is left out, unless its ID has another."""
    with snapshot(played.folder / FILE) as database:
        catch_pass = _procedure(database, played).settings.catch_pass
        sessions = [each for each in read_sessions(database) if each.step or each.has_rival]
    table = pd.DataFrame(sessions, columns=Session._fields).assign(
        status=[each.status(catch_pass) for each in sessions],
        steps=[len(each.sequence) for each in sessions],
        catch_missed=[each.catch_missed for each in sessions],
    )
    columns = ["listener", "start", "status", "step", "steps", "catch_missed", "consented_at", "active_at"]
    return table[columns].rename(columns={"step": "answered", "active_at": "last_answer_at"})


def stored_procedure(played: Played) -> Procedure:
    with snapshot(played.folder / FILE) as database:
        return _procedure(database, played)


def _procedure(database: sqlite3.Connection, played: Played) -> Procedure:
    last = database.execute("SELECT procedure FROM procedures ORDER BY rowid DESC").fetchone()
    return Procedure.loads(played, last[0]) if last else Procedure(played)


def _now(offset: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) + offset).isoformat(timespec="milliseconds")

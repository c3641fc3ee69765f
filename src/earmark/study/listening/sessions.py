"""Where each listener stands, as it follows from their steps and answers."""

import json
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from earmark.study.listening import headphones
from earmark.study.listening.steps import CATCH, HEADPHONES, Entry

STARTED, FINISHED = "started", "finished"
FAILED_HEADPHONES, FAILED_CATCH = "failed the headphone check", "failed the catch trials"
UNCONFIRMED = "not confirmed as the owner of the ID"
_QUERY = """
    SELECT key, listener, token, sequence,
           (SELECT json_group_array(step) FROM answers WHERE key = listeners.key AND is_right = 0),
           (SELECT count(*) FROM answers WHERE key = listeners.key),
           level_db, browser, is_local, start, is_owner,
           (SELECT count(*) > 1 FROM listeners AS others WHERE others.id = listeners.id), consented_at,
           coalesce((SELECT max(answered_at) FROM answers WHERE key = listeners.key), enrolled_at, '')
    FROM listeners LEFT JOIN levels USING (key)
"""


class Session(NamedTuple):
    key: str
    listener: str
    token: str
    sequence: list[Entry]  # any headphone check, any practice, then the listener's own order of the trials
    wrong: list[int]  # the places in `sequence` that have a key, and another answer
    step: int  # the first place that has no answer
    level_db: float | None  # the volume as the listener last set it
    browser: str  # a digest of the secret of the browser that may carry on
    is_local: bool  # it began on the server's own computer
    start: int  # which of the starts under its ID, from 1
    is_owner: bool | None  # as the experimenter, or the link that they gave out, has settled
    has_rival: bool  # there is another start under its ID
    consented_at: str | None
    active_at: str

    @property
    def is_over(self) -> bool:
        return self.step == len(self.sequence)

    @property
    def is_turned_away(self) -> bool:
        return self.is_over and _role(self.sequence[-1]) == HEADPHONES

    @property
    def catch_missed(self) -> int:
        return sum(_role(self.sequence[at]) == CATCH for at in self.wrong)

    def status(self, catch_pass: float) -> str:
        if self.is_turned_away:
            return FAILED_HEADPHONES
        if self.has_rival if self.is_owner is None else not self.is_owner:
            return UNCONFIRMED
        catches = sum(_role(entry) == CATCH for entry in self.sequence)
        if self.catch_missed > (1 - catch_pass) * catches + 1e-9:
            return FAILED_CATCH
        return FINISHED if self.is_over else STARTED

    def counts(self, catch_pass: float) -> bool:
        return self.status(catch_pass) in (STARTED, FINISHED)


def read_sessions(database: sqlite3.Connection, **equal: str) -> Iterator[Session]:
    """Yield every session, or those with the given `key`, `id` or `token`."""
    where = "".join(f" WHERE {name} = :{name}" for name in equal)
    for row in database.execute(f"{_QUERY}{where} ORDER BY id, start", equal).fetchall():
        session = Session(*row)._replace(sequence=json.loads(row[3]), wrong=json.loads(row[4]))
        # A failed check of headphones is heard out, and ends the session.
        scored = range(headphones.EXAMPLES, headphones.TRIALS)
        is_checked = _role(session.sequence[0]) == HEADPHONES and session.step >= scored.stop
        is_unfit = is_checked and any(at in scored for at in session.wrong)
        yield session._replace(sequence=session.sequence[: scored.stop]) if is_unfit else session


def _role(entry: Entry) -> str | None:
    return entry["role"] if isinstance(entry, dict) else None

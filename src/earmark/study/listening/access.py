"""Who may reach the server, how often, and under which ID."""

import hashlib
import hmac
import socket
from typing import Annotated, Literal
from urllib.parse import urlencode, urlsplit

from flask import abort, request
from pydantic import AfterValidator, BaseModel, Field

from earmark.study.listening.limits import Limit, ip_address, network_of
from earmark.study.listening.listener_ids import listener_id
from earmark.study.listening.sessions import Session
from earmark.study.listening.store import AnswerStore

STARTED_ELSEWHERE, NEEDS_CONSENT = 423, 428
_BYTES_A_REQUEST = 100_000  # a sound counts as one request for each this many bytes


class Enrolment(BaseModel):
    listener: Annotated[str, AfterValidator(listener_id)]
    browser: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # a secret that the browser draws and keeps
    key: Annotated[str, Field(pattern=r"^[ -~]{0,64}$")] = ""  # a link's: a token, or the ID's key
    wish: Literal["", "resume", "afresh"] = ""  # if the ID was started in another browser
    consents: bool = False


class Access:
    """Each method is about the request in hand, and ends it if it may not go on."""

    def __init__(self, store: AnswerStore, host: str, trusts_ids: bool) -> None:
        self._store, self._settings, self._trusts_ids = store, store.procedure.settings, trusts_ids
        machine, site = socket.gethostname().casefold(), urlsplit(self._settings.address or "")
        self._names = {"localhost", host.casefold(), machine, f"{machine}.local", site.hostname}
        self._origin = f"https://{site.netloc}" if site.netloc else None
        # A session has a limit of its own, so those who share an address cannot use up each other's.
        self._sessions = Limit(burst=1000, per_s=20)
        self._strangers = Limit(burst=5000, per_s=50)
        self._newcomers = Limit(burst=300, per_s=1 / 20)

    def check_site(self) -> None:
        # Another site can reach us under a name of its own by rebinding it, but never under an address.
        name = urlsplit(request.host_url).hostname or ""
        if name not in self._names and not ip_address(name):
            abort(403, "Open the address that `earmark listen` printed.")
        if request.origin not in (None, request.host_url.rstrip("/"), self._origin):
            abort(403, "Requests from other sites are refused.")

    def check_rate(self, session: Session | None, size: int = _BYTES_A_REQUEST) -> None:
        limit = self._sessions if session else self._strangers
        client = session.key if session else network_of(request.remote_addr)
        if not limit.allows(client, size / _BYTES_A_REQUEST):
            abort(429, self._settings.wording["busy"])

    def admit(self, asked: Enrolment) -> Session:
        """An ID alone opens nobody's session and shuts nobody out: each browser may have its own start."""
        store, browser = self._store, hashlib.sha256(asked.browser.encode()).hexdigest()
        is_invited = hmac.compare_digest(asked.key, store.link_key(asked.listener))
        starts = store.starts(asked.listener)
        claims = [
            *(each for each in starts if hmac.compare_digest(asked.key, each.token)),
            *(each for each in starts if is_invited and each.is_owner),
            *(each for each in starts if each.browser == browser),
            *(each for each in starts if self._trusts_ids or (each.is_local and self._is_local())),
            *(starts if is_invited and asked.wish == "resume" and len(starts) == 1 else []),
        ]
        session = claims[0] if claims else self._begin(asked, browser, starts, is_invited)
        if session.browser != browser:
            store.move(session, browser)
        if is_invited:
            store.confirm(session.listener, session.start)
        return session

    def _begin(self, asked: Enrolment, browser: str, starts: list[Session], is_invited: bool) -> Session:
        settings, store = self._settings, self._store
        if not is_invited and (settings.invited_only or any(each.is_owner for each in starts)):
            abort(403, settings.wording["needs_link"])
        if starts and asked.wish != "afresh":
            abort(403 if asked.wish else STARTED_ELSEWHERE, settings.wording["cannot_resume"])
        if not is_invited and store.size(again=bool(starts)) >= settings.most_listeners:
            abort(403, settings.wording["full"])
        if settings.consent and not asked.consents:
            abort(NEEDS_CONSENT, settings.consent)
        if not self._newcomers.allows(network_of(request.remote_addr)):
            abort(429, settings.wording["busy"])
        session = store.enrol(asked.listener, browser, self._is_local(), asked.consents, len(starts) + 1)
        return session if session.browser == browser else self.admit(asked)  # another was a moment earlier

    def _is_local(self) -> bool:
        """Whether someone sits at this computer. A proxy's requests come from it too, but name another."""
        names = (request.remote_addr or "", urlsplit(request.host_url).hostname or "")
        own = (name == "localhost" or getattr(ip_address(name), "is_loopback", False) for name in names)
        return all(own) and not self._settings.address


def own_link(id_parameter: str, listener: str, key: str) -> str:
    """What follows the experiment's address. A browser sends no server, or its log, what is after the #."""
    return f"?{urlencode({id_parameter: listener_id(listener)})}#{key}"

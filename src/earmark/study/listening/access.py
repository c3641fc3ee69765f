"""Who may reach the server, how often, and under which ID."""

import hashlib
import hmac
import ipaddress
import socket
from typing import Annotated
from urllib.parse import urlencode, urlsplit

from flask import abort, request
from pydantic import AfterValidator, BaseModel, Field

from earmark.study.listening.limits import Limit, network_of
from earmark.study.listening.listener_ids import listener_id
from earmark.study.listening.sessions import Session
from earmark.study.listening.store import AnswerStore

NEEDS_CONSENT = 428
_BYTES_A_REQUEST = 100_000  # a sound counts as one request for each this many bytes


class Enrolment(BaseModel):
    listener: Annotated[str, AfterValidator(listener_id)]
    browser: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]  # a secret that the browser draws and keeps
    key: Annotated[str, Field(pattern=r"^[ -~]{0,64}$")] = ""  # from the listener's own link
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
        if name not in self._names and not _address(name):
            abort(403, "Open the address that `earmark listen` printed.")
        if request.origin not in (None, request.host_url.rstrip("/"), self._origin):
            abort(403, "Requests from other sites are refused.")

    def check_rate(self, session: Session | None) -> None:
        limit, client = (self._sessions, session.key) if session else (self._strangers, _network())
        if not limit.allows(client):
            abort(429, "The server is busy.")

    def charge(self, session: Session, size: int) -> None:
        if not self._sessions.allows(session.key, size / _BYTES_A_REQUEST):
            abort(429, "The server is busy.")

    def admit(self, asked: Enrolment) -> Session:
        """An ID belongs to the browser that first gave it, and to whoever has its link."""
        store, browser = self._store, hashlib.sha256(asked.browser.encode()).hexdigest()
        has_link = hmac.compare_digest(asked.key, store.link_key(asked.listener))
        session = store.session(key=asked.listener.casefold())
        if session is None:
            self._check_newcomer(asked, has_link)
            session = store.enrol(asked.listener, browser, self._is_local(), asked.consents)
        if session.browser == browser:
            return session
        if not (has_link or self._trusts_ids or (session.is_local and self._is_local())):
            abort(
                403,
                "This ID was started in another browser. Carry on there, open your own link, "
                "or ask the experimenter for that link.",
            )
        store.move(session, browser)
        return session

    def _check_newcomer(self, asked: Enrolment, has_link: bool) -> None:
        if self._settings.invited_only and not has_link:
            abort(403, "This experiment is by invitation. Open the link that you were sent.")
        if not has_link and self._store.size() >= self._settings.most_listeners:
            abort(403, "This experiment has all the listeners that it can take.")
        if self._settings.consent and not asked.consents:
            abort(NEEDS_CONSENT, self._settings.consent)
        if not self._newcomers.allows(_network()):
            abort(429, "Many listeners have just started from your network.")

    def _is_local(self) -> bool:
        """Whether someone sits at this computer. A proxy's requests come from it too, but name another."""
        names = (request.remote_addr or "", urlsplit(request.host_url).hostname or "")
        own = (name == "localhost" or getattr(_address(name), "is_loopback", False) for name in names)
        return all(own) and not self._settings.address


def own_link(store: AnswerStore, id_parameter: str, listener: str) -> str:
    """What follows the experiment's address. A browser sends no server, or its log, what is after the #."""
    query = urlencode({id_parameter: listener_id(listener)})
    return f"?{query}#{store.link_key(listener)}"


def _network() -> str:
    return network_of(request.remote_addr or "")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None

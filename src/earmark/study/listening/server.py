"""The experiment as a web application. The page learns only a trial's place in the listener's own order."""

import ipaddress
import mimetypes
import socket
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from pydantic import AfterValidator, BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from earmark.errors import EarmarkError
from earmark.study.listening.feedback import feedback
from earmark.study.listening.listener_ids import listener_id
from earmark.study.listening.playback import as_wav, level_sound
from earmark.study.listening.played import Played
from earmark.study.listening.responses import choices, right_responses
from earmark.study.listening.settings import SessionSettings
from earmark.study.listening.store import AnswerStore, Session

MAX_REQUEST_BYTES = 4096
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ELSEWHERE = "That trial was answered in another window."
Count = Annotated[int, Field(ge=0, lt=2**53)]
M = TypeVar("M", bound=BaseModel)


class Enrolment(BaseModel):
    listener: Annotated[str, AfterValidator(listener_id)]


class Level(BaseModel):
    level_db: float = Field(allow_inf_nan=False)


class Play(BaseModel):
    step: Count
    play: Count  # drawn by the page, so that a request sent twice counts once


class Answer(Level):
    step: Count
    response: str
    response_ms: Count


def application(played: Played, settings: SessionSettings, host: str) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="/page")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse to run
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    store = AnswerStore(played)
    training = played.training.assign(right=right_responses(played.experiment, played.training)).to_dict(
        "records"
    )
    machine = socket.gethostname().casefold()
    own_names = {"localhost", host.casefold(), machine, f"{machine}.local"}

    def session_of(token: str) -> Session:
        try:
            return store.session(token)
        except KeyError:
            abort(404, "The server does not know this session: it may have been started from another folder.")

    def state(session: Session) -> dict[str, Any]:
        return {
            "listener": session.listener,
            "token": session.token,
            "step": session.step,
            "steps": len(session.sequence),
            "training": len(training),
            "clips": len(played.clips),
            **settings.model_dump(),
            "level_db": settings.level_db if session.level_db is None else session.level_db,
        }

    @app.before_request
    def refuse_other_sites() -> None:
        # Another site can reach us under a name of its own by rebinding it, but never under an address.
        name = urlsplit(request.host_url).hostname or ""
        if name not in own_names and not _is_address(name):
            abort(403, "Open the address that `earmark listen` printed.")
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403, "Requests from other sites are refused.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(EarmarkError)
    def storage_failed(error: EarmarkError) -> tuple[dict[str, str], int]:
        app.logger.error("%s", error)
        return {"error": "The experiment's files cannot be read or written."}, 503

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.post("/sessions")
    def enrol() -> dict[str, Any]:
        return state(store.enrol(_posted(Enrolment).listener))

    @app.get("/sessions/<token>")
    def resume(token: str) -> dict[str, Any]:
        return state(session_of(token))

    @app.get("/level")
    def level() -> Response:
        return Response(as_wav(level_sound(played), played.rate), mimetype="audio/wav")

    @app.get("/sessions/<token>/sounds/<int:step>/<int:clip>")
    def sound(token: str, step: int, clip: int) -> Response:
        session = session_of(token)
        if step > min(session.step + 1, len(session.sequence) - 1) or clip not in played.clips:
            abort(404, "There is no such sound yet.")
        return Response(as_wav(played.sound(session.sequence[step], clip), played.rate), mimetype="audio/wav")

    @app.post("/sessions/<token>/level")
    def set_level(token: str) -> dict[str, Any]:
        store.set_level(session_of(token), _posted(Level).level_db)
        return {}

    @app.post("/sessions/<token>/plays")
    def count_play(token: str) -> dict[str, Any]:
        session, given = session_of(token), _posted(Play)
        _require_reached(session, given.step)
        if given.step < session.step:
            abort(409, _ELSEWHERE)
        store.count_play(session, given.play)
        return {}

    @app.post("/sessions/<token>/answers")
    def answer(token: str) -> dict[str, Any]:
        session, given = session_of(token), _posted(Answer)
        if given.response not in choices(played.experiment):
            abort(400, "That is not one of the responses.")
        _require_reached(session, given.step)
        if not store.record(
            session._replace(step=given.step), given.response, given.response_ms, given.level_db
        ):
            abort(409, _ELSEWHERE)
        practice = given.step < len(training)
        told = feedback(training[given.step], given.response, len(played.clips)) if practice else None
        return state(store.session(token)) | {"feedback": told}

    return app


def _posted(schema: type[M]) -> M:
    """Only JSON is taken, which a browser sends to another site only with that site's consent."""
    try:
        return schema.model_validate(request.get_json())
    except ValidationError as error:
        fault = error.errors()[0]
        abort(400, str(fault.get("ctx", {}).get("error", fault["msg"])))


def _require_reached(session: Session, step: int) -> None:
    if step > min(session.step, len(session.sequence) - 1):
        abort(400, "That trial is not the next one. Reload the page.")


def _is_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False

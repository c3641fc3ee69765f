"""The experiment as a web application. The page learns only a trial's place in the listener's own order."""

import mimetypes
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from flask import Flask, Response, abort, g, render_template, request
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from earmark.errors import EarmarkError
from earmark.study.listening import headphones
from earmark.study.listening.access import Access, Enrolment, own_link
from earmark.study.listening.playback import Playback
from earmark.study.listening.procedure import Procedure
from earmark.study.listening.sessions import Session
from earmark.study.listening.settings import SessionSettings
from earmark.study.listening.steps import CATCH, HEADPHONES, PRACTICE, TRIAL, Step
from earmark.study.listening.store import AnswerStore

MAX_REQUEST_BYTES = 100_000  # a trial with the most marks fits
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_ELSEWHERE = "That trial was answered in another window."
Count = Annotated[int, Field(ge=0, lt=2**53)]
M = TypeVar("M", bound=BaseModel)


class Level(BaseModel):
    level_db: float = Field(ge=-200, le=0)


class Play(BaseModel):
    step: Count
    play: Count  # drawn by the page, so that a request sent twice counts once


class Answer(Level):
    step: Count
    response: str | list[Any]
    response_ms: Count


def application(
    store: AnswerStore,
    settings: SessionSettings,
    host: str,
    *,
    trusts_ids: bool = False,
    on_finish: Callable[[], None] = lambda: None,
) -> Flask:
    app = Flask(__name__, static_folder="page", template_folder="page")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse to run
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    procedure, words = store.procedure, store.procedure.settings.wording
    access, playback = Access(store, host, trusts_ids), Playback(procedure)

    def state(session: Session) -> dict[str, Any]:
        coming = map(procedure.step, session.sequence[session.step :][:2])
        return {
            "listener": session.listener,
            "token": session.token,
            "link": own_link(procedure.settings.id_parameter, session.listener, session.token),
            "step": session.step,
            "stages": _stages(procedure, session),
            "clips": [playback.clips(step) for step in coming],
            "ending": _ending(procedure, session) if session.is_over else None,
            **settings.model_dump(),
            "level_db": settings.level_db if session.level_db is None else session.level_db,
        }

    def wav(content: bytes) -> Response:
        access.check_rate(g.session, len(content))
        return Response(content, mimetype="audio/wav")

    def reached(at: int) -> Step:
        if at > min(g.session.step, len(g.session.sequence) - 1):
            abort(400, "That trial is not the next one. Reload the page.")
        return procedure.step(g.session.sequence[at])

    @app.before_request
    def admit() -> None:
        access.check_site()
        token = (request.view_args or {}).pop("token", None)
        g.session = store.session(token=token) if token else None
        access.check_rate(g.session)
        if token and not g.session:
            abort(404, words["unknown_session"])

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
        return {"error": words["storage_failed"]}, 503

    @app.get("/")
    def page() -> str:
        facts = {"id_parameter": procedure.settings.id_parameter, "online": bool(procedure.settings.address)}
        return render_template("index.html", experiment=facts, words=words)

    @app.post("/sessions")
    def enrol() -> dict[str, Any]:
        return state(access.admit(_posted(Enrolment)))

    @app.get("/sessions/<token>")
    def resume() -> dict[str, Any]:
        return state(g.session)

    @app.get("/sessions/<token>/forms")
    def forms() -> dict[str, Any]:
        return {"task": procedure.task.form(), HEADPHONES: headphones.form(words)}

    @app.get("/sessions/<token>/level")
    def level() -> Response:
        return wav(playback.level_wav())

    @app.get("/sessions/<token>/sounds/<int:at>/<int:clip>")
    def sound(at: int, clip: int) -> Response:
        known = g.session.sequence[: g.session.step + 2]
        if at >= len(known) or not 1 <= clip <= playback.clips(step := procedure.step(known[at])):
            abort(404, "There is no such sound yet.")
        return wav(playback.wav(step, clip))

    @app.post("/sessions/<token>/level")
    def set_level() -> dict[str, Any]:
        store.set_level(g.session, _posted(Level).level_db)
        return {}

    @app.post("/sessions/<token>/plays")
    def count_play() -> dict[str, Any]:
        given = _posted(Play)
        reached(given.step)
        if given.step < g.session.step:
            abort(409, _ELSEWHERE)
        store.count_play(g.session, given.play)
        return {}

    @app.post("/sessions/<token>/answers")
    def answer() -> dict[str, Any]:
        given = _posted(Answer)
        step = reached(given.step)
        if step.role == HEADPHONES:
            is_valid = given.response in headphones.CHOICES
        else:
            duration_s = playback.duration_s(step) if procedure.task.timed else 0
            is_valid = procedure.task.is_valid(given.response, duration_s)
        if not is_valid:
            abort(400, "That is not one of the responses.")
        if not store.record(
            g.session._replace(step=given.step), given.response, given.response_ms, given.level_db
        ):
            abort(409, _ELSEWHERE)
        session = store.session(token=g.session.token) or g.session
        if session.is_over and not g.session.is_over:
            on_finish()
        has_feedback = step.feedback or (step.role == PRACTICE and step.key is not None)
        told = {"correct": procedure.is_right(step, given.response), "text": step.feedback}
        return state(session) | {"feedback": told if has_feedback else None}

    return app


def _stages(procedure: Procedure, session: Session) -> list[tuple[str, int]]:
    """The parts of a session in order, with their lengths. A catch trial passes for any other."""
    roles = Counter(procedure.step(entry).role for entry in session.sequence)
    return [(role, roles[role] + roles[CATCH] * (role == TRIAL)) for role in (HEADPHONES, PRACTICE, TRIAL)]


def _ending(procedure: Procedure, session: Session) -> dict[str, Any]:
    settings = procedure.settings
    if session.is_turned_away:
        return {"screen": "unfit", "code": settings.screen_out_code}
    redirect = settings.redirect and settings.redirect.replace("{id}", quote(session.listener, safe=""))
    return {"screen": "done", "code": settings.completion_code, "redirect": redirect}


def _posted(schema: type[M]) -> M:
    """Only JSON is taken, which a browser sends to another site only with that site's consent."""
    if not request.is_json:
        abort(415)
    try:
        return schema.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        abort(400, str(fault.get("ctx", {}).get("error", fault["msg"])))

"""Schema of `listening.tasks.NAME`: what one experiment asks of its listeners."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, Strict, model_validator

from earmark.settings import Settings
from earmark.study.listening.wording import USUAL, checked_words


def _label(value: Any) -> Any:
    """YAML reads a bare Yes as true, and 1 as a number."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return str(value) if isinstance(value, int | float) else value


def _quoted(value: Any) -> Any:
    if isinstance(value, int | float):
        raise ValueError("put it in quotes, since YAML changes a number such as 0123")
    return value


def _https(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme != "https" or not parts.hostname or parts.port == 0:
        raise ValueError("write a whole address that starts with https://")
    return address


def _site(address: str) -> str:
    """As a browser writes it, so that it can be compared with where a request comes from."""
    parts = urlsplit(address)
    if parts.query or parts.fragment or parts.username:
        raise ValueError("leave out anything after ? or #, and before @")
    host = parts.netloc.removesuffix(":443").encode("idna").decode().lower()
    return f"https://{host}{parts.path.rstrip('/')}/"


Text = Annotated[str, Field(max_length=50_000, pattern=r"\S")]
Label = Annotated[str, BeforeValidator(_label), Field(max_length=200)]
Word = Annotated[Text, BeforeValidator(_label)]
Code = Annotated[Text, BeforeValidator(_quoted)]
Address = Annotated[str, AfterValidator(_https)]


class TaskSettings(Settings):
    """A value of None leaves the choice to the task or the experiment. docs/listening.md describes each."""

    task: Literal["yes_no", "which", "rating", "press", "attend"] | None = None
    instructions: Text | None = None
    question: Text | None = None
    labels: tuple[Label, ...] | None = None
    words: Annotated[dict[str, Word], AfterValidator(checked_words)] = Field(default_factory=dict)
    points: Annotated[int, Field(ge=2, le=10)] | None = None
    partners: Annotated[int, Field(ge=2, le=100, multiple_of=2)] = 4
    practice: Annotated[int, Strict(), Field(ge=0, le=1000)] | Path | None = None
    repeats: Annotated[int, Field(ge=1, le=100)] = 1
    share: Annotated[float, Field(gt=0, le=1)] = 1
    catch: Path | None = None
    catch_pass: Annotated[float, Field(ge=0, le=1)] = 0.75

    address: Annotated[Address, AfterValidator(_site)] | None = None
    consent: Text | None = None
    id_parameter: Annotated[str, Field(pattern=r"^[\w-]{1,40}$")] = "PROLIFIC_PID"
    headphones: bool | None = None
    completion_code: Code | None = None
    redirect: Address | None = None
    screen_out_code: Code | None = None
    invited_only: bool = False
    most_listeners: Annotated[int, Field(ge=1, le=100_000)] = 5000

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.address and not self.consent:
            raise ValueError("an experiment with an address is online, and needs the text of its consent")
        if self.points and self.task != "rating":
            raise ValueError("points are for `task: rating`")
        return self

    @property
    def wording(self) -> dict[str, str]:
        return USUAL | self.words

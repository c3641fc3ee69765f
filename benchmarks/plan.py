"""What the benchmark times, beside what, and against which target."""

import math
from typing import Literal, NamedTuple

LENGTHS_S = (1, 60, 3600)  # of the sounds that the stages hear
SHORT_S, MIDDLE_S, LONG_S = 5, 300, 1800
FORMAT_S = 600
# What recorders write: the rate, the channels and the kind of file.
FORMATS = [
    *((rate, 1, "wav") for rate in (16_000, 32_000, 44_100, 48_000, 96_000)),
    *((rate, channels, "wav") for rate, channels in ((24_000, 2), (48_000, 2), (48_000, 4))),
    *((44_100, 2, kind) for kind in ("flac", "mp3")),
]
FOLDER_FILES, FOLDER_S = 8, 3600
TRIALS, TRIAL_S = 100, 4


class Subject(NamedTuple):
    """Something to time. In `words`, `{}` stands for the folder of inputs."""

    title: str
    # A function of subjects.py; a program, in an empty folder; or `make`, in a fresh copy of the project.
    kind: Literal["call", "command", "make"]
    words: str
    sound_s: float = 0  # for a stage, the most that it hears
    cores: int = 1
    turns: int = 1  # at least
    environment: str | None = None  # a file of envs/bench/; otherwise Earmark's own
    cold: bool = False  # a call finds no used memory, a command no compiled kernels, and `make` no results
    target_s: float | None = None


class Stage(NamedTuple):
    """Our speed over a peer's, at each of several lengths."""

    ours: Subject
    peer: Subject
    target: float
    least_s: int = 0  # shorter sounds are not compared


class Race(NamedTuple):
    """Our speed over the other's on the same input. With `at_most`, it is our time over the other's."""

    ours: Subject
    other: Subject
    target: float | None
    at_most: bool = False
    start_ups: tuple[Subject, ...] = ()  # to take off the two times
    same_output: bool = False


def _call(title: str, name: str, sound_s: float = math.inf, **more) -> Subject:
    return Subject(title, "call", name, sound_s, **more)


def _earmark(title: str, words: str, sound_s: float, turns: int = 2, **more) -> Subject:
    return Subject(title, "command", f"earmark {words}", sound_s, turns=turns, **more)


def _make(title: str, words: str, target_s: float, **more) -> Subject:
    return Subject(title, "make", words, cores=2, target_s=target_s, **more)


def _beside_librosa(
    sound: str, suffix: str, sound_s: int, target: float | None, *, cold: bool = False
) -> Race:
    turns = 1 if cold else 3
    peer = "librosa's `load`, `melspectrogram` and `pcen`"
    return Race(
        _call(f"`salience` on {sound}", f"salience_of_{suffix}", sound_s, turns=turns, cold=cold),
        _call(peer, f"librosa_of_{suffix}", sound_s, turns=turns, cold=cold),
        target,
    )


def format_name(rate: int, channels: int, kind: str) -> str:
    return f"{rate}_{channels}_{kind}"


def _in_format(rate: int, channels: int, kind: str) -> Race:
    layout = {1: "mono", 2: "stereo"}.get(channels, f"{channels} channels")
    sound = f"ten minutes, {layout}, {rate / 1000:g} kHz, {kind.upper()}"
    return _beside_librosa(sound, format_name(rate, channels, kind), FORMAT_S, 2)


def _detect_with(model: str) -> Subject:
    return _earmark(f"`detect --model {model}`", f"detect --model {model} {{}}/labelled.wav", MIDDLE_S)


_NAPLIB = _call("naplib's `auditory_spectrogram`", "naplib_spectrogram", 60, environment="naplib")
_SHORT = _earmark(f"`detect` on {SHORT_S} s", "detect {}/short.wav", SHORT_S, turns=5)
_FOLDER = _earmark(f"`detect` on {FOLDER_FILES} files, two cores", "detect {}/folder", FOLDER_S, cores=2)
_IMPORTS = 'python -c "import numpy, numba, av"'

# In the order in which they run and are shown.
ROWS: dict[str, list[Stage | Race | Subject]] = {
    "librosa": [
        _beside_librosa("half an hour, mono, 44.1 kHz", "long", LONG_S, 2),
        _beside_librosa("that file, called once", "long", LONG_S, None, cold=True),
    ],
    "formats": [_in_format(*each) for each in FORMATS],
    "folder": [
        Race(
            _FOLDER,
            _FOLDER._replace(title="The same on one core", cores=1),
            1.8,
            start_ups=(_SHORT._replace(cores=2), _SHORT),
            same_output=True,
        )
    ],
    "start": [Race(_SHORT, Subject(f"`{_IMPORTS}`", "command", _IMPORTS, turns=5), 2, at_most=True)],
    "first": [_SHORT._replace(title="The first `detect` after installing", cores=2, turns=1, cold=True)],
    "survey": [
        _earmark(f"`survey` of {FOLDER_FILES} files, two cores", "survey {}/folder -o .", FOLDER_S, cores=2),
        Race(
            _call("`survey` of ten busy minutes", "survey_of_long", 600, turns=2),
            _call("scikit-maad's regions and shape features", "maad_of_long", 600, environment="maad"),
            2,
        ),
        _call("Grouping and ranking a million events", "ranking_of_long", 250_000, cold=True, target_s=120),
    ],
    "cochleagram": [Stage(_call("`cochleagram`", "cochleagram", turns=2), _NAPLIB, 35)],
    "paper": [Stage(_call("`paper` model", "paper", 600), _NAPLIB, 10, least_s=60), _detect_with("paper")],
    "adaptive": [Stage(_call("`adaptive` model", "adaptive"), _NAPLIB, 8), _detect_with("adaptive")],
    "kalman": [
        Stage(
            _call("Kalman stage", "kalman", 600), _call("The tracker on filterpy", "filterpy_kalman", 5), 1000
        )
    ],
    "kayser": [
        Stage(_call("`kayser` model", "kayser", 600), _call("Kayser's maps in SciPy", "scipy_kayser", 60), 5),
        _detect_with("kayser"),
    ],
    "gammatone": [
        Stage(
            _call("Gammatone bank", "gammatone", 600),
            _call("The toolbox's `ErbFilterBank`", "toolbox_gammatone", 60, environment="toolbox"),
            4,
        )
    ],
    "stream": [_call("`Stream`, in blocks of 10 ms", "stream", 60)],
    "evaluate": [_earmark("`evaluate`, every model", "evaluate {}/labelled.wav", MIDDLE_S)],
    "fit": [_earmark("`fit`", "fit {}/labelled.wav -o weights.json", MIDDLE_S)],
    "attend": [_earmark("`attend`, following salience", "attend {}/labelled.wav", MIDDLE_S)],
    "experiment": [
        _earmark(
            f"`study` of your own {TRIALS} trials",
            "study . --configfile {}/experiment.yaml",
            TRIALS * TRIAL_S,
            turns=1,
            cores=2,
        )
    ],
    "make-paper": [_make("`make paper`", "paper", 120, cold=True)],
    "make": [_make("`make`", "all", 180, cold=True), _make("`make`, with nothing to do", "all", 5)],
    "sweep": [_make("The 100-point `kalman` sweep", "sweep SWEEP=config/sweeps/kalman.yaml", 150)],
}
# Each takes minutes, so it runs only when it is named.
STUDY_ROWS = ("make-paper", "make", "sweep")


def subjects_of(entry: Stage | Race | Subject) -> tuple[Subject, ...]:
    if isinstance(entry, Race):
        return entry.ours, entry.other, *entry.start_ups
    return (entry.ours, entry.peer) if isinstance(entry, Stage) else (entry,)


def lengths_of(entry: Stage | Race | Subject, subject: Subject, lengths: list[int]) -> list[int]:
    """Return the lengths of sound at which one of an entry's subjects is timed."""
    asked = lengths if isinstance(entry, Stage) else [subject.sound_s]
    return sorted({int(min(length, subject.sound_s)) for length in asked})


def name_of(subject: Subject) -> str:
    """Return what a subject is called in the CSV files."""
    words = f"make {subject.words}" if subject.kind == "make" else subject.words.replace("{}/", "")
    return words + " (cold)" * subject.cold

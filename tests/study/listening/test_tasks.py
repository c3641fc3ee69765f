"""Each task from its config to its rows, and the experimenter's options."""

from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from listener import Listener, pitches
from sounds import save

from earmark.config import load_config
from earmark.errors import EarmarkError
from earmark.study.experiments.registry import BUILTIN
from earmark.study.listening import store
from earmark.study.listening.answers import load_answers
from earmark.study.listening.groups import roster
from earmark.study.listening.keeping import copy_named
from earmark.study.listening.panel import Panel
from earmark.study.listening.played import Played
from earmark.study.listening.setting_up import open_store
from earmark.study.listening.store import stored_answers, stored_listeners
from earmark.study.listening.task_settings import TaskSettings
from earmark.study.listening.tasks import task_of

PAIRS = "file,file_2\n1.wav,2.wav\n4.wav,3.wav\n"
WINDOWS = "file,start_s,end_s\n1.wav,0,0.1\n1.wav,0.1,0.3\n2.wav,0.1,0.3\n"


def higher_side(left, right):
    return [[0, 0], [0.1, 1 if left > right else -1], [0.3, 1 if left > right else -1]]


@pytest.fixture
def rows(folder):
    def read():
        found = stored_answers(Played.load(folder / "tones"))
        return found.assign(tone=found["trial"].str[-1].astype(int))

    return read


@pytest.mark.parametrize(
    ("task", "table", "respond", "column", "means"),
    [
        ("yes_no", None, lambda tone: "yes" if tone > 2 else "no", "response", ["no", "no", "yes", "yes"]),
        ("which", PAIRS, lambda a, b: "clip1" if a > b else "clip2", "response", ["clip2", "clip1"]),
        ("which", None, lambda a, b: "clip1" if a > b else "clip2", "rating", [0, 1 / 3, 2 / 3, 1]),
        ("rating", None, lambda tone: str(tone + 1), "rating", [2, 3, 4, 5]),
        ("press", None, lambda tone: [0.1, 1.1][: tone - 1], "press_s", [np.nan, 0.1, 0.6, 0.6]),
        ("attend", None, higher_side, "value", [-2 / 3, -2 / 9, 2 / 9, 2 / 3]),
        ("attend", PAIRS, higher_side, "value", [-2 / 3, 2 / 3]),
    ],
)
def test_an_answer_goes_to_the_sounds_that_were_heard(
    serve, rows, folder, task, table, respond, column, means
):
    Listener(serve({"task": task, "partners": 6, "repeats": 2}, table), "a").finish(respond)
    by_trial = rows().groupby("trial")[column]
    assert list(by_trial.first() if column == "response" else by_trial.mean()) == pytest.approx(
        means, nan_ok=True
    )
    assert len(load_answers([folder], folder, load_config()).rows) == len(rows())


@pytest.mark.parametrize("scenes", [2, 3, 9])
def test_each_scene_is_heard_on_both_sides_and_against_several(serve, scenes):
    heard = Listener(serve({"task": "attend"}, tones=scenes), "a").finish(higher_side)
    for scene in range(1, scenes + 1):
        left, right = ([pair[1 - side] for pair in heard if pair[side] == scene] for side in (0, 1))
        assert len(left) == len(right) == min(2, scenes - 1)
        assert len({*left, *right} - {scene}) == min(4, scenes - 1)


def test_a_question_plays_a_window_and_a_timed_task_its_whole_file_once(serve, rows):
    listener, lengths = Listener(serve({"task": "rating"}, WINDOWS), "a"), []
    assert len(listener.hear()[0][0]) in (800, 1600)
    listener = Listener(serve({"task": "press"}, WINDOWS), "a")
    while not listener.state["ending"]:
        [(sound, rate)] = listener.hear()
        lengths.append(len(sound))
        listener.answer([pitches(sound, rate)[0] / 10])
    assert lengths == [2400, 2400]
    assert list(rows().sort_values("trial")["press_s"]) == [0.1, 0.1, 0.2]


@pytest.mark.parametrize(
    ("task", "responses"),
    [
        ("rating", ["0", "8", "yes", ["1"]]),
        ("which", ["equal", []]),
        ("press", ["yes", [-0.1], [0.2, 0.1], [1.4], ["0.1"], [True], [float("nan")], [[0]], [0.1] * 5001]),
        (
            "attend",
            ["", "ab", [], [[0, 0]], [[0, 0], [0.3, 2]], [[0, 0], [9, 1]], [0, 1], [[0, 0], [None, 1]]],
        ),
    ],
)
def test_what_the_page_cannot_have_sent_is_refused(serve, task, responses):
    listener = Listener(serve({"task": task}), "a")
    assert {listener.answer(response) for response in responses} == {400}


def test_shares_cover_the_trials_evenly_and_an_abandoned_one_is_dealt_again(serve, rows, monkeypatch):
    app = serve({"share": 0.3, "repeats": 2}, tones=9)
    for listener in [Listener(app, f"L{number}") for number in range(6)]:
        heard = listener.finish(lambda _: "no")
        assert list(Counter(heard).values()) == [2] * 3 and heard[2] != heard[3]
    assert set(rows()["tone"].value_counts()) == {4}
    Listener(app, "leaves")
    monkeypatch.setattr(store, "ABANDONED_AFTER", timedelta(seconds=-1))
    for name in "abc":
        Listener(app, name).finish(lambda _: "no")
    assert set(rows()["tone"].value_counts()) == {6}


def test_a_share_has_its_part_of_every_condition_and_counts_as_complete(serve, folder):
    kinds = ["yes,a", "yes,b", "no,", "no,"] * 3
    table = "file,is_test,kind\n" + "".join(f"{at}.wav,{kind}\n" for at, kind in enumerate(kinds, 1))
    app = serve({"share": 1 / 3}, table, tones=12)
    for number in range(6):
        Listener(app, str(number)).finish(lambda _: "no")
    found = load_answers([folder], folder, load_config())
    panel = Panel.of(found.experiments["tones"], found.trials["tones"], found.rows)
    assert (panel.errors.groupby(panel.trials["condition"]).count().T == [2, 1, 1]).all(axis=None)
    assert roster(panel, load_config().listening.statistics, 1 / 3)["included"].all()


@pytest.mark.parametrize("task", ["yes_no", "press"])
def test_a_task_about_one_sound_refuses_pairs(serve, task):
    with pytest.raises(EarmarkError, match="these trials are pairs"):
        serve({"task": task}, PAIRS)


@pytest.mark.parametrize(("task", "start_s"), [("rating", 0), ("press", 0.05)])
def test_a_window_that_was_heard_is_analysed_as_it_was_heard(serve, own, folder, task, start_s):
    Listener(serve({"task": task}, WINDOWS), "a").finish(lambda _: "1" if task == "rating" else [])
    config = load_config(own({"task": task}, WINDOWS.replace("1.wav,0,", "1.wav,0.05,")))
    assert load_answers([folder], folder, config).trials["tones"]["start_s"][0] == start_s


def test_practice_is_told_and_catch_trials_are_not(serve, rows, folder):
    practice = "file;answer;feedback\n4.wav;5 or Loud;<b>High</b>\n1.wav;;\n"
    task = {"task": "rating", "points": 6, "labels": ["Soft", "Loud"], "catch": "file,answer\n5.wav,5\n"}
    app = serve(task | {"practice": practice}, "file\n1.wav\n2.wav\n3.wav\n", tones=5)
    for name, respond in {"good": str, "careless": lambda _: "1"}.items():
        listener = Listener(app, name)
        assert listener.state["stages"][1:] == [["practice", 2], ["trial", 4]]
        listener.answer("6" if name == "good" else "4")
        assert listener.state["feedback"] == {"correct": name == "good", "text": "<b>High</b>"}
        listener.answer("1")
        assert listener.state["feedback"] is None
        assert sorted(listener.finish(respond)) == [(1,), (2,), (3,), (5,)]
        assert listener.state["feedback"] is None and listener.state["ending"]["screen"] == "done"
    said = []
    assert set(load_answers([folder], folder, load_config(), said.append).rows["listener"]) == {"good"}
    assert said == ["Listener 'careless' is left out of tones: failed the catch trials."]
    assert list(rows()["order"]) == [1, 2, 3] and list(rows()["rating"]) == list(rows()["tone"])
    assert list(stored_listeners(Played.load(folder / "tones"))["status"]) == [
        "failed the catch trials",
        "finished",
    ]


@pytest.mark.parametrize(
    ("task", "key", "right", "wrong"),
    [
        ("yes_no", "TRUE", ["yes"], ["no"]),
        ("which", "2", ["clip2"], ["clip1"]),
        ("press", "0.1", [[0.2], [0, 1]], [[], [0.05], [0.1, 0.2, 0.3]]),
        ("press", "no", [[]], [[0.1]]),
        ("attend", "Right", [higher_side(1, 2)], [higher_side(2, 1), [[0, 0], [0.2, -1], [0.3, -1]]]),
    ],
)
def test_each_task_knows_a_right_answer(serve, task, key, right, wrong):
    app = serve({"task": task, "practice": f"file,file_2,answer\n1.wav,2.wav,{key}\n"})
    for number, response in enumerate([*right, *wrong]):
        listener = Listener(app, str(number))
        listener.answer(response)
        assert listener.state["feedback"]["correct"] == (response in right)


@pytest.mark.parametrize("task", ["yes_no", "attend"])
def test_practice_on_the_trials_themselves_does_not_count(serve, rows, task):
    heard = Listener(serve({"task": task, "practice": 3}), "a").finish(
        higher_side if task == "attend" else lambda _: "no"
    )
    assert rows()["order"].max() == len(heard) - 3


def test_the_task_is_kept_with_its_answers(serve, rows, folder, tmp_path):
    earlier = serve({"task": "press"})
    Listener(earlier, "tries it")
    task = {"task": "rating", "practice": "file\n1.wav\n"}
    Listener(serve(task), "tries it").finish(str)
    assert Listener(earlier, "late").reply.status_code == 503
    assert (
        Listener(serve(task | {"question": "Eh?"}), "b").request("/forms").json["task"]["question"] == "Eh?"
    )
    for gone in [*tmp_path.glob("*.wav"), tmp_path / "practice.csv"]:
        gone.unlink()
    for config in (load_config(tmp_path / "tones.yaml"), load_config()):
        kept = open_store(Played.load(folder / "tones"), config, print).procedure
        assert (kept.settings.question, len(kept.practice)) == ("Eh?", 1)
    for change in ({"task": "press"}, {"task": "rating", "points": 5}):
        with pytest.raises(EarmarkError, match=r"are to rating with 7 points; .* another folder"):
            serve(change)
    assert len(rows()) == 4


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"task": "rate"}, "tasks.tones.task: Input should be"),
        ({"labels": [False, True]}, "in the order yes, no"),
        ({"labels": ["a", "b", "c"]}, "takes 2, not 3"),
        ({"task": "rating", "points": 5, "labels": ["a", "b", "c"]}, "takes 2 or 5, not 3"),
        ({"words": {"contine": "Weiter"}}, "no 'contine': did you mean continue"),
        ({"words": {"trial_count": "{nummer} von {total}"}}, "no {nummer} to fill in"),
        ({"points": 5}, "for `task: rating`"),
        ({"completion_code": 83}, "in quotes"),
        ({"redirect": "javascript:alert(1)"}, "https://"),
        ({"address": "https://lab.example"}, "consent"),
        ({"catch": "file\n1.wav\n"}, "answer"),
        ({"catch": "file,answer\n1.wav,maybe\n"}, "catch.csv, .* 2: .*'maybe'"),
        ({"practice": "file\n9.wav\n"}, "practice.csv, .* 2: .*9.wav"),
    ],
)
def test_a_fault_in_the_task_is_named(serve, task, message):
    with pytest.raises(EarmarkError, match=message):
        serve(task)


def test_a_task_for_a_mistyped_experiment_is_not_passed_over(folder):
    with pytest.raises(EarmarkError, match=r"listening.tasks: unknown experiment 'speach'"):
        open_store(Played.load(folder / "speech"), load_config({"listening.tasks.speach.share": 0.5}), print)


@pytest.mark.parametrize("task", ["yes_no", "which", "rating", "press", "attend"])
def test_the_instructions_ask_nothing_but_the_experimenters_own_question(task):
    settings = TaskSettings(task=task, question="Is it a bird?")
    words = task_of(settings, BUILTIN["music"]).form()["instructions"]
    assert words.endswith("Is it a bird?")
    assert "attention" not in words
    assert "salient" not in words


def test_a_folder_given_as_the_experiment_gets_a_config_that_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in range(2):
        save(tmp_path / f"my: sounds/{number}.wav", np.sin(np.arange(8000) / (number + 1)) / 2)
    with pytest.raises(EarmarkError, match="unknown experiment") as refusal:
        copy_named("my: sounds", tmp_path / "answers", load_config(), print)
    (tmp_path / "mine.yaml").write_text(str(refusal.value).partition("\n\n")[2])
    assert (
        len(copy_named("mine", tmp_path / "answers", load_config(tmp_path / "mine.yaml"), print).table) == 2
    )

"""PsychoPy's and jsPsych's result files, unedited."""

import csv
import io
import json

import pytest

from earmark.errors import EarmarkError
from earmark.study.listening.answers import load_answers

TWO_ANSWERS = [["p1", "speech", "speech-002", "yes"], ["p1", "speech", "speech-001", "no"]]


@pytest.fixture
def load(tmp_path, folder, config):
    def load(text, name="p1.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        rows = load_answers([tmp_path / name], folder, config).rows
        return rows[rows["response"] != ""].iloc[:, :4].to_numpy().tolist()

    return load


def psychopy(header, *rows):
    """As Builder writes: a byte-order mark, a comma after every cell, and the session in every row."""
    lines = [f"{header},participant,expName,", *(f"{row},p1,study," for row in rows)]
    return "\ufeff" + "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffexperiment,trial,resp.keys,participant,\n,,,p1,\nspeech,speech-002,y,p1,\n"
        "speech,speech-001,n,p1,\nspeech,speech-003,None,p1,\n",
        # consent, practice and the trials each have a keyboard, and the loop repeats its own
        psychopy(
            "trial,key_resp.keys,key_resp_2.keys,key_resp_3.keys,trials.key_resp_3.keys",
            ",y,,,",
            "training-01,,n,,",
            "speech-002,,,y,y",
            "speech-001,,,n,n",
        ),
        # a rating and a key to go on, beside a missed answer
        psychopy(
            "sound_file,go.keys,sure.keys,answer.keys",
            "audio/speech-002.wav,space,4,y",
            "audio/speech-001.wav,space,1,n",
            "audio/speech-003.wav,space,1,None",
        ),
        psychopy("trial,key_resp.keys", "speech-002,['y']", "speech-001,\"['n', 'n']\"", "speech-003,[]"),
        psychopy("trial,block_1.keys,block_2.keys", "speech-002,num_1,", "speech-001,,num_0"),
    ],
)
def test_psychopy(load, text):
    assert load(text) == TWO_ANSWERS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (psychopy("trial,a.keys,b.keys", "speech-002,y,n"), "row 2: a.keys and b.keys could each be"),
        (psychopy("trial,a.keys", "speech-002,left"), "row 2: response 'left' is not one of no, yes"),
        (psychopy("trial,a.keys", "speech-002,\"['y', 'n']\""), "row 2: response .* is not one of"),
        (psychopy("trial,a.keys", "speech-200,y"), "row 2: unknown trial 'speech-200'"),
        (psychopy("trial,slider.rt", "speech-002,1"), "no column named response"),
        (psychopy("a.keys", "space"), "no answers to a trial"),
    ],
)
def test_what_could_be_misread_is_refused(load, text, message):
    with pytest.raises(EarmarkError, match=message):
        load(text)


def own_trials(header, *columns):
    """The first four of these six trials are tests."""
    rows = zip([f"Own-00{n}" for n in range(1, 7)], *map(str.split, columns), strict=True)
    return psychopy(f"trial,{header}", *map(",".join, rows))


KEY, SPACE = "yes yes yes yes no no", "space None space None space None"


@pytest.mark.parametrize(
    "text",
    [
        own_trials("response,resp.keys", KEY, SPACE),
        own_trials("response,resp.keys", KEY, SPACE).replace("expName", "session"),
        own_trials("Response,resp.keys", "1 1 1 1 None None", SPACE),
        own_trials("response,resp.keys", "yes yes yes no no no", SPACE),  # a key that is not quite ours
        own_trials("response,resp.keys", KEY, "None " * 6),
        own_trials("response,resp.keys", KEY, "left left left left right right"),
        own_trials("response,mouse.clicked_name", KEY, "a b a b a b"),
        own_trials("response,slider.response", KEY, "1 2 1 2 1 2"),
        "stimulus,response,rt\naudio/Own-001.wav,y,null\nWell?,n,300",
        "stimulus,response,key_press\naudio/Own-001.wav,y,78",
        "stimulus,response,rt,trial_type\naudio/Own-001.wav,yes,300,audio-keyboard-response",
    ],
)
def test_an_answer_key_is_never_scored(load, text):
    with pytest.raises(EarmarkError, match="may be the answer key"):
        load(text)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (own_trials("response,resp.keys", KEY, "y n y n None y"), "yes no yes no yes"),
        (own_trials("response,resp.keys", KEY, "y y y y n n"), KEY),
        (own_trials("response,resp.keys", "y n y n y n", "left right " * 3), "yes no " * 3),
        (own_trials("response,go.keys", "y n y n y n", "space " * 6), "yes no " * 3),
        ("stimulus,response,rt,trial_type\naudio/Own-001.wav,y,300,audio-keyboard-response", "yes"),
    ],
)
def test_what_the_listener_pressed_is_scored(load, text, given):
    assert [row[3] for row in load(text)] == given.split()


def test_a_false_start_does_not_stop_a_folder(tmp_path, folder, config):
    (tmp_path / "a.csv").write_text(psychopy("a.keys", "space"))
    (tmp_path / "b.csv").write_text(psychopy("trial,a.keys", "speech-002,y"))
    (tmp_path / "c.json").write_text('[{"stimulus": "audio/speech-002.wav", "response": "n"}]')
    said = []
    assert list(load_answers([tmp_path], folder, config, said.append).rows["listener"]) == ["p1", "c"]
    assert [note.split(": ")[1][:10] for note in said] == ["no answers", "no column "]


def as_csv(screens):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({key: 0 for screen in screens for key in screen}), quoting=csv.QUOTE_ALL
    )
    writer.writeheader()
    writer.writerows(
        {key: "null" if cell is None else cell for key, cell in each.items()} for each in screens
    )
    return text.getvalue()


def sound(name, response=None, **more):
    return {"stimulus": f"audio/{name}.wav", "response": response, **more}


def text(response):
    return {"stimulus": '<p class="a">Press y,\n or n</p>', "response": response}


SCREENS = [text("y"), sound("speech-002", "y"), sound("speech-001", "n")]


@pytest.mark.parametrize(("name", "write"), [("p1.csv", as_csv), ("p1.JSON", json.dumps)])
@pytest.mark.parametrize(
    "screens",
    [
        [{"Stimulus": each["stimulus"], "Response": each["response"]} for each in SCREENS],
        [text("y"), sound("check", "y"), sound("speech-002", "y"), sound("speech-001", "n")],
        [sound("speech-002", "y"), sound("speech-003"), text("y"), sound("speech-001", "n"), text("y")],
        [
            text("n"),
            sound("training-01"),
            text("n"),
            sound("speech-002"),
            text("y"),
            sound("speech-001"),
            text("n"),
        ],
        [
            {"Subject_ID": "p1", "trial_index": 0},
            sound("speech-002", "Y", trial=1, experiment="pilot"),
            {"stimulus": "https://lab.example/audio/speech-001.wav?v=2", "response": "n"},
        ],
    ],
)
def test_jspsych(load, screens, name, write):
    assert load(write(screens), name) == TWO_ANSWERS


@pytest.mark.parametrize(
    ("screens", "message"),
    [
        ([sound("speech-002", 0, trial_type="audio-button-response")], "entry 1: .* a button's number"),
        ([sound("speech-002"), text(0) | {"trial_type": "html-button-response"}], "entry 2: .* button"),
        ([], "no answers"),
        ({"a": 1}, "expected a list of trials"),
    ],
)
def test_json_that_could_be_misread_is_refused(load, screens, message):
    with pytest.raises(EarmarkError, match=message):
        load(json.dumps(screens), "p1.json")

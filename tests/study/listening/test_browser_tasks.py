"""Each task in a browser, by keyboard and by touch, and the way in and out of an online experiment."""

import os
import re
from pathlib import Path

import pytest
from browsers import tap
from listener import await_question, go_on, respond, see, sign_in, visit
from playwright.sync_api import expect

from earmark.study.listening.played import Played
from earmark.study.listening.store import AnswerStore, stored_answers
from earmark.study.listening.wording import USUAL

pytestmark = pytest.mark.slow
HOSTILE = "<img src=x onerror=alert(1)> & {{ 1 }}"
PHONE = {"width": 360, "height": 640}
# The latest sound goes round until the test ends it, so that a slow computer still presses in time.
ENDLESS = """
    const begin = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        [window.source, window.startsAt, this.loop] = [this, when, true];
        begin.call(this);
    };
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (...to) {
        if (this instanceof AudioBufferSourceNode) window.ear = to[2];
        return connect.apply(this, to);
    };
    // The two clocks agree, and each press happens at the time into the sound that the test names.
    const define = (type, name, get) => Object.defineProperty(type.prototype, name, { get });
    define(AudioContext, "currentTime", () => performance.now() / 1000);
    define(AudioContext, "outputLatency", () => 0.25);
    define(Event, "timeStamp", () => 1000 * (window.startsAt + 0.25 + window.into));
"""


@pytest.fixture
def stored(folder):
    return lambda: stored_answers(Played.load(folder / "tones")).round(2)


@pytest.fixture
def start(page, listen, own):
    def start(task, *table, **options):
        page.set_viewport_size(PHONE)
        sign_in(page, listen("tones", config_file=own(task, *table, **options))[1], "P1")

    return start


def fits(page, name):
    """Nothing is wider than a phone. With SCREENSHOTS set to a folder, the screen is saved there."""
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(
            path=Path(folder, f"{page.context.browser.browser_type.name}-{name}.png"), caret="initial"
        )


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_rating_in_the_experimenters_words(page, start, stored):
    words = {
        "instructions": f"{HOSTILE}\n\nZwei",
        "question": HOSTILE,
        "labels": ["<b>Gar nicht", "Sehr stark"],
    }
    start(
        {"task": "rating", "points": 10, "practice": f"file,answer,feedback\n1.wav,1,{HOSTILE}\n", **words},
        tones=2,
    )
    expect(page.locator("#instructions .own")).to_have_text(words["instructions"])
    go_on(page, "What to do", "Set a comfortable level")
    await_question(page, "Practice 1 of 1")
    see(page, HOSTILE)
    fits(page, "rating")
    expect(button(page, "Sehr stark")).to_be_in_viewport(ratio=1)
    tap(button(page, "<b>Gar nicht"))
    expect(page.locator("#feedback p")).to_have_text(HOSTILE)
    go_on(page, "Correct", "The practice is over")
    await_question(page, "Trial 1 of 2")
    for key in ("y", "Space", "Control+3", "0"):
        page.keyboard.press(key)
    await_question(page, "Trial 2 of 2")
    tap(button(page, "4"))
    see(page, "Thank you")
    assert list(stored()["rating"]) == [10, 4]


def test_which_of_two_in_the_experimenters_words(page, start, stored):
    start({"task": "which", "labels": ["Erster", "Zweiter"]}, "file,file_2\n1.wav,2.wav\n3.wav,4.wav\n")
    go_on(page, "What to do", "Set a comfortable level")
    respond(page, "Trial 1 of 2", "e")  # it is not offered
    fits(page, "which")
    page.keyboard.press("2")
    await_question(page, "Trial 2 of 2")
    tap(button(page, "Erster"))
    see(page, "Thank you")
    assert list(stored()["response"]) == ["clip2", "clip1"]


def at(page, seconds):
    page.evaluate(f"window.into = {seconds}")
    return page


def test_presses_by_key_and_finger_and_a_trial_that_was_out_of_sight(page, start, stored):
    page.add_init_script(ENDLESS)
    start({"task": "press"}, tones=2)
    go_on(page, "What to do", "Set a comfortable level", "Ready?")
    await_question(page, "Trial 1 of 2")
    fits(page, "press")
    at(page, 0.05).keyboard.press("Space")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange')); source.stop()")
    go_on(page, "The sound has stopped")
    await_question(page, "Trial 1 of 2")
    at(page, -0.01).keyboard.press("Space")  # before the sound reached the ears
    at(page, 0.1).keyboard.down("Space")
    at(page, 0.15).keyboard.down("Space")  # held
    page.keyboard.up("Space")
    tap(button(at(page, 0.2), "Now"))
    at(page, 1.2).keyboard.press("Space")  # just after the end
    at(page, 1.4).keyboard.press("Space")
    page.evaluate("source.stop()")
    go_on(page, "Ready?")
    await_question(page, "Trial 2 of 2")
    page.evaluate("source.stop()")
    see(page, "Thank you")
    assert stored()[["order", "press_s", "plays"]].fillna(-1).to_numpy().tolist() == [
        [1, 0.1, 2],
        [1, 0.2, 2],
        [1, 1.2, 2],
        [2, -1, 1],
    ]


def test_attention_to_two_scenes_after_headphones_are_turned_round(page, start, stored):
    page.add_init_script(ENDLESS)
    start({"task": "attend"}, "file,file_2\n1.wav,2.wav\n")
    see(page, "What to do")
    fits(page, "instructions")
    go_on(page, "What to do", "Set a comfortable level")
    for is_swapped in (True, False, False):
        expect(page.locator("#sides button").first).to_be_enabled()
        page.keyboard.press(["ArrowLeft", "ArrowRight"][page.evaluate("ear") ^ is_swapped])
        if is_swapped:
            go_on(page, "ear alone")
    go_on(page, "Ready?")
    await_question(page, "Trial 1 of 2")
    for seconds, key in [(-0.01, "ArrowRight"), (0.05, "ArrowLeft"), (0.1, "ArrowLeft"), (0.15, "Space")]:
        at(page, seconds).keyboard.press(key)
    tap(button(at(page, 0.2), "Right"))
    expect(button(page, "Right")).to_have_attribute("aria-pressed", "true")
    fits(page, "attend")
    page.evaluate("source.stop()")
    go_on(page, "Ready?")
    await_question(page, "Trial 2 of 2")
    page.evaluate("source.stop()")
    see(page, "Thank you")
    first, second = (rows for _, rows in stored().groupby("order"))
    sign = 1 if first["side"].iloc[0] == "left" else -1
    assert list(first["time_s"]) == [0, 0.05, 0.15, 0.2, 0.3]
    assert list(sign * first["value"]) == [-1, 1, 0, -1, -1]
    assert list(second["value"]) == [0, 0] and {*first["side"], *second["side"]} == {"left", "right"}


def test_online_from_consent_to_the_completion_code(page, browser, listen, own, folder, stored):
    task = {"address": "https://lab.example", "consent": f"{HOSTILE}\n\nMay we?", "completion_code": "C0DE"}
    address = listen(
        "tones", config_file=own(task | {"redirect": "https://panel.example/?id={id}"}, tones=2)
    )[1]
    store, link = AnswerStore(Played.load(folder / "tones")), f"{address}?prolific_pid=5f%20a&STUDY_ID=1"
    page.set_viewport_size(PHONE)
    visit(page, f"{address}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}")
    expect(page.get_by_label("Listener ID")).to_be_visible()
    page.goto(link)
    expect(page.locator("#consent .own")).to_have_text(task["consent"])
    tap(button(page, "I do not agree"))
    see(page, "You have not taken part")
    assert store.size() == 0
    page.reload()
    expect(button(page, "I agree")).to_be_enabled()
    fits(page, "consent")
    tap(button(page, "I agree"))
    go_on(page, "check of your headphones", "Set a comfortable level")
    session = store.session(key="5f a")
    for entry in session.sequence[:7]:
        store.record(store.enrol("5f a"), entry["key"][0], 0, 0)
    page.reload()
    go_on(page, "Welcome back")
    await_question(page, "Check 8 of 8")
    fits(page, "headphones")
    page.keyboard.press(session.sequence[7]["key"][0])
    go_on(page, "What to do")
    respond(page, "Trial 1 of 2", "y")
    await_question(page, "Trial 2 of 2")

    other = browser.new_page(viewport=PHONE)
    visit(other, link)
    see(other, "started in another browser")
    expect(other.locator("#taken button:visible")).to_have_text(["Start afresh"])
    other.evaluate(
        "link => { location.hash = new URL(link).hash }", page.locator("#link .code").text_content()
    )
    see(other, "Welcome back")
    other.locator("#link summary").click()
    fits(other, "link")
    other.close()

    tap(button(page, re.compile("^No")))
    for _ in range(2):
        expect(page.locator("#done .code")).to_have_text("C0DE")
        expect(page.get_by_role("link")).to_have_attribute("href", "https://panel.example/?id=5f%20a")
        fits(page, "done")
        page.goto(address + page.locator("#link .code").text_content().rpartition("/")[2])
    assert list(stored()["response"]) == ["yes", "no"]


def test_an_ids_owner_starts_after_an_impostor_and_confirms_it_by_link(page, listen, own, folder, stored):
    task = {"address": "https://lab.example", "consent": "May we?", "headphones": False}
    address = listen("tones", config_file=own(task, tones=2))[1]
    store = AnswerStore(Played.load(folder / "tones"))
    store.record(store.enrol("Ann", "another browser"), "no", 0, 0)
    page.set_viewport_size(PHONE)
    visit(page, f"{address}?PROLIFIC_PID=Ann")
    expect(button(page, "Start afresh")).to_be_enabled()
    fits(page, "taken")
    for name in ("Start afresh", "I agree"):
        tap(button(page, name))
    go_on(page, "What to do", "Set a comfortable level")
    respond(page, "Trial 1 of 2", "y")
    await_question(page, "Trial 2 of 2")
    assert stored().empty
    page.evaluate(f"location.hash = '{store.link_key('Ann')}'")
    see(page, "Welcome back")
    assert list(stored()["response"]) == ["yes"]


def test_every_word_on_the_page_can_be_replaced_and_stays_text(page, listen, own):
    words = {name: f"<б> {' '.join(re.findall('{.*?}', text))}" for name, text in USUAL.items()}
    task = {"words": words | {"language": "uk"}, "labels": ["Так", "Ні"], "headphones": True}
    visit(page, listen("tones", config_file=own(task))[1] + "?PROLIFIC_PID=7")
    for screen, key in [("headphones", "Space"), ("level", "Space"), ("trial", "1"), ("feedback", "Space")]:
        expect(page.locator(f"#{screen}")).to_be_visible()
        expect(page.locator(f"#{screen} button").first).to_be_enabled()
        page.locator("#link .code, noscript").evaluate_all("all => all.forEach(each => each.remove())")
        assert not re.search("[A-Za-z{]", page.title() + page.locator("body").text_content())
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text("<б> 2 8")
    expect(page.locator("html")).to_have_attribute("lang", "uk")


def test_a_redirect_alone_is_followed(page, listen, own):
    address = listen("tones", config_file=own({"redirect": "https://localhost/done?{id}"}, tones=2))[1]
    page.route(
        "https://localhost/**", lambda route: route.fulfill(body="<h1>Paid</h1>", content_type="text/html")
    )
    visit(page, f"{address}?PROLIFIC_PID=7")
    go_on(page, "What to do", "Set a comfortable level")
    for number in (1, 2):
        respond(page, f"Trial {number} of 2", "n")
    see(page, "Paid")
    assert page.url == "https://localhost/done?7"

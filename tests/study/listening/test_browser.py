"""The listening page, used as listeners use it, mistakes included."""

import re
import shutil
import signal
from urllib.parse import urlsplit

import pytest
from browsers import finger, tap
from listener import await_question, go_on, respond, see, sign_in
from playwright.sync_api import expect

from earmark.study.listening.played import Played
from earmark.study.listening.store import AnswerStore, stored_answers

pytestmark = pytest.mark.slow


def answered(played, listener, steps, level_db=-6):
    store = AnswerStore(played)
    for _ in range(steps):
        store.record(store.enrol(listener), "no" if len(played.clips) == 1 else "equal", 0, level_db)


def carry_on(page, address, listener):
    sign_in(page, address, listener)
    go_on(page, "Welcome back", "Set a comfortable level")


@pytest.fixture
def played(folder):
    return Played.load(folder / "speech")


def test_a_listener_carries_on_through_a_reload_and_a_killed_server(page, listen, folder):
    server, address = listen("speech")
    sign_in(page, address, "<i>Zoë</i>")
    expect(page.locator("#who")).to_have_text("<i>Zoë</i>")
    go_on(page, "What to do")
    page.keyboard.press("ArrowDown")
    go_on(page, "Set a comfortable level")
    for number in (1, 2):
        respond(page, f"Practice {number} of 2", "y")
        go_on(page, re.compile("Correct|Not quite"))
    go_on(page, "The practice is over")
    expect(page.locator("#cue")).to_have_text("Listen")
    page.keyboard.press("n")  # too early to count
    respond(page, "Trial 1 of 70", "y")
    expect(page.locator("#count")).to_contain_text("Trial 2 of")
    expect(page.locator("#cue")).to_have_text("Listen")
    page.evaluate("audio.suspend()")  # so that the trial cannot end before the reload

    page.reload()
    go_on(page, "Welcome back")
    expect(page.locator("#cue")).to_have_text("Listen")
    server.kill()
    server.wait()
    respond(page, "Trial 2 of", "n")
    expect(page.get_by_role("alert")).to_contain_text("Waiting for the server")
    listen("speech", urlsplit(address).port)
    respond(page, "Trial 3 of", "y")
    expect(page.get_by_role("heading", name="Take a break")).to_be_visible()

    played = Played.load(folder / "speech")
    stored = stored_answers(played)
    assert list(stored["response"]) == ["yes", "no", "yes"]
    assert list(stored["trial"]) == AnswerStore(played).enrol("<i>Zoë</i>").sequence[2:5]
    assert set(stored["level_db"]) == {-8}
    assert list(stored["plays"]) == [1, 2, 1]


def test_the_last_pair_of_clips_ends_the_experiment(page, listen, folder):
    played = Played.load(folder / "music2")
    answered(played, "P1", 31)
    carry_on(page, listen("music-2")[1], "p1")
    expect(page.locator("#cue")).to_have_text("Listen to clip 2")
    respond(page, "Trial 30 of 30", "2")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert list(stored_answers(played)["response"]) == ["equal"] * 29 + ["clip2"]


def test_a_new_tab_starts_at_the_level_screen_and_the_listeners_own_volume(page, listen, played):
    answered(played, "P1", 3, level_db=-30)
    address = listen("speech")[1]
    sign_in(page, address, "p1")
    go_on(page, "Welcome back")
    see(page, "Set a comfortable level")
    expect(page.locator("#volume")).to_have_value("-30")
    with page.expect_response("**/sessions/*/level"):
        page.keyboard.press("ArrowDown")
    other = page.context.new_page()
    sign_in(other, address, "P1")
    go_on(other, "Welcome back")
    see(other, "Set a comfortable level")
    expect(other.locator("#volume")).to_have_value("-32")
    assert other.evaluate("starts") == 0


def test_an_older_tab_plays_at_the_volume_that_was_last_set(page, listen, played):
    answered(played, "P1", 3)
    address, store = listen("speech")[1], AnswerStore(played)
    carry_on(page, address, "P1")
    await_question(page, "Trial 2 of")
    other = page.context.new_page()
    sign_in(other, address, "P1")
    see(other, "Welcome back")
    with other.expect_response("**/sessions/*/level"):
        other.locator("#volume").fill("-22")
    other.close()
    expect(page.locator("#volume")).to_have_value("-22")
    page.reload()
    see(page, "Welcome back")
    expect(page.locator("#volume")).to_have_value("-22")

    store.set_level(store.enrol("P1"), -30)  # on another device
    go_on(page, "Welcome back")
    respond(page, "Trial 2 of", "y")
    await_question(page, "Trial 3 of")
    expect(page.locator("#volume")).to_have_value("-30")

    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('the network is down')); }")
    page.keyboard.press("ArrowDown")
    page.reload()
    see(page, "Welcome back")
    expect(page.locator("#volume")).to_have_value("-32")
    assert store.enrol("P1").level_db == -32


@pytest.mark.parametrize("reloads", [False, True])
def test_an_answer_outlasts_a_server_on_another_folder(page, listen, played, pristine, tmp_path, reloads):
    answered(played, "P1", 3)
    server, address = listen("speech")
    carry_on(page, address, "P1")
    await_question(page, "Trial 2 of")
    page.evaluate("window.away = true")
    server.kill()
    server.wait()
    tap(page.get_by_role("button", name="Yes"))
    server, _ = listen("speech", urlsplit(address).port, shutil.copytree(pristine, tmp_path / "other"))
    expect(page.get_by_role("alert")).to_contain_text("another folder")
    if reloads:
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("Your last answer is kept")
    server.kill()
    server.wait()
    listen("speech", urlsplit(address).port)
    if reloads:
        page.reload()
    heading = "Welcome back" if reloads else "The wait is over"
    see(page, heading)
    expect(page.locator("section:visible button")).to_be_enabled()
    assert page.evaluate("starts") == (0 if reloads else 1)
    go_on(page, heading)
    page.evaluate("window.away = false")
    respond(page, "Trial 3 of", "n")
    see(page, "Take a break")
    assert stored_answers(played)[["response", "plays"]][1:].to_numpy().tolist() == [["yes", 1], ["no", 1]]


def test_stray_taps_sign_nobody_out(page, listen, played):
    answered(played, "P1", 3)
    page.set_viewport_size({"width": 360, "height": 640})
    sign_in(page, listen("speech")[1], "P1")
    see(page, "Welcome back")
    leave = page.get_by_role("button", name="This is not my ID")
    box = leave.bounding_box()
    for _ in range(2):
        finger(page)(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tap(page.get_by_role("button", name="Stay"))
    go_on(page, "Welcome back", "Set a comfortable level")
    await_question(page, "Trial 2 of")
    expect(leave).to_be_hidden()


def test_the_slower_of_two_windows_is_stopped_and_told(page, listen, played):
    answered(played, "P1", 3)
    address, other = listen("speech")[1], page.context.new_page()
    for window in (page, other):
        carry_on(window, address, "P1")
    await_question(other, "Trial 2 of")
    respond(page, "Trial 2 of", "y")
    expect(page.locator("#count")).to_contain_text("Trial 3 of")
    other.keyboard.press("n")
    see(other, "in use in another window")
    assert stored_answers(played)[["response", "plays"]].iloc[1].tolist() == ["yes", 2]
    other.get_by_role("button", name="Carry on in this window").click()
    go_on(other, "Welcome back")
    await_question(other, "Trial 3 of")


def test_a_mistyped_id_can_be_left_and_a_finished_one_is_explained(page, listen, played):
    answered(played, "P1", 72)
    sign_in(page, listen("speech")[1], "P11")
    see(page, "What to do")
    tap(page.get_by_role("button", name="This is not my ID"))
    tap(page.get_by_role("button", name="Leave"))
    page.get_by_label("Listener ID").fill("P1")
    page.keyboard.press("Enter")
    see(page, "This ID has already finished")
    page.get_by_role("button", name="Enter another ID").click()
    expect(page.get_by_label("Listener ID")).to_be_visible()


@pytest.mark.parametrize(
    ("steps", "heading"), [(1, "Correct|Not quite"), (4, "Take a break"), (71, "Thank you")]
)
def test_a_double_press_skips_no_screen(page, listen, played, steps, heading):
    answered(played, "P1", steps)
    carry_on(page, listen("speech")[1], "P1")
    await_question(page, " of ")
    # The second press lands on the next screen's button in the instant that it appears.
    page.evaluate(
        """() => new MutationObserver(() => document.querySelector("section:not([hidden]) button").click())
            .observe(document.querySelector("main"), {subtree: true, attributeFilter: ["hidden"]})"""
    )
    page.keyboard.press("y")
    screen = page.locator("section:visible", has=page.get_by_role("heading", name=re.compile(heading)))
    expect(screen.get_by_role("button")).to_be_enabled()


def test_a_reload_keeps_a_held_answer_and_does_not_replay_a_heard_trial(page, listen, played):
    answered(played, "P1", 2)
    carry_on(page, listen("speech")[1], "P1")
    go_on(page, "The practice is over")
    await_question(page, "Trial 1 of")
    page.reload()
    go_on(page, "Welcome back", "The practice is over")
    await_question(page, "Trial 1 of")
    assert page.evaluate("starts") == 0
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('the network is down')); }")
    page.keyboard.press("y")
    expect(page.get_by_role("alert")).to_contain_text("Waiting for the server")
    page.goto("about:blank")
    page.go_back()
    see(page, "Welcome back")
    assert stored_answers(played)[["response", "plays"]].to_numpy().tolist() == [["yes", 1]]


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to suspend the server")
def test_stopped_sound_and_a_hung_server_are_reported_and_recovered_from(page, listen, played):
    answered(played, "P1", 3)
    server, address = listen("speech")
    page.add_init_script(
        """const resume = AudioContext.prototype.resume;
           AudioContext.prototype.resume = function () {
               return window.lost ? this.suspend() : resume.call(this);
           };"""
    )
    sign_in(page, address, "P1")
    go_on(page, "Welcome back")
    see(page, "Set a comfortable level")
    page.evaluate("window.lost = true")
    go_on(page, "Set a comfortable level")
    see(page, "The sound has stopped")
    page.evaluate("window.lost = false")
    go_on(page, "The sound has stopped")
    await_question(page, "Trial 2 of")
    server.send_signal(signal.SIGSTOP)
    page.keyboard.press("y")
    expect(page.get_by_role("alert")).to_contain_text("Waiting for the server")
    server.send_signal(signal.SIGCONT)
    expect(page.locator("#cue")).to_have_text("Listen")
    page.evaluate("audio.suspend()")
    see(page, "The sound has stopped")
    expect(page.get_by_role("alert")).to_be_empty()
    assert stored_answers(played)[["response", "plays"]].iloc[1].tolist() == ["yes", 2]


def test_keys_work_on_other_layouts(page, listen, played):
    answered(played, "P1", 3)
    carry_on(page, listen("speech")[1], "P1")
    presses = [
        ("н", "KeyY", "y"),  # Russian
        ("Process", "KeyN", "n"),  # an input method
        ("y", "KeyZ", "y"),  # German
        ("z", "KeyY", "z"),
        ("&", "Digit1", "1"),  # French
        ("é", "Digit2", "2"),
        (".", "KeyE", "."),  # Dvorak
        ("2", "Numpad2", "2"),
        ("N", "KeyN", "n"),
    ]
    read = "async ([key, code]) => (await import('./page/screen.js')).keyOf({key, code})"
    assert [page.evaluate(read, press) for press in presses] == [press[2] for press in presses]
    await_question(page, "Trial 2 of")
    page.dispatch_event("body", "keydown", {"key": "н", "code": "KeyY"})
    expect(page.locator("#count")).to_contain_text("Trial 3 of")
    assert stored_answers(played)["response"].iloc[-1] == "yes"


def test_a_users_sounds_play_whatever_their_rate_and_channels(page, listen, folder):
    sign_in(page, listen("own")[1], "P1")
    see(page, "What to do")
    expect(page.get_by_text("You will practise first")).to_be_hidden()
    go_on(page, "What to do", "Set a comfortable level")
    for number in range(1, 7):
        respond(page, f"Trial {number} of 6", "y")
        if number == 3:
            go_on(page, "Take a break")
    see(page, "Thank you")
    assert sorted(stored_answers(Played.load(folder / "Own"))["trial"]) == [f"Own-00{n}" for n in range(1, 7)]


def test_a_page_of_another_origin_can_neither_post_nor_read(browser, listen, folder):
    address = listen("speech")[1]
    store = AnswerStore(Played.load(folder / "speech"))
    token = store.enrol("P1").token
    other = browser.new_page(bypass_csp=True)
    other.goto(address.replace("127.0.0.1", "localhost"))
    outcomes = other.evaluate(
        """async (session) => {
            const body = JSON.stringify({step: 0, response: "yes", response_ms: 0, level_db: 0});
            const json = {"Content-Type": "application/json"};
            const post = {method: "POST", body};
            const tries = [{}, {...post, headers: json}, {...post, mode: "no-cors"}];
            const sent = tries.map((options) => fetch(session + (options.body ? "/answers" : ""), options));
            return (await Promise.allSettled(sent)).map((outcome) => outcome.status);
        }""",
        f"{address}sessions/{token}",
    )
    assert outcomes == ["rejected"] * 3
    assert store.session(token=token).step == 0

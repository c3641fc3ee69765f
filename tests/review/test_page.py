import shutil

import numpy as np
import pytest
from browsers import finger, tap
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def assert_plays(user, survey, rank):
    assert user.hz() == pytest.approx(survey.events["hz"][rank], abs=5), rank


def test_a_click_on_any_drawn_event_plays_that_event(survey, review):
    user = review(survey.write())
    clicked = set()
    for rank in user.click_every_drawn_event(user.page.mouse.click):
        assert_plays(user, survey, rank)
        clicked.add(rank)
    assert clicked == set(survey.events["rank"])
    expect(user.page.locator("#progress")).to_contain_text("76 heard")
    for rank in [*user.listed()[-2:]]:
        user.page.click(f"#events [data-rank='{rank}']")
        assert_plays(user, survey, rank)


def test_the_timeline_zooms_and_a_drag_plays_nothing(survey, review):
    user = review(survey.write())
    mouse, box = user.page.mouse, user.page.locator("#lanes [data-rank='1']").bounding_box()
    mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + 5)
    mouse.wheel(0, -600)
    user.page.wait_for_function("() => document.querySelectorAll('#lanes button').length < 20")
    mouse.down()
    mouse.move(x - 40, y, steps=4)
    mouse.up()
    ranks = [
        (rank, assert_plays(user, survey, rank))[0] for rank in user.click_every_drawn_event(mouse.click)
    ]
    assert 1 in ranks
    user.press("0")
    expect(user.page.locator("#lanes button")).to_have_count(76)


def test_on_a_phone(survey, review):
    user = review(survey.write(), **PHONE)
    ranks = [
        (rank, assert_plays(user, survey, rank))[0]
        for rank in user.click_every_drawn_event(finger(user.page))
    ]
    expect(user.page.locator("#timeline-note")).to_contain_text(f"{len(ranks)} of 76 events fit")
    for name in ("keep", "next", "reject", "similar", "keepGroup"):
        expect(user.page.locator(f"#player [data-do={name}]")).to_be_in_viewport(ratio=1)
    tap(user.page.locator("[data-do=keep]"))
    expect(user.page.locator("#progress")).to_contain_text("1 kept")
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_keys_step_and_stop_on_any_layout(survey, review):
    user = review(survey.write())
    for key, rank in [("ArrowRight", 1), ("n", 2), ("ArrowDown", 3), ("p", 2)]:
        user.press(key)
        assert_plays(user, survey, rank)
    user.press("Escape")
    assert user.page.evaluate("document.querySelector('audio').paused")
    for key, code, progress in [
        ("л", "KeyK", "1 kept · 0 rejected"),  # Russian
        ("r", "KeyO", "0 kept · 1 rejected"),  # Dvorak
        ("K", "KeyK", "1 kept · 0 rejected"),  # Caps Lock
    ]:
        user.page.dispatch_event("body", "keydown", {"key": key, "code": code})
        expect(user.page.locator("#progress")).to_contain_text(progress)
    user.press("f", "r", "Enter", "Control+x")  # typing marks nothing
    expect(user.page.locator("#progress")).to_contain_text("1 kept · 0 rejected")


def test_groups_overview_filters_and_likeness(survey, review):
    user, events = review(survey.write(total=110)), survey.events
    page = user.page
    expect(page.locator("#summary")).to_contain_text("The 76 strongest of 110 events in 6 groups")
    sizes = events["group"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    assert page.locator("article .link").all_inner_texts() == [f"Group {each}" for each in sizes.index]
    page.select_option("#order", "rarity")
    rarest = events.groupby("group")["rarity"].mean().sort_values(ascending=False).index
    assert page.locator("article .link").all_inner_texts() == [f"Group {each}" for each in rarest]
    page.click("article >> nth=1 >> .card >> nth=0")
    members = events[events["group"] == rarest[1]]["rank"].tolist()
    assert user.listed() == members
    assert_plays(user, survey, members[0])
    expect(page.locator("article >> nth=1")).to_contain_text(f"{len(members)} events")

    user.press("m")
    unlike = (events["hz"] - events["hz"][members[0]]).abs()
    assert unlike[user.listed()[:5]].tolist() == sorted(unlike)[:5]
    user.press("a")
    titles = page.eval_on_selector_all("#calendar .cell", "all => all.map(each => each.title)")
    assert titles == [
        "22 May 2019, 05:00–06:00: 10 events in 10 s",
        "22 May 2019, 06:00–07:00: 9 events in 10 s",
        "22 May 2019, 21:00–22:00: 19 events in 20 s",
        "24 May 2019, 06:00–07:00: 19 events in 20 s",
        "24 May 2019, 07:00–08:00: 0 events in 20 s",
    ]
    assert page.locator("#calendar .cell").all_inner_texts() == ["60", "54", "57", "57", ""]
    page.select_option("#site", "south")
    assert page.locator("#calendar .cell:visible").all_inner_texts() == ["57"]
    user.press("Escape", "a")
    page.click("#calendar .cell >> nth=1")
    page.select_option("#sort", "time")
    assert (
        user.listed()
        == events.query("file == 'north/a.wav' and start_s >= 10").sort_values("start_s")["rank"].tolist()
    )
    user.press("a")
    page.fill("#search", "SOUTH")
    page.fill("#low", "2,2")
    assert set(user.listed()) == set(events.query("file == 'south/a.wav' and high_hz >= 2200")["rank"])
    page.fill("#search", "")
    page.fill("#low", "")
    page.select_option("#status", "heard")
    assert user.listed() == members[:1]


def test_a_spectrogram_is_brightest_within_the_event(survey, review):
    user = review(survey.write())
    heights = []
    for rank in survey.events.loc[1:6].sort_values("hz")["rank"]:
        canvas = user.page.locator(f"#events [data-rank='{rank}'] canvas")
        canvas.scroll_into_view_if_needed()
        read = "it => it.getContext('2d').getImageData(0, 0, it.width, it.height).data"
        user.page.wait_for_function(f"it => ({read})(it)[3]", arg=canvas.element_handle())
        width, pixels = canvas.evaluate(f"it => [it.width, [...({read})(it)]]")
        green = np.reshape(pixels, (-1, width, 4))[4:, :, 1]
        heights.append(green[:, width // 2].argmax())
        assert green[:, width // 2].max() > 200
    assert heights == sorted(heights, reverse=True) != heights[:1] * 6


def test_it_says_when_there_is_nothing_to_hear(survey, review, tmp_path):
    user = review(survey.write("none.html", survey.events[:0]))
    user.press("k", "n")
    expect(user.page.locator("#events-note")).to_contain_text("Nothing stood out")
    user = review(tmp_path / shutil.copy(survey.write(), tmp_path))
    user.press("n")
    expect(user.page.locator("#message")).to_contain_text("Keep the folder “clips” beside the page")
    expect(user.page.locator("#progress")).to_contain_text("0 heard")

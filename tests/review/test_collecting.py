"""Collecting all of one kind, on the page of a real survey."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from field import mixed, record, sweep
from playwright.sync_api import expect
from sounds import save

import earmark

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
SONG = {0: (3000, 5000), 0.3: (5000, 3000)}


@pytest.fixture
def whistles(tmp_path):
    """Songs of three notes, each a little higher than the last song's, and a bark."""
    pitches = 2000 * 1.04 ** np.arange(10)
    notes = [
        (3 * song + 0.3 * note, sweep(hz, hz, 0.15), 20)
        for song, hz in enumerate(pitches, 1)
        for note in range(3)
    ]
    save(
        tmp_path / "card/20190522_050000.wav",
        mixed([*notes, (34, sweep(450, 400, 0.3, harmonics=6), 20)], 37),
    )
    return earmark.survey(tmp_path / "card", tmp_path / "out").sort_values("start_s")


def guesses(user):
    cards = "all => all.map(each => [+each.dataset.rank, each.querySelector('.guess').textContent])"
    return dict(user.page.eval_on_selector_all("#events .card:not(.beyond)", cards))


def test_a_collection_follows_the_answers_and_a_rerun_suggests_the_same(whistles, review, tmp_path):
    user, page = (user := review(tmp_path / "out/index.html")), user.page
    song_of = whistles.set_index("rank")["start_s"].round() // 3
    leaders = song_of.reset_index().groupby("start_s")["rank"].min()
    assert sorted(user.listed()) == sorted(leaders)
    page.click(f"#events [data-rank='{leaders[5]}']")
    samples, rate = user.sound()
    assert len(samples) / rate == pytest.approx(1.75, abs=0.05)

    user.press("m", "y")
    expect(page.locator("#message")).to_contain_text("First give this kind a name")
    page.keyboard.insert_text("wren")
    user.press("Enter", "y")
    first = set(song_of[list(guesses(user))])
    assert {4, 5, 6} <= first <= set(range(2, 9))
    for song, key in [(max(first), "y"), (4, "w")]:
        page.click(f"#events [data-rank='{leaders[song]}']")
        user.press(key)
    shown = guesses(user)
    assert min(song_of[list(shown)]) == 5
    assert max(song_of[list(shown)]) > max(first)

    table = pd.read_csv(user.download(tmp_path, "[data-do=table]"), keep_default_na=False)
    assert len(table) == 3 * len(shown)
    assert (table["tag"].eq("wren").sum(), set(table["tag"] + table["suggested"])) == (6, {"wren"})
    raven = pd.read_csv(user.download(tmp_path, "[data-do=selections]"), sep="\t")
    assert raven["Annotation"].tolist() == np.where(table["tag"] == "", "wren?", "wren").tolist()
    rerun = earmark.survey(tmp_path / "card", tmp_path / "again", marks=user.download(tmp_path))
    suggested = rerun.query("suggested != ''").sort_values("start_s")[["start_s", "confidence"]]
    guessed = table.query("tag == ''")[["start_s", "confidence"]].astype(float)
    np.testing.assert_allclose(suggested, guessed, atol=0.05)
    assert rerun["tag"].value_counts()[["wren", "not wren"]].tolist() == [6, 3]

    page.click("[data-do=confirmAll]")
    expect(page.locator("#names button")).to_contain_text(f"wren {len(table)} tagged")
    user.press("z")
    assert guesses(user) == shown


@pytest.mark.parametrize("button", ["article >> text=Collect", "[data-do=similar]"])
def test_a_name_typed_on_starting_a_collection_marks_nothing(whistles, review, tmp_path, button):
    page = review(tmp_path / "out/index.html").page
    page.click("#events .card")
    page.click(button)
    page.keyboard.type("rook\n")
    expect(page.locator("#kind")).to_have_value("rook")
    expect(page.locator("#collection-note")).to_contain_text("0 confirmed, 0 marked otherwise")


@pytest.mark.parametrize("ending", [".wav", ".flac"])
def test_a_song_without_a_clip_plays_from_its_own_recording_only(browser, review, tmp_path, ending):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot choose a folder in Firefox")
    for seed, folder in enumerate(["card", "other"]):
        wav = record(tmp_path / "a.wav", ["bark", "boom"], seed)
        (tmp_path / folder).mkdir()
        soundfile.write(tmp_path / folder / f"a{ending}", *soundfile.read(wav))
    events = earmark.survey(tmp_path / "card", tmp_path / "out", playable=0)
    user = review(tmp_path / "out/index.html")
    for folder, count in [("other", 0), ("card", 1)]:
        expect(user.page.locator("#unheard")).to_be_visible()
        user.page.set_input_files("#folder", tmp_path / folder)
        expect(user.page.locator("#message")).to_contain_text(f"{count} of 1 recording can now be heard")
    user.page.click(f"#events [data-rank='{events.query('start_s > 5')['rank'].item()}']")
    assert user.hz() == pytest.approx(160, abs=5)


def test_further_notes_of_the_same_songs_are_listed_last(review, tmp_path):
    notes = [(3 * song + at, sweep(*hz, 0.15), 20) for song in range(1, 7) for at, hz in SONG.items()]
    save(tmp_path / "card/a.wav", mixed([*notes, (25, sweep(450, 400, 0.3, harmonics=6), 20)], 28))
    events = earmark.survey(tmp_path / "card", tmp_path / "out").sort_values("start_s")
    first, second = sorted(events["group"][:2])
    tiles = review(tmp_path / "out/index.html").page.locator("article")
    assert tiles.locator(".link").all_inner_texts() == [
        f"Group {each}" for each in (first, events["group"].iloc[-1], second)
    ]
    expect(tiles.last).to_contain_text(f"in the songs of Group {first}")

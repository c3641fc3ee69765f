import json
import zipfile

import pandas as pd
import pytest
from browsers import tap
from field import record
from playwright.sync_api import expect

import earmark
from earmark import read_labels
from earmark._support.resources import PROJECT
from earmark.labels.marks import marks_of, merge_marks, read_marks

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
TAG = '=1+1;"é", </script><img src=x onerror=alert(1)>'


def said(path, events):
    """What a marks file says of events, by rank."""
    found = marks_of(events, read_marks(path))
    return {rank: tuple(row) for rank, row in found.iterrows() if any(row)}


def shown(user):
    cards = "all => all.map(each => [+each.dataset.rank, each.querySelector('.badge').textContent])"
    return {
        rank: verdict for rank, verdict in user.page.eval_on_selector_all("#events .card", cards) if verdict
    }


def test_marks_survive_a_reload_and_names_and_tags_stay_text(survey, review, tmp_path):
    user = review(survey.write(notes=[TAG] * 3))
    user.press("n", "k")
    user.tag(TAG)
    user.press("n", "r", "n", "k", "u", "n", "r", "z")
    user.reload()
    assert shown(user) == {1: "kept", 2: "rejected"}
    expect(user.page.locator("#names b")).to_have_text(TAG)
    path = user.download(tmp_path)
    assert said(path, survey.events) == {1: ("kept", TAG), 2: ("rejected", "")}
    assert "\"'=1+1;" in path.read_text("utf-8")

    hostile = survey.events[survey.events["file"].str.contains("<img")].iloc[0]
    other = review(survey.write("rerun.html", marks=read_marks(path)))
    assert shown(other) == {1: "kept", 2: "rejected"}
    other.page.click(f"#lanes [data-rank='{hostile['rank']}']")
    expect(other.page.locator("#source")).to_contain_text(hostile["file"].removeprefix("north/"))
    expect(other.page.locator("h1")).to_contain_text("<img src=x onerror=alert(1)> & {{ 1 }} <!--<script>")
    assert user.page.locator("img").count() == other.page.locator("img").count() == 0


def test_a_group_is_marked_whole_but_for_what_was_set_apart(survey, review, tmp_path):
    user = review(survey.write())
    members = survey.events.query("group == 1")["rank"]
    user.press("g", "k", "Shift+R")
    assert shown(user) == dict.fromkeys(members, "rejected") | {1: "kept"}
    user.press("Shift+R")
    user.page.dblclick("[data-do=rejectGroup]")
    assert shown(user) == dict.fromkeys(members, "rejected") | {1: "kept"}
    user.press("z")
    assert shown(user) == {1: "kept"}
    user.tag("wren", "Shift+T")
    user.press("Shift+K")
    assert said(user.download(tmp_path), survey.events) == dict.fromkeys(members, ("kept", "wren"))


def test_no_rerun_and_no_second_tab_loses_a_mark(survey, review, tmp_path):
    first = review(survey.write())
    second = review(survey.write(), beside=first)
    first.press("n", "k", "n", "r")
    expect(second.page.locator("#progress")).to_contain_text("1 kept · 1 rejected")
    second.press("n", "n", "n", "k")
    expect(first.page.locator("#progress")).to_contain_text("2 kept · 1 rejected")

    moved = survey.events.drop(2).assign(end_s=survey.events["end_s"] + 0.05)
    elsewhere = read_marks(first.download(tmp_path)).query("verdict == 'kept'")[:1].assign(file="gone.wav")
    rerun = review(survey.write("rerun.html", moved, marks=merge_marks(elsewhere)), beside=first)
    assert shown(rerun) == {1: "kept", 2: "kept"}
    rerun.press("r")
    path = rerun.download(tmp_path)
    assert said(path, moved) == {1: ("rejected", ""), 3: ("kept", "")}
    assert said(path, survey.events)[2] == ("rejected", "")
    assert read_marks(path).query("verdict == 'kept'")["file"].tolist()[-1] == "gone.wav"


def test_label_files_hold_what_was_kept(survey, review, tmp_path):
    user, kept = review(survey.write()), survey.events.loc[1:9]
    user.tag(TAG)
    user.press(*["k", "n"] * 9, "r")
    user.page.click("[data-do=files]")
    for kind, ending in [("audacity", "_labels.txt"), ("raven", ".selections.txt")]:
        with zipfile.ZipFile(user.download(tmp_path, f"[data-do={kind}]")) as archive:
            assert len(archive.namelist()) == kept["file"].nunique() > 2
            archive.extractall(tmp_path)
        for file, events in kept.groupby("file"):
            labels = read_labels(tmp_path / file.replace(".wav", ending))
            assert labels["end_s"].tolist() == pytest.approx(sorted(events["end_s"]))
    raven = pd.read_csv(tmp_path / "south/a.selections.txt", sep="\t")
    assert set(raven["Begin Path"]) == {str(survey.folder / "south/a.wav")}
    assert raven["File Offset (s)"].equals(raven["Begin Time (s)"])


def test_marks_load_in_another_browser_as_a_spreadsheet_saved_them(survey, review, tmp_path):
    user = review(survey.write())
    user.tag(TAG)
    user.press("k", "n", "r")
    marks = read_marks(user.download(tmp_path)).assign(file=lambda table: "D:/card/" + table["file"])
    marks.to_csv(tmp_path / "saved.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    other = review(survey.write())
    other.page.set_input_files("#upload", tmp_path / "other.csv")
    expect(other.page.locator("#message")).to_contain_text("Nothing was loaded from other.csv")
    other.page.set_input_files("#upload", tmp_path / "saved.csv")
    expect(other.page.locator("#progress")).to_contain_text("1 kept · 1 rejected")
    other.reload()
    assert said(other.download(tmp_path), survey.events) == {1: ("kept", TAG), 2: ("rejected", "")}


def test_a_full_browser_says_so_and_the_marks_still_download(survey, review, tmp_path):
    user = review(survey.write())
    user.page.evaluate("""() => {
        for (let size = 1 << 23; size; size >>= 1)
            try { localStorage.setItem(size, "x".repeat(size)) } catch {}
    }""")
    user.press("k")
    expect(user.page.locator("#unsaved")).to_be_visible()
    assert said(user.download(tmp_path), survey.events) == {1: ("kept", "")}


def test_a_whole_group_is_what_passes_the_filters_and_a_double_click_marks_no_second_one(survey, review):
    user = review(survey.write())
    user.page.check("#advance")
    user.press("g")
    members = survey.events.query("group == 1")
    middle = members["hz"].median()
    user.page.fill("#low", str(middle / 1000))
    user.page.dblclick("[data-do=rejectGroup]")
    expect(user.page.locator("#progress")).to_contain_text(
        f" {(members['high_hz'] >= middle).sum()} rejected"
    )


def test_a_phone_can_remove_a_verdict(survey, review, tmp_path):
    user = review(survey.write(), viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    tap(user.page.locator("#events [data-rank='1']"))
    user.tag("wren")
    for button, expected in [("keep", {1: "kept"}), ("reject", {1: "rejected"}), ("keep", {1: "kept"})]:
        tap(user.page.locator(f"[data-do={button}]"))
        assert shown(user) == expected
    user.page.click("[data-do=keep]")
    assert (shown(user), user.page.inner_text("#name")) == ({}, "#1 wren")
    tap(user.page.locator("[data-do=reject]"))
    tap(user.page.locator("[data-do=clear]"))
    assert (shown(user), user.page.inner_text("#name")) == ({}, "#1 Group 1")


def test_a_mark_on_a_longer_event_of_another_page_erases_none(survey, review, tmp_path):
    events = survey.events
    first, second = events.query("file == 'north/a.wav' and start_s < 1.5").sort_values("start_s")["rank"]
    user = review(survey.write())
    for rank, key in [(first, "k"), (second, "r")]:
        user.page.click(f"#lanes [data-rank='{rank}']")
        user.press(key)
    joined = events.loc[[first]].assign(end_s=1.5)
    other = review(survey.write("detect.html", joined), beside=user)
    other.tag("song")
    other.press("k")
    user.reload()
    assert said(user.download(tmp_path), events) == {first: ("kept", ""), second: ("rejected", "")}
    expect(user.page.locator("#progress")).to_contain_text("1 kept · 1 rejected")


def test_marks_follow_a_sound_and_not_its_name(survey, review, tmp_path):
    user = review(survey.write())
    user.press("k")
    path = user.download(tmp_path)
    renamed = {"file": lambda table: "new " + table["file"], "start": ""}
    page = survey.write("renamed.html", survey.events.assign(**renamed), survey.recordings.assign(**renamed))
    assert shown(review(page, beside=user)) == {1: "kept"}
    others = survey.recordings.assign(sound_id=lambda table: table["sound_id"].str[::-1], former_id="v1-0")
    other = review(survey.write("other.html", recordings=others, marks=read_marks(path)), beside=user)
    other.page.set_input_files("#upload", path)
    expect(other.page.locator("#message")).to_contain_text("Loaded 0 marks")
    assert shown(other) == {}
    assert read_marks(other.download(tmp_path / "again")).equals(read_marks(path))


def test_corrections_and_a_users_own_columns_pass_through_the_page(survey, review, tmp_path):
    user = review(survey.write())
    user.press("k")
    table = pd.read_csv(user.download(tmp_path), dtype=str)
    user.tag("later")
    table.assign(verdict="rejected", Notes="faint; é", gain="-3.5").to_csv(
        tmp_path / "typed.csv", index=False
    )
    with (tmp_path / "typed.csv").open("a") as file:
        file.write("Total,1,2\n")
    user.page.set_input_files("#upload", tmp_path / "typed.csv")
    expect(user.page.locator("#message")).to_have_text("Loaded 1 mark.")
    user.reload()
    marks = read_marks(user.download(tmp_path))
    assert marks[["verdict", "Notes", "gain"]].to_numpy().tolist() == [["rejected", "faint; é", "-3.5"]]
    rerun = review(survey.write("rerun.html", marks=marks.assign(Notes="loud")), beside=user)
    rerun.press("k")
    assert read_marks(rerun.download(tmp_path))[["verdict", "Notes"]].to_numpy().tolist() == [
        ["kept", "loud"]
    ]


def test_times_are_shown_in_one_zone_and_saved_in_their_own(survey, review, tmp_path):
    starts = ["2019-05-22T05:00+02:00", "2019-05-22T03:10+00:00", "2019-05-22T06:20+02:00", "", ""]
    user = review(survey.write(recordings=survey.recordings.assign(start=starts)))
    expect(user.page.locator("#summary")).to_contain_text("in UTC+02:00. The time of 2 recordings is unknown")
    titles = user.page.eval_on_selector_all("#calendar .cell", "all => all.map(each => each.title)")
    assert titles == [
        "22 May 2019, 05:00–06:00: 38 events in 40 s",
        "22 May 2019, 06:00–07:00: 19 events in 20 s",
    ]
    rank = survey.events.query("file == 'south/a.wav' and start_s == 5")["rank"].item()
    user.page.click(f"#lanes [data-rank='{rank}']")
    user.press("k")
    assert read_marks(user.download(tmp_path))["time"].tolist() == ["2019-05-22T03:10:05.000+00:00"]


def test_what_release_0_2_stored_in_the_browser_opens_whole(review, tmp_path):
    record(tmp_path / "card/20190522_050000.wav", ["rising", "bark", "falling"])
    earmark.survey(tmp_path / "card", tmp_path / "out")
    user = review(tmp_path / "out/index.html")
    with zipfile.ZipFile(PROJECT / "tests/survey/survey_format_1.zip") as old:
        user.page.evaluate(
            "stored => Object.assign(localStorage, stored)", json.loads(old.read("storage.json"))
        )
    user.reload()
    expect(user.page.locator("#progress")).to_contain_text("1 kept · 1 rejected")
    marks = read_marks(user.download(tmp_path))[["start_s", "verdict", "tag"]]
    assert marks.to_numpy().tolist() == [[3.01, "rejected", ""], [6.01, "kept", "dog"]]

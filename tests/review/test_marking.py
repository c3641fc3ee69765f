import zipfile

import pytest
from playwright.sync_api import expect

from earmark import read_labels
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
    expect(user.page.locator("#groups .card b").first).to_have_text(TAG)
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
    user.press("Shift+ArrowRight", "k", "Shift+R")
    assert shown(user) == dict.fromkeys(members, "rejected") | {1: "kept"}
    user.press("Shift+R")
    assert shown(user) == dict.fromkeys(members, "rejected")
    user.press("z", "z")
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
    assert shown(rerun) == {1: "kept", 3: "kept"}
    rerun.press("r")
    path = rerun.download(tmp_path)
    assert said(path, moved) == {1: ("rejected", ""), 3: ("kept", "")}
    assert said(path, survey.events)[2] == ("rejected", "")
    assert read_marks(path).query("verdict == 'kept'")["file"].tolist() == [moved["file"][3], "gone.wav"]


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

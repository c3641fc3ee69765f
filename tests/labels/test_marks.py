import pandas as pd
import pytest

from earmark.errors import EarmarkError
from earmark.labels.marks import marks_of, marks_text, merge_marks, read_marks, standing_marks, with_sound_ids

# Format version 1, as the page downloads it. Every later release must read this.
VERSION_1 = """\ufefffile,start_s,end_s,low_hz,high_hz,time,verdict,tag,heard,changed,marks_version
card/é.wav,1.25,1.5,2000,3000,2019-05-22T06:00:01.250,kept,"'=wren; ""juv""\",yes,1790000000,1
card/é.wav,1200.125,1201,100,200,,rejected,,no,1790000005,1
card/b.wav,3,4,500,600,,,,yes,0,1
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "marks.csv").write_text(text, encoding)
        return read_marks(tmp_path / "marks.csv").reset_index(drop=True)

    return read


def test_version_1_is_read_whole_and_written_back(read, tmp_path):
    marks = read(VERSION_1)
    first = ["card/é.wav", 1.25, 1.5, 2000, 3000, "2019-05-22T06:00:01.250", "kept", '=wren; "juv"', True]
    assert marks.iloc[0].tolist() == [*first, 1790000000, ""]
    assert marks["verdict"].tolist() == ["kept", "rejected", ""]
    (tmp_path / "again.csv").write_text(marks_text(marks), "utf-8")
    assert "'=wren" in (tmp_path / "again.csv").read_text("utf-8")
    assert read_marks(tmp_path / "again.csv").reset_index(drop=True).equals(marks)


def test_a_spreadsheet_may_save_them_in_its_own_way(read, tmp_path):
    clean = read(VERSION_1)
    table = clean.assign(verdict=clean["verdict"].str.title()).rename(columns=str.upper)
    table = table[table.columns[::-1]].assign(TAG=table["TAG"].str.replace("=", "'="))
    text = "My marks\n\n" + table.to_csv(sep=";", decimal=",", index=False) + ";;;\n"
    for encoding in ("cp1252", "utf-16"):
        assert read(text, encoding).equals(clean)
    table.to_excel(tmp_path / "marks.xlsx", index=False)
    assert read_marks(tmp_path / "marks.xlsx").reset_index(drop=True).equals(clean)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0,1\n", "0,3\n", "format version 3; upgrade"),
        ("rejected", "maybe", "row 3: this mark has a verdict other than"),
        ("3,4,", "3,2,", "row 4: this mark needs an end"),
        ("3,4,", ",4,", "row 4: this mark needs a start"),
        ("card/b.wav", "", "row 4: this mark names no file"),
        ("verdict", "opinion", "no column named verdict"),
    ],
)
def test_faults_are_named(read, old, new, message):
    with pytest.raises(EarmarkError, match=message):
        read(VERSION_1.replace(old, new))


def test_the_last_change_wins_and_nothing_is_dropped(read):
    old = read(VERSION_1)
    cleared = old[:1].assign(verdict="", heard=False, changed=1790000009)
    edited = old[1:2].assign(verdict="kept")
    for tables in ([old, cleared, edited], [cleared, old, old[:0], edited]):
        merged = merge_marks(*tables)
        assert merged["verdict"].tolist() == ["", "", "kept"]
        assert merged["heard"].tolist() == [True, True, False]
    assert merge_marks().empty


@pytest.mark.parametrize(
    "total", ["Total,1204.375,1206.5,,,,2,,,,", ",1204.375,1206.5,,,Sum:,,,,,", "TOTAL,,,,,,,,,,"]
)
def test_a_row_of_totals_is_no_mark_but_a_tag_may_have_its_name(read, total):
    assert read(f"{VERSION_1}{total}\n").equals(read(VERSION_1))
    assert read(VERSION_1.replace("rejected,,", "rejected,total,"))["tag"][1] == "total"


def test_a_path_alone_follows_a_moved_folder_but_never_goes_to_a_namesake(read):
    ids = {"/disk/card/É.WAV": "e", "/disk/north/b.wav": "n"}
    placed = with_sound_ids(read(VERSION_1), ids)
    assert placed["file"].tolist() == ["/disk/card/É.WAV", "/disk/card/É.WAV", "card/b.wav"]
    assert placed["sound_id"].tolist() == ["e", "e", ""]
    deep = read(VERSION_1.replace("card/", "north/Data/"))
    assert set(with_sound_ids(deep, {"south/Data/b.wav": "s"})["sound_id"]) == {""}


def test_a_later_verdict_over_the_same_sound_stands_alone(read):
    old = read(VERSION_1)[:1]
    later = old.assign(start_s=1.2, changed=1790000001)
    for other, verdicts in [
        (later.assign(verdict="rejected"), ["rejected"]),
        (later.assign(verdict="rejected", low_hz=40_000, high_hz=50_000), ["kept", "rejected"]),
        (later.assign(verdict="rejected", end_s=2), ["kept", "rejected"]),
        (later.assign(verdict=""), ["kept"]),
        (later.assign(verdict="", tag=""), []),
    ]:
        assert standing_marks(pd.concat([old, other]))["verdict"].tolist() == verdicts


def test_events_find_their_marks_after_a_rerun(read):
    rows = [
        ("card/é.wav", 1.25, 1.5, 1.3, 2000, 3000),  # the same
        ("card/é.wav", 1.2, 1.4, 1.3, 2000, 3000),  # a neighbour, whose mark this is not
        ("card/é.wav", 1200, 1200.9, 1200.5, 150, 300),  # moved a little
        ("card/é.wav", 1200, 1200.8, 1200.5, 40_000, 50_000),  # a bat at the same moment
        ("card/é.wav", 1190, 1200.7, 1191, 100, 200),  # peaks elsewhere
        ("card/c.wav", 1.25, 1.5, 1.3, 2000, 3000),
    ]
    events = pd.DataFrame(rows, list("abcdef"), ["file", "start_s", "end_s", "peak_s", "low_hz", "high_hz"])
    found = marks_of(events, read(VERSION_1))
    assert found["verdict"].to_dict() == dict.fromkeys("bdef", "") | {"a": "kept", "c": "rejected"}
    assert (marks_of(events, merge_marks()) == "").all(axis=None)
    assert marks_of(events[:0], read(VERSION_1)).empty

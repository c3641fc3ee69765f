import os

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark._support.tables import csv_text, read_table, write_csv
from earmark.errors import EarmarkError

CLEAN = "name,start_s\nMüller,1\n007,2\nNA,3\n"
EXPECTED = {"name": ["Müller", "007", "NA"], "start_s": ["1", "2", "3"]}


def read(tmp_path, content, *args, **options):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, ["name", "start_s"], *args, **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n,,,\r\n"),
        CLEAN.replace("name,start_s", '"NAME","Start (s)"'),
        CLEAN.replace("007", "name,start_s\n007"),
        "sep=;\nPilot, second day\n\n" + CLEAN.replace(",", ";"),
        *(CLEAN.encode(encoding) for encoding in ["utf-8-sig", "utf-16", "cp1252"]),
    ],
)
def test_saved_forms_read_alike(tmp_path, content):
    assert read(tmp_path, content).to_dict("list") == EXPECTED


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    assert list(read(tmp_path, "Title\n\nname,start_s\na,1\n\nb\n").index) == ["row 4", "row 6"]


def test_aliases_yield_to_the_name_and_absent_optional_columns_are_left_out(tmp_path):
    table = read(
        tmp_path, "who,name,onset\nx,a,1\n", ["end_s"], aliases={"name": ["who"], "start_s": ["onset"]}
    )
    assert table.to_dict("list") == {"name": ["a"], "start_s": ["1"]}


def test_every_sheet_with_the_header_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"note": ["read me"]}).to_excel(book, sheet_name="Notes")
        pd.DataFrame({"Name": ["007"], "start_s": [1]}).to_excel(book, sheet_name="A", startrow=2)
        pd.DataFrame({"start_s": [2.5], "name": [True]}).to_excel(book, sheet_name="B")
    assert read_table(tmp_path / "book.xlsx", ["name", "start_s"]).to_dict("index") == {
        "sheet 'A', row 4": {"name": "007", "start_s": "1"},
        "sheet 'B', row 2": {"name": "True", "start_s": "2.5"},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named name, start_s"),
        ("name;begin\na;1\n", "no column named start_s;"),
        ("name,Name,start_s\n", "2 columns are named name"),
        ("name,start_s\na,1,5\n", "row 2: the cells do not line up"),
        ('name,start_s\n"a,1\nb,2\n', "row 2: a quotation mark is left open"),
        ('name,start_s,note\na,1,"oh\nb,2,\n', "row 2: a quotation mark is left open"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
        (bytes(range(256)) * 3 + b"\0", "not a table"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, content, message):
    with pytest.raises(EarmarkError, match=message):
        read(tmp_path, content)


def test_formulas_are_guarded_and_numbers_are_not():
    assert csv_text(pd.DataFrame({"name": ["=1+1", "a"], "x": [-1, 2]})) == "name,x\n'=1+1,-1\na,2\n"


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.text("='+-@,;\"aé名", min_size=1), min_size=1))
def test_written_text_reads_back(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(pd.DataFrame({"name": names, "start_s": 1}), path)
    assert list(read_table(path, ["name", "start_s"])["name"]) == names


def test_other_columns_keep_their_headers(tmp_path):
    table = read(tmp_path, ",Level (dB),NAME,x,x,start_s\n0,60,a,1,2,3\n", others=True)
    assert table.iloc[0].to_dict() == {"name": "a", "start_s": "3", "Level (dB)": "60", "x": "1", "x.1": "2"}


@pytest.mark.parametrize("text", ["\u22121.5", "a\u2013b", "\u00b5", "\u9ce5"])
def test_utf8_is_never_taken_for_windows_text(tmp_path, text):
    assert read(tmp_path, f"name\tstart_s\n{text}\t1\n")["name"].tolist() == [text]


def test_a_pipe_is_refused_rather_than_read_as_empty(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(EarmarkError, match="not a pipe"):
        read_table(tmp_path / "pipe", ["name"])


@pytest.mark.parametrize(
    ("last", "rows"), [("Total,,", 2), ("Total,x,6", 2), ("Mean,x,3", 2), ("c,Sum:,", 2), ("total,z,5", 3)]
)
def test_a_row_of_totals_is_left_out_of_any_table(tmp_path, last, rows):
    (tmp_path / "a.csv").write_text(f"name,kind,level\na,x,2\nb,y,4\n{last}\n")
    assert len(read_table(tmp_path / "a.csv", ["name", "level"])) == rows

"""Tables as people and spreadsheets save them, and CSV that is safe to open in one."""

from earmark._support.tables.reading import NoHeaderError, header_key, read_table
from earmark._support.tables.sources import read_sheets, read_text
from earmark._support.tables.writing import csv_lines, csv_text, write_csv

__all__ = [
    "NoHeaderError",
    "csv_lines",
    "csv_text",
    "header_key",
    "read_sheets",
    "read_table",
    "read_text",
    "write_csv",
]

"""Text split into rows of cells, despite stray quotation marks, comments and unnamed first columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from earmark._support.tables.writing import unguarded

# These mark a row whose quotation mark is not closed, and the end. No text that is read has NUL.
OPEN, _END = "\0open", "\0end"
# Between tabs, a quoted cell holds tabs or line breaks but not both. Other quotation marks are just text.
_TABBED_QUOTE = re.compile(
    r'(?<![^\t\n]) *(?:(?:"(?:[^"\t]|"")*"|"(?!\t)(?:[^"\n]|"")*") *(?![^\t\n])|("[^\t\n]*))'
)

Row = tuple[int, list[str]]  # its number and its cells
Rows = list[Row]


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    if separator == "\t" and '"' in text:
        text = _TABBED_QUOTE.sub(
            lambda cell: '"' + cell[1].replace('"', '""') + '"' if cell[1] else cell[0], text
        )
    if separator == " ":
        text = "\n".join(line.strip() for line in text.split("\n"))
    try:
        for cells in csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True):
            if cells and cells[-1].endswith(_END):  # which an open quotation mark takes in
                yield [] if cells == [_END] else [OPEN]
            else:
                yield [OPEN] if _swallows_rows(cells, separator) else cells
    except csv.Error:  # a cell of over 128 KB
        yield [OPEN]


def filled_rows(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    """The rows that hold anything, numbered from 1, with their cells stripped."""
    cleaned = ([unguarded(cell.strip().strip("\ufeff\u200b")) for cell in row] for row in rows)
    return ((number, cells) for number, cells in enumerate(cleaned, 1) if any(cells))


def aligned_rows(rows: Rows, separator: str) -> Rows:
    """The header and the rows of data below it, or none if spaces do not split them alike."""
    (number, header), *body = rows
    # A header is repeated where files were joined end to end.
    body = [(place, cells) for place, cells in body if cells != header and not _is_comment(cells)]
    widths = {len(cells) for _, cells in body}
    if separator == " " and header[0] == "#" and widths <= {len(header) - 1}:  # as NumPy writes it
        header = header[1:]
    elif separator not in ("", ",") and widths == {len(header) + 1} and _has_row_names(body):
        header = ["", *header]
    if separator == " " and widths - {len(header)}:
        return []
    return [(number, header), *body]


def _is_comment(cells: list[str]) -> bool:
    return cells[0][:2] in ("#", "# ") and not any(cell[:1].isdigit() for cell in cells[1:] if cell)


def _has_row_names(body: Rows) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    return all(cells[0] == str(number) and cells[-1] for number, (_, cells) in enumerate(body, 1))


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether two stray quotation marks, such as ditto marks, have made one cell of whole rows."""
    for at, cell in enumerate(cells):
        if "\n" in cell:
            first, *whole, last = (line.count(separator) for line in cell.split("\n"))
            after = len(cells) - 1 - at
            lined_up = (first, last) == (after, at) and {*whole} <= {0, at + after}
            if lined_up and separator in cell and re.search(r"\d", cell):
                return True
    return False

"""The text or the sheets of a file, however it was saved."""

import io
import math
import warnings
from pathlib import Path

from earmark._support.tables.rows import Rows, filled_rows
from earmark.errors import EarmarkError

MAX_BYTES = 200_000_000
# Left to guess among all code pages, the detector misreads the odd accented name in a short file.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_text(path: str | Path) -> str:
    """Return a text file's content, whether it was saved as UTF-8, UTF-16 or Windows text."""
    return _decoded(path, _content(Path(path)))


def read_sheets(path: str | Path) -> list[tuple[str, Rows]] | None:
    """Return the name and the numbered, filled rows of each sheet, or None if the file is no workbook."""
    content = _content(Path(path))
    return _sheets(Path(path), content) if content.startswith(b"PK\x03\x04") else None


def _content(path: Path) -> bytes:
    try:
        if path.is_fifo():
            raise EarmarkError(f"{path}: a table is read more than once, so it must be a file and not a pipe")
        if path.stat().st_size > MAX_BYTES:
            raise EarmarkError(f"{path}: a table may be at most {MAX_BYTES // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        raise EarmarkError(f"{path}: {error.strerror}") from None


def _decoded(path: str | Path, content: bytes) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    # Valid UTF-8 is never chance, however odd the detector finds a lone minus sign or dash.
    text = min(
        readings, key=lambda each: b"\0" in content or "utf_8" not in each.could_be_from_charset, default=None
    )
    if text is None or "\0" in str(text):
        raise EarmarkError(f"{path}: not a table that Earmark reads; save it as CSV (UTF-8) or xlsx")
    return str(text)


def _sheets(path: Path, content: bytes) -> list[tuple[str, Rows]]:
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            sheets = pd.read_excel(
                io.BytesIO(content), None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
    except Exception:  # a damaged workbook fails in the zip, XML or spreadsheet layer, each in its own way
        raise EarmarkError(f"{path}: not a readable xlsx workbook; save it as xlsx or CSV") from None
    return [(name, list(filled_rows(sheet.fillna("").to_numpy()))) for name, sheet in sheets.items()]

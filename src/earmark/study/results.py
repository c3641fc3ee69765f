"""Reading back the tables that the study writes."""

from pathlib import Path
from typing import Any

import pandas as pd


def read_result(path: str | Path, **options: Any) -> pd.DataFrame:
    """Undo `write_csv`. Only an empty cell is missing: a user's factor may have a level called "None"."""
    table = pd.read_csv(path, keep_default_na=False, na_values=[""], low_memory=False, **options)
    # Searching every cell is slow, and text repeats the same few values.
    texts = table.select_dtypes(exclude=["number", "bool"])
    guarded = any(str(value).startswith("'") for name in texts for value in texts[name].unique())
    return table.replace(r"^'('*[=+\-@\t\r])", r"\1", regex=True) if guarded else table


def without_moments(scores: pd.DataFrame) -> pd.DataFrame:
    """The rows of a table of scores that are of whole trials, and not of the moments of a trace."""
    return scores[scores["moment"].isna()] if "moment" in scores else scores

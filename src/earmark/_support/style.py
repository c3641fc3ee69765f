"""The one look of every figure. Colour-blind readers can tell these colours, Okabe and Ito's, apart."""

import io
import warnings
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
RED, SKY, GREY, BLACK = "#D55E00", "#56B4E9", "#808080", "#000000"
WIDTH_IN = 7.2

_RC: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY, BLACK]),
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "image.cmap": "magma",
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",  # text stays text, to be edited
    "svg.hashsalt": "earmark",  # or else its ids are random
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def style() -> AbstractContextManager[None]:
    """Draw and save inside this context."""
    return mpl.rc_context(_RC)


def new_figure(height_in: float, rows: int = 1, columns: int = 1, **subplots: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(WIDTH_IN, height_in))
    return figure, figure.subplots(rows, columns, **subplots)


def save_figure(figure: Figure, *paths: str | Path) -> None:
    """Laying a figure out takes longer than drawing it, so all the files get the first one's layout."""
    for path in map(Path, paths):
        # Drawn in memory, because the PDF writer buries a full disk under errors of its own.
        drawing, kind = io.BytesIO(), path.suffix[1:].lower()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|.*does not support .* natively")  # in a title
            # Without a date, the same data gives the same file.
            figure.savefig(drawing, format=kind, metadata=_UNDATED.get(kind))
        path.write_bytes(drawing.getbuffer())
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)

"""BirdNET's results. They are laid out as Raven's, Audacity's, Kaleidoscope's or a plain table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from earmark.labels.formats._format import Format

if TYPE_CHECKING:
    import pandas as pd

    from earmark.labels.label_file import LabelFile


def no_event(file: LabelFile) -> pd.Series | bool:
    """A recording without detections gets one dummy row, so that Raven still opens it."""
    names = file.column("Common Name", "Species Code", "Scientific Name", "Species")
    return names is not None and names.str.casefold() == "nocall"


FORMAT = Format(
    "BirdNET",
    no_event=no_event,
    results_name=r"\.birdnet(\.\w+)*",
    combined_names=(
        "birdnet_selectiontable",
        "birdnet_combinedtable",
        "birdnet_rtable",
        "birdnet_kaleidoscope",
    ),
)

"""One offline page that shows a recording and plays its events."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import soundfile
import soxr
from matplotlib.figure import Figure

from earmark.detection.clips import Cutter
from earmark.detection.events import Event
from earmark.detection.formats import clock, ranks
from earmark.detection.overview import Picture
from earmark.detection.plot import drawn

MOST_EVENTS = 500
MOST_PLAYED_S = 6.0
MARGIN_S = 0.5
RATE = 32_000
_TEMPLATE = Path(__file__).with_name("page.html.j2")


def page(picture: Picture, blocks: Iterable[np.ndarray], rate: int) -> str:
    """Return the page. `blocks` is the recording once more, from which the events' sounds are cut."""
    found = picture.found
    shown = [pair for pair in zip(found.events, ranks(found.events), strict=True) if pair[1] <= MOST_EVENTS]
    cutter = Cutter(blocks, rate, 2 * MARGIN_S)
    image = io.BytesIO()
    with drawn(picture, title=False) as figure:
        figure.savefig(image, format="webp", dpi=150)
        events = [
            {"rank": rank, "event": event, "box": _box(figure, event), "sound": _sound(cutter, event, rate)}
            for event, rank in shown
        ]
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    return template.render(picture=picture, found=found, events=events, image=_base64(image), clock=clock)


def _box(figure: Figure, event: Event) -> dict[str, float]:
    """Where an event lies on the image, in per cent."""
    rows: Any = list(zip(figure.axes[::2], figure.axes[1::2], strict=True))
    upper, lower = next((row for row in rows if event.peak_s < row[0].get_xlim()[1]), rows[-1])
    top, bottom = upper.get_position(), lower.get_position()
    left, right = np.interp([event.start_s, event.end_s], upper.get_xlim(), [top.x0, top.x1])
    box = {"left": (left + right) / 2, "width": right - left, "top": 1 - top.y1, "height": top.y1 - bottom.y0}
    return {side: round(100 * float(share), 3) for side, share in box.items()}


def _sound(cutter: Cutter, event: Event, rate: int) -> str:
    start_s = max(event.start_s, min(event.peak_s - MOST_PLAYED_S / 2, event.end_s - MOST_PLAYED_S))
    end_s = min(event.end_s, start_s + MOST_PLAYED_S)
    samples = np.concatenate(list(cutter.pieces(start_s - MARGIN_S, end_s + MARGIN_S)))
    samples = samples - samples.mean(axis=0)
    # Mixing could cancel channels, so of more than two it keeps those whose peaks stand out most.
    kept = np.sort(np.argsort(np.abs(samples).max(axis=0) / (samples.std(axis=0) + 1e-20))[-2:])
    samples = soxr.resample(samples[:, kept], rate, RATE)
    fade = np.minimum(np.arange(len(samples)) / (0.01 * RATE), 1)
    samples *= (fade * fade[::-1])[:, None] * 0.5 / (np.abs(samples).max() or 1)
    encoded = io.BytesIO()
    soundfile.write(encoded, samples, RATE, format="MP3", compression_level=0.7)
    return _base64(encoded)


def _base64(content: io.BytesIO) -> str:
    return base64.b64encode(content.getvalue()).decode()

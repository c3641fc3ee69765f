"""One recording's page, which needs no other file."""

import base64
import io
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from earmark.audio.clock import start_time, time_text
from earmark.audio.decode import AudioReader
from earmark.audio.identity import sound_id
from earmark.events.criteria import EventCriteria
from earmark.events.description import UNRELATED, described
from earmark.events.overview import Picture, contrast
from earmark.events.picker import curve_events, event_table
from earmark.review.clips import data_url, encoded
from earmark.review.likeness import call_points
from earmark.review.page import write_page
from earmark.review.recognition import former_id
from earmark.review.sound import in_playing_order, sounds_in

MOST_EVENTS = 500
MOST_CURVE_POINTS = 1 << 17


def write_single(
    path: Path, picture: Picture, audio: AudioReader, criteria: EventCriteria, source: str
) -> None:
    """Write the page of the strongest events by `criteria`. `audio` is the file `source` once more."""
    found = picture.found
    events = event_table(found.events).assign(speed=picture.overview.speed)
    shown = in_playing_order(events.nlargest(MOST_EVENTS, "score"))
    clips: dict[str, Any] = {}
    descriptors = []
    for event, sound in zip(shown.itertuples(), sounds_in(audio, audio.rate, shown), strict=True):
        from_s, to_s = ((at - sound.start_s) / sound.speed for at in (event.from_s, event.to_s))
        descriptors.append(described(sound.samples, sound.rate, from_s, to_s))
        clips[f"clip-{len(clips)}"] = encoded(sound, small=True)
    calls = np.arange(len(shown))
    shown = shown.assign(recording=0, song=calls, call=calls, clip=list(clips))
    recording = {
        "file": found.file,
        "path": os.path.abspath(found.file),  # noqa: PTH100 (links keep their own names)
        "duration_s": found.duration_s,
        "start": time_text(start_time(source)),
        "sound_id": sound_id(source),
        "former_id": former_id(source),
        "site": "",
        "check": "",
    }
    every = curve_events(picture.curve, replace(criteria, top=None), picture.step_s, picture.threshold)
    write_page(
        path,
        pd.DataFrame([recording]),
        shown.sort_values("score", ascending=False, kind="stable"),
        title=found.file,
        model=picture.model,
        points=call_points(np.array(descriptors), calls, UNRELATED),
        total=len(every),
        backdrop=_backdrop(picture),
        clips=clips,
    )


def _backdrop(picture: Picture) -> dict[str, Any]:
    overview = picture.overview
    levels = overview.levels_db()
    low, high = contrast(levels)
    image = io.BytesIO()
    Image.fromarray(_as_bytes((levels.T[::-1] - low) / (high - low))).save(image, "JPEG", quality=80)
    stride = -(-len(picture.curve) // MOST_CURVE_POINTS)
    curve = np.maximum.reduceat(picture.curve, np.arange(0, len(picture.curve), stride))
    top = max(float(curve.max()), picture.threshold) or 1
    return {
        "image": data_url("image/jpeg", image),
        "columnStep": overview.step_s,
        "topHz": overview.top_hz,
        "kneeHz": overview.knee_hz,
        "curve": base64.b64encode(_as_bytes(curve / top).tobytes()).decode(),
        "curveStep": picture.step_s * stride,
        "curveTop": top,
        "threshold": picture.threshold,
    }


def _as_bytes(shares: np.ndarray) -> np.ndarray:
    return np.rint(255 * np.clip(shares, 0, 1)).astype(np.uint8)

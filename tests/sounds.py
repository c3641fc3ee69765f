"""Sounds with known events, and ways to save them."""

from fractions import Fraction

import av
import numpy as np
import soundfile

RATE = 16_000
BEEP_S = 0.3


def scene(onsets=(3.0, 6.0), seconds=9.0, rate=RATE, seed=0):
    """Steady noise with a loud beep, each of another pitch, at each onset."""
    samples = np.random.default_rng(seed).normal(0, 0.01, round(seconds * rate))
    time = np.arange(round(BEEP_S * rate)) / rate
    for index, onset in enumerate(onsets):
        beep = np.sin(2 * np.pi * (2000, 700, 1300, 3000)[index % 4] * time)
        samples[round(onset * rate) :][: len(time)] += (
            0.3 * beep * np.minimum(1, 100 * np.minimum(time, time[::-1]))
        )
    return samples


def save(path, samples=None, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, scene() if samples is None else samples, rate, **options)
    return path


def encode(path, samples, rate, codec, *, video_lead_s=None, lose=(), **options):
    """Save mono samples through FFmpeg, with a picture that starts `video_lead_s` earlier, if given.

    The packets that begin within the spans in `lose`, in seconds, are left out.
    """
    with av.open(str(path), "w", options=options) as container:
        sound = container.add_stream(codec, rate=rate, layout="mono")
        if video_lead_s is not None:
            picture = container.add_stream("mpeg4", rate=5, width=16, height=16)
            for index in range(round(5 * (video_lead_s + len(samples) / rate))):
                image = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
                image.pts = index
                container.mux(picture.encode(image))
            container.mux(picture.encode(None))
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), format="flt", layout="mono")
        frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
        frame.pts = round((video_lead_s or 0) * rate)
        for packet in [*sound.encode(frame), *sound.encode(None)]:
            if not any(start <= packet.pts * packet.time_base < end for start, end in lose):
                container.mux(packet)
    return path


def assert_on_beeps(peaks, onsets=(3.0, 6.0)):
    assert len(peaks) == len(onsets), list(peaks)
    assert np.all(np.abs(np.asarray(peaks, float) - onsets - BEEP_S / 2) <= BEEP_S / 2 + 0.11), list(peaks)

"""Scenes in which calls, words and notes come again and again, among knocks, rustles and wind."""

import numpy as np
import soxr

from earmark.models.adaptive.spectra import RATE
from earmark.study.experiments.composer import amplitude
from earmark.study.experiments.tokens import ramped
from earmark.study.training.intrusions import clearest_db
from earmark.study.training.material import Draw
from earmark.study.training.scene import Scene
from earmark.study.training.shaping import (
    add,
    band,
    colour,
    filtered,
    gains,
    noise,
    reverberated,
    samples,
    sped,
    spread,
    unit,
    wander,
)
from earmark.study.training.textures import (
    ambience,
    buffeted,
    crackle,
    engine,
    hiss,
    hum,
    rotor,
    surf,
    ticking,
)
from earmark.study.training.tokens import beep, burst, call, click, excerpt, impact, song

_ONSET_S = 0.25  # a voice has to be found within this much of its start


def calling(draw: Draw, length: int) -> Scene:
    """Every voice is an event here, however familiar, and nothing else is."""
    rng = draw.rng
    odds = {hiss: 30.0, ambience: 10, surf: 14, engine: 10, hum: 4, rotor: 8, crackle: 14, ticking: 8}
    bed = unit(draw.weighted(odds)(draw, length))
    if draw.chance(0.5):
        bed = unit(bed + amplitude(rng.uniform(-20, 0)) * unit(draw.weighted(odds)(draw, length)))
    if draw.chance(0.25):
        bed = buffeted(draw, bed)
    scene = Scene(bed.copy(), [], [])
    for _ in range(draw.one_of([0, 1, 2, 3])):
        sound = unit(draw.weighted({click: 2.0, _knock: 3, burst: 1, _rustle: 3})(draw))
        for onset_s, heard, _ in _repeats(draw, [sound], bed, rng.uniform(5, 35), spread(rng, 0.5, 6)):
            add(scene.sound, heard, samples(onset_s))
    for _ in range(draw.one_of([0, 1, 1, 1, 2])):
        level_db = draw.one_of([rng.uniform(5, 16), rng.uniform(10, 45)])
        for onset_s, heard, lasts_s in _repeats(draw, _voice(draw), bed, level_db, spread(rng, 0.7, 4)):
            add(scene.sound, heard, samples(onset_s))
            scene.events.append((onset_s, onset_s + min(lasts_s, _ONSET_S)))
            scene.doubtful.append((onset_s, onset_s + (lasts_s + len(heard) / RATE) / 2))
    if draw.chance(0.25):
        rate = draw.one_of([8000, 16_000, 16_000, 22_050])
        return scene._replace(sound=soxr.resample(soxr.resample(scene.sound, RATE, rate), rate, RATE))
    return scene


def _voice(draw: Draw) -> list[np.ndarray]:
    """Return the sounds of one talker, animal or instrument."""
    kind = draw.weighted({"speech": 22.0, "study": 12, "recorded": 22, "made": 44})
    if kind in ("speech", "study"):
        family = draw.family("speech") if kind == "speech" else draw.family("birds", "birds", "sustained")
        ratio = 2 ** draw.rng.normal(-0.2, 0.35)
        return [sped(excerpt(draw, draw.one_of(family)), ratio) for _ in range(3)]
    if kind == "recorded":
        return [excerpt(draw, draw.recording("event", voice=1))]
    return [draw.weighted({call: 5.0, song: 2, lambda draw: beep(draw, 250, 10_000): 2})(draw)]


def _repeats(
    draw: Draw, sounds: list[np.ndarray], bed: np.ndarray, level_db: float, pause_s: float
) -> list[tuple[float, np.ndarray, float]]:
    """Return each presentation's onset, sound and dry duration. The level is that of the clearest band."""
    rng, presentations = draw.rng, []
    heard = [reverberated(rng, each) for each in sounds] if draw.chance(0.5) else sounds
    scales = [amplitude(level_db - clearest_db(each, bed[: 2 * RATE])) for each in heard]
    onset_s = rng.uniform(0, min(2 * pause_s, 4))
    while onset_s < len(bed) / RATE - 0.4:
        which = rng.integers(len(sounds))
        gain = scales[which] * amplitude(rng.normal(0, 0.1 * level_db))
        presentations.append((onset_s, gain * heard[which], len(sounds[which]) / RATE))
        onset_s += len(sounds[which]) / RATE + rng.uniform(0.05, 2) * pause_s
    return presentations


def _knock(draw: Draw) -> np.ndarray:
    return ramped(impact(draw, high_hz=draw.one_of([150, 1000]))[: samples(0.12)], RATE, 0, 0.1)


def _rustle(draw: Draw) -> np.ndarray:
    """Paper, leaves, a breath or a hand on the microphone."""
    rng, length = draw.rng, samples(spread(draw.rng, 0.2, 1.5))
    response = colour(rng, -2, 3) + band(spread(rng, 60, 9000), spread(rng, 1.5, 8))
    flutter = gains(rng.uniform(2, 10) * wander(rng, length, spread(rng, 0.005, 0.1)))
    sound = filtered(noise(rng, length, colour(rng, 0, 0)) * flutter, response)
    return ramped(sound, RATE, spread(rng, 0.005, 0.1), 0.1)

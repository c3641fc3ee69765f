"""Scenes whose events are known."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soxr

from earmark.models.adaptive.spectra import RATE, Analyser
from earmark.scenes.composer import amplitude
from earmark.scenes.stimuli import Stimuli
from earmark.scenes.tokens import ramped
from earmark.training.material import Draw
from earmark.training.shaping import (
    add,
    band,
    colour,
    contour,
    filtered,
    noise,
    reverberated,
    samples,
    sped,
    spread,
    unit,
)
from earmark.training.textures import hiss, hum, steady, texture
from earmark.training.tokens import beep, token

Span = tuple[float, float]


class Scene(NamedTuple):
    sound: np.ndarray
    events: list[Span]
    doubtful: list[Span]  # neither event nor background: a ringing tail, or the first beats of a rhythm


def random_scene(draw: Draw) -> Scene:
    odds = {
        _intrusions: 64.0,
        _beside_steady: 11,
        _rhythm: 13,
        _interruption: 9,
        _change: 5,
        _monotony: 3,
        _in_silence: 2,
        _after_silence: 1,
    }
    kind = draw.weighted(odds)
    seconds = draw.one_of({_rhythm: [5, 8, 16], _monotony: [20], _in_silence: [10]}.get(kind, [5, 5, 5, 10]))
    return _as_recorded(draw, kind(draw, samples(seconds)))


def trial_scenes(stimuli: Stimuli) -> Iterator[Scene]:
    """Yield the clips of one of the study's experiments."""
    trials = stimuli.table.set_index("trial")
    for name, clip, sound in stimuli.sounds():
        trial = trials.loc[name]
        events = [(trial["onset_s"], trial["offset_s"])] if trial["event_clip"] == clip else []
        yield Scene(soxr.resample(sound.astype(np.float32), stimuli.rate, RATE), events, [])


def _intrusions(draw: Draw, length: int) -> Scene:
    background = texture(draw, length)
    if draw.chance(0.2):
        background = unit(reverberated(draw.rng, background)[:length])
    if draw.chance(0.12):
        narrow_rate = draw.one_of([8000, 16_000, 22_050])
        background = soxr.resample(soxr.resample(background, RATE, narrow_rate), narrow_rate, RATE)
    return _with_events(draw, background)


def _beside_steady(draw: Draw, length: int) -> Scene:
    return _with_events(draw, steady(draw, length))


def _in_silence(draw: Draw, length: int) -> Scene:
    background = hiss(draw, length)
    scene = _with_events(draw, background, again=0.7)
    return scene._replace(sound=scene.sound - background * draw.one_of([1, 1 - spread(draw.rng, 1e-4, 0.03)]))


def _monotony(draw: Draw, length: int) -> Scene:
    """A whine, rumble or narrow noise. In few bands, chance and drift often look like events."""
    rng = draw.rng
    if draw.chance(0.4):
        return Scene(unit(hum(draw, length)) + amplitude(rng.uniform(-60, -5)) * hiss(draw, length), [], [])
    narrow = band(spread(rng, 30, 8000), spread(rng, 0.05, 2))
    return Scene(noise(rng, length, draw.one_of([narrow, colour(rng, rng.uniform(-15, -4), 0)])), [], [])


def _with_events(draw: Draw, background: np.ndarray, earliest_s: float = 0.55, again: float = 0.2) -> Scene:
    rng, scene = draw.rng, Scene(background.copy(), [], [])
    starts_s = np.arange(earliest_s, len(background) / RATE - 4, 4.8)
    for onset_s in starts_s + rng.uniform(0, 3.9, len(starts_s)):
        if draw.chance(0.15):
            continue
        dry = token(draw)
        sound = reverberated(rng, dry) if draw.chance(0.25) else dry
        under = background[max(samples(onset_s - 1), 0) : samples(onset_s + 0.5)]
        gain = _audible_gain(draw, sound[: len(dry)], under)
        # A sound heard once more is still an event: only further repeats make it background.
        again_s = onset_s + len(dry) / RATE + rng.uniform(0.5, 5)
        for start_s in [onset_s, again_s] if draw.chance(again) else [onset_s]:
            add(scene.sound, sound, samples(start_s), gain)
            scene.events.append((start_s, start_s + len(dry) / RATE))
            scene.doubtful.append((start_s, start_s + len(sound) / RATE))
    return scene


def _audible_gain(draw: Draw, event: np.ndarray, background: np.ndarray) -> float:
    """Set an event's level against the whole background, or against the band where it is clearest."""
    rng = draw.rng
    masker = _band_levels(background).mean(axis=0)
    masker += 0.01 * masker.mean()
    clearest_db = 10 * np.log10((_band_levels(np.pad(event, samples(0.15))) / masker).max())
    if draw.chance(0.2):
        return amplitude(rng.uniform(10, 30) - clearest_db)
    level_db = rng.uniform(5, 45) if draw.chance(0.08) else rng.uniform(-9, 4)
    equal_db = 20 * np.log10(background.std() / event.std()) + 5 * np.log10(max(0.3 * RATE / len(event), 1))
    return amplitude(max(level_db + equal_db, 5 - clearest_db))


def _band_levels(sound: np.ndarray) -> np.ndarray:
    spectra = Analyser().push(sound)
    assert spectra is not None
    return spectra.sharp.reshape(len(spectra.sharp), -1, 6).sum(axis=2)


def _rhythm(draw: Draw, length: int) -> Scene:
    """One sound repeated, perhaps with a deviant among the repeats."""
    rng = draw.rng
    every_s = spread(rng, length / RATE / 50, length / RATE / 5.3)
    one = draw.one_of([beep, token])(draw)[: samples(every_s * rng.uniform(0.3, 0.9))]
    standard = unit(ramped(one, RATE, 0.003, 0.01))
    onsets_s = np.arange(rng.uniform(0, max(every_s, draw.one_of([0, 3]))), length / RATE, every_s)
    onsets_s += draw.one_of([0, 0, 0.05]) * every_s * rng.uniform(0, 2, len(onsets_s))
    lasts_s = len(standard) / RATE
    bed = draw.weighted({hiss: 3.0, texture: 1})(draw, length)
    scene = Scene(amplitude(draw.one_of([rng.uniform(-25, 0), rng.uniform(-130, -20)])) * bed, [], [])
    scene.doubtful.append((onsets_s[0], max(onsets_s[0] + 0.7, onsets_s[1] + lasts_s)))
    possible = [onset for onset in onsets_s[3:] if onsets_s[0] + 1.2 < onset < length / RATE - 0.4]
    odd_s = draw.one_of(possible) if possible and draw.chance(0.75) else None
    unequal_db = draw.one_of([0, 0, 1])
    for onset_s in onsets_s:
        sound = _deviant(draw, standard) if onset_s == odd_s else standard
        add(scene.sound, sound, samples(onset_s), amplitude(rng.normal(0, unequal_db)))
        if onset_s == odd_s:
            scene.events.append((onset_s, onset_s + len(sound) / RATE))
    if onsets_s[0] > 0.8:
        scene.events.extend((onset_s, onset_s + lasts_s) for onset_s in onsets_s[: 1 + (every_s > 0.7)])
        scene.doubtful.extend((onset_s, onset_s + lasts_s) for onset_s in onsets_s[:3])
    return scene


def _deviant(draw: Draw, standard: np.ndarray) -> np.ndarray:
    rng, kind = draw.rng, draw.weighted({"pitch": 3.0, "level": 1, "timbre": 1})
    if kind == "level":
        return standard * amplitude(rng.uniform(5, 15))
    if kind == "pitch":
        return sped(standard, 2 ** (draw.one_of([-1, 1]) * spread(rng, 1.5, 12) / 12))
    return unit(ramped(token(draw)[: len(standard)], RATE, 0.003, 0.01))


def _interruption(draw: Draw, length: int) -> Scene:
    """The background itself breaks off, jumps in level or changes colour, for a moment."""
    rng, even = draw.rng, draw.chance(0.7)
    sound = steady(draw, length) if even else texture(draw, length)
    kind = draw.weighted({"gap": 2.0, "surge": 1, "colour": 1})
    if kind == "gap":
        other, lasts_s = (
            sound * amplitude(-spread(rng, 6 if even else 25, 70)),
            spread(rng, 0.05 if even else 0.25, 1.2),
        )
    elif kind == "surge":
        other, lasts_s = sound * amplitude(spread(rng, 4 if even else 10, 20)), spread(rng, 0.15, 0.8)
    else:
        tilt_db = draw.one_of([-1, 1]) * spread(rng, 2 if even else 5, 12)
        other, lasts_s = unit(filtered(sound, colour(rng, tilt_db, 3))), spread(rng, 0.15, 0.8)
    onset_s, edge_s = rng.uniform(1.2, length / RATE - 1), spread(rng, 0.002, 0.02)
    inside = contour(
        onset_s + np.array([0, edge_s, lasts_s, lasts_s + edge_s]), np.array([0, 1, 1, 0]), length
    )
    spans = ([(onset_s, onset_s + min(lasts_s, most_s))] for most_s in (0.4, 0.8))
    return Scene(sound * (1 - inside) + other * inside, *spans)


def _change(draw: Draw, length: int) -> Scene:
    """The background changes level, gives way to another or is joined by it, for good."""
    rng, kind = draw.rng, draw.one_of([steady, steady, texture])
    onset_s = rng.uniform(1.2, length / RATE - 2)
    spans = [(onset_s, onset_s + 0.3)], [(onset_s, onset_s + 0.6)]
    sound, after = kind(draw, length), kind(draw, length - samples(onset_s))
    if kind is steady and draw.chance(0.3):
        change_db = draw.one_of([-1, 1]) * spread(rng, 6, 30)
        sound[samples(onset_s) :] *= amplitude(change_db)
        return Scene(sound, *spans)
    replaces = draw.chance(0.6)
    if replaces:
        sound[samples(onset_s) :] = 0
    gain_db = draw.one_of([-1, 1]) * rng.uniform(3, 25) if replaces else rng.uniform(3, 30)
    add(sound, ramped(after, RATE, 0.01, 0), samples(onset_s), amplitude(gain_db))
    return Scene(sound, *spans)


def _after_silence(draw: Draw, length: int) -> Scene:
    silence_s = draw.rng.uniform(0.8, 3)
    rest = _with_events(draw, draw.one_of([steady, texture])(draw, length + RATE), earliest_s=1.3)
    events, doubtful = ([(start + silence_s, end + silence_s) for start, end in spans] for spans in rest[1:])
    sound = np.pad(rest.sound, (samples(silence_s), 0))
    return Scene(sound, [(silence_s, silence_s + 0.3), *events], [(silence_s, silence_s + 0.6), *doubtful])


def _as_recorded(draw: Draw, scene: Scene) -> Scene:
    """Vary how the file begins and ends."""
    rng, sound = draw.rng, scene.sound
    if draw.chance(0.15):
        sound = ramped(sound, RATE, spread(rng, 0.01, 0.5), 0)
    if draw.chance(0.08):
        sound[: samples(rng.uniform(0, 0.15))] = 0
    fade = samples(spread(rng, 0.3, 2))
    if draw.chance(0.06) and all(samples(end) < len(sound) - fade for _, end in scene.events):
        sound[-fade:] *= np.linspace(1, 0, fade) ** rng.uniform(1, 2)
    return scene._replace(sound=sound)

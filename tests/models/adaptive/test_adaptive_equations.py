"""The model rebuilt, slowly and plainly, from the equations and numbers of docs/adaptive.md."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml

import earmark
from earmark.models.adaptive.model import AdaptiveModel
from earmark.models.adaptive.spectrum import Spectrum
from earmark.models.weights import Weights
from earmark.study.validation.probes import RATE, coloured, mixed, note

ROOT = Path(__file__).parents[3]
EDGES = np.geomspace(290, 15_750, 129) - 250
HZ = (EDGES[1:] + EDGES[:-1]) / 2
BEFORE = 8  # frames before the start


def h(corner):
    return 1 / (1 + (corner / HZ) ** 2)


def s(x, half):
    return x / (x + half)


def unit(x):
    return x / np.linalg.norm(x)


def contrast(a):
    y = 40 * np.log10(1 + a / (10 ** (-36 / 40) * np.sqrt((a**2).mean(axis=1, keepdims=True))))
    region = np.arange(128) // 16
    around = np.exp(-0.5 * ((region[:, None] - region) / 1.5) ** 2)
    return y - y @ (around / around.sum(axis=0)), 40 / 3 * np.log10(a**3 @ h(700))[:, None]


def first_ceiling(opening, window):
    means = np.array([opening[t : t + window].mean() for t in range(257 - window)])
    start = np.argmax([opening[t : t + 50 + window].sum() for t in range(207 - window)])
    rest = np.r_[means[: max(start - window // 2, 0)], means[start + 51 + window // 2 :]]
    return rest.mean() + min(1.4 * (rest.max() - rest.mean()), 12)


def excess(v, count, window, lag, memory, weights):
    c = np.array([first_ceiling(band, window) for band in v[BEFORE:].T])
    means, found, ceilings = [c] * lag, [], []
    for t in range(BEFORE, BEFORE + count):
        p = means[-lag]
        c = np.maximum(p, c + (p - c) * 0.01 / memory)
        means.append(v[t - window // 6 :][:window].mean(axis=0))
        o = weights * np.maximum(means[-1] - c, 0)
        size = np.linalg.norm(o)
        found.append(max(min(size, 2 * o @ (weights * (v[t] - c)) / size), 0) if size else 0)
        ceilings.append(c[0])
    return np.array(found), np.array(ceilings)


def onsets(a, count):
    """Yield each sound's frame, strength and description, but for the interval."""
    b = np.maximum(np.roll(a, 3, axis=0), np.roll(a, 5, axis=0)) * (1 + 2 / np.sqrt(np.diff(EDGES) + 10))
    size, power = (a**2).sum(axis=1), (a**4).sum(axis=1)
    flux = np.sqrt((np.maximum(a - b, 0) ** 2).sum(axis=1) / np.maximum(size, np.roll(size, -2) / 10))
    k, blur = 0.06, np.exp(-0.5 * ((np.arange(3.5, 128, 8)[:, None] - np.arange(128)) / 8) ** 2)
    for peak in BEFORE + 3 + np.arange(count):
        k += 0.02 * (min(flux[peak], 0.06, 2 * k + 0.003) - k)
        limit = 0.08 + 3 * k
        if flux[peak] > limit and flux[peak - 3 : peak + 4].argmax() == 3:
            again = (flux > np.maximum(np.roll(flux, 1), max(limit, 0.6 * flux[peak])))[peak + 4 : peak + 14]
            own = a[peak + 2 : peak + 4 + np.r_[again, True].argmax()] ** 4
            left = np.maximum(own.mean(axis=0) ** 0.25 - (a[peak - 5] + a[peak - 7]) / 4, 0)
            left, energy = np.maximum(left - left.mean() - left.max() / 10, 0), own.sum(axis=1)
            centre = np.average(np.arange(len(own)) + 0.5, weights=energy) / len(own)
            parts = (
                unit(left) / 0.25,
                unit(blur @ left) / 0.3,
                10 * np.log10(energy.mean()) / 5,
                centre / 0.25,
            )
            if power[peak + 3] > 0.02 * power[peak - 3]:
                yield peak - 3 - BEFORE, min((flux[peak] - limit) / 0.03, 1), np.hstack(parts)


def memory(sounds, count):
    S, D, U, H = np.zeros((4, count + 100))
    times, heard, C, usual = np.zeros(0), np.zeros((0, 147)), np.zeros(0), 2.5

    def weights(e):
        return e * (1 + 3 * C**2) / (1 + np.arange(len(C))[::-1] / 12) ** 2

    for n, (t, strength, description) in enumerate(sounds, 1):
        since = t - times[-1] if n > 1 else 100
        sound, e = np.r_[description, np.log(min(since, 25)) / 0.6], np.exp((times - t) / 24_000)
        d2, W = ((sound - heard) ** 2).sum(axis=1), weights(e)
        K, usual = (1 + d2) ** -2, 2.5 + (usual - 2.5) * np.exp(-since / 24_000)
        surprise, lasts = -np.log((0.02 + W @ K) / (1 + W.sum())), slice(t + 1, t + 11)
        S[t:], S[lasts], D[lasts], U[t:] = 0, surprise * strength**2, W @ d2 / (1 + W.sum()), usual
        H[t : t + 100] = e @ (1 + ((sound - heard)[:, :128] ** 2).sum(axis=1) * (0.25 / 0.27) ** 2) ** -4
        usual += (min(surprise, 2.5) - usual) / min(n + 2, 24)
        times, heard, C = np.r_[times, t], np.vstack([heard, sound]), np.r_[0, K * (1 + 0.5 * C)]
        wait = int(1.25 * since) + 2
        if since <= 17 and (n == len(sounds) or sounds[n][0] > t + wait):
            W, lasts = weights(np.r_[e, 1]), slice(t + wait + 1, t + wait + 11)
            K = heard[:, -1] > np.log(wait - 0.5) / 0.6
            S[t + wait], S[lasts], D[lasts] = 0, -np.log((0.02 + W @ K) / (1 + W.sum())), 0
    return S[:count], D[:count], U[:count], H[:count]


def rebuilt(a):
    """Return the salience of all but the last 0.2 s."""
    count, a = len(a) - 20, np.r_[np.tile(np.median(a[:256], axis=0), (BEFORE, 1)), a]
    x, L = contrast(a)
    X, _ = excess(x, count, 12, 35, 10, h(80))
    R, _ = excess(x + 0.25 * L, count, 8, 24, 0.3, h(300))
    (louder, top), (softer, bottom) = (excess(each, count, 12, 35, 10, 1) for each in (L, -L))
    softer = np.maximum(softer - (top + bottom), 0) * (np.arange(count) > 35)
    Q = [np.median(R[:239])]
    for each in R:
        Q.append(Q[-1] + (min(each, 3 * Q[-1] + 1) - Q[-1]) / 400)
    S, D, U, H = memory(list(onsets(a, count)), count)
    r, b = np.maximum(R - 4.8, 0), s(np.array(Q[1:]) ** 2, 7**2)
    novelty = (6.3 * s(r, 4.5) + np.hypot(0.72 * (1 - b) * X, (0.65 + 6 * b**2) * louder)) / (1 + 2 * H)
    deviance = (
        S * (4.2 + 15 * s(D, 25)) * np.maximum(np.sqrt(S / 2) / (1 + (U / 1.35) ** 12), 0.33 * s(r, 52))
    )
    most = np.max([novelty, 1.5 * np.minimum(softer, 30), deviance], axis=0)
    return 2.5 * s(r, 4.5) + s(np.arange(count) / 100 + 1, 0.7) * most


@pytest.mark.parametrize("seed", range(3))
def test_the_manuals_equations_give_the_models_curve(seed):
    """The scene has calls, a burst, a gap, and a fast row with odd and missing notes."""
    rng = np.random.default_rng(seed)
    noise = coloured(rng, 14)
    noise[5 * RATE : 6 * RATE] /= 30
    calls = [(at, rng.uniform(1, 9) * note(rng.uniform(300, 3000), 0.3, 3)) for at in (0.4, 1.7, 3.1)]
    row = [(7 + 0.14 * beat, 9 * note(rng.choice([900, 1300], p=[0.9, 0.1]), 0.06)) for beat in range(45)]
    sound = mixed(noise, *calls, (4, 5 * coloured(rng, 0.2, "white")), *row[:30], *row[31:])
    loudness = Spectrum(RATE).push(sound[:, None], np.empty((0, 128), np.float32)).astype(float)
    expected = rebuilt(loudness)
    assert expected.max() > 20
    model = AdaptiveModel(earmark.load_config().adaptive, Weights.shipped("adaptive").arrays)
    model.rate = RATE
    found = model.push(sound[:, None]).salience[: len(expected)]
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=0.01)


def test_the_manual_gives_each_setting_its_value():
    page = (ROOT / "docs/adaptive.md").read_text()
    settings = yaml.safe_load((ROOT / "config/defaults/adaptive.yaml").read_text())["adaptive"]
    for section in ("contrast", "opening", "onsets", "memory", "habituation", "novelty", "deviance"):
        for key, value in settings[section].items():
            assert re.search(rf"{key}`( \(?| \|.*\| ){value:g}\b", page), (section, key)

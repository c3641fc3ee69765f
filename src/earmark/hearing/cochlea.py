"""The auditory spectrogram of Chi, Ru & Shamma 2005, block by block."""

from functools import cache

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.hearing.settings import CochleaSettings

RATE = 16_000
FRAME_RATE = 1_000
FRAME = RATE // FRAME_RATE

# The kernel works on one flat array of rows, a channel in each lane. With every offset a constant, the
# compiler can tell that the rows do not overlap, and vectorises across channels.
_LANES = 144
_BURST = 4  # samples taken through the filters for each load of their coefficients
_B0, _B1, _B2, _A1, _A2, _C1, _C2 = (row * _LANES for row in range(7))
_S1, _S2, _T1, _T2, _MEMBRANE, _OUTPUT = (row * _LANES for row in range(7, 13))
_HAIR = 13 * _LANES  # then a row for each sample of a frame
_SIZE = _HAIR + (FRAME + 1) * _LANES


def centre_frequencies(settings: CochleaSettings) -> np.ndarray:
    return settings.lowest_hz * 2 ** (np.arange(settings.channels) / settings.channels_per_octave)


@cache
def filter_sections(settings: CochleaSettings) -> np.ndarray:
    """Return `(channels + 1, 2, 6)` second-order sections, with a gain of 1 at each centre frequency."""
    # A channel is the difference of two filters, which lie half a step below and above its frequency.
    steps = np.arange(settings.channels + 1) - 0.5
    centres = 2 * np.pi * settings.lowest_hz * 2 ** (steps / settings.channels_per_octave) / RATE

    def polynomial(ratio: float, quality: float) -> np.ndarray:
        # The matched z-transform keeps Q up to the highest channel, where the bilinear one would not.
        radius = np.exp(-ratio * centres / (2 * quality))
        angle = np.minimum(ratio * centres * np.sqrt(1 - 0.25 / quality**2), np.pi)
        return np.stack([np.ones_like(radius), -2 * radius * np.cos(angle), radius**2], axis=1)

    sections = np.zeros((len(centres), 2, 6))
    sections[:, 0, :3], sections[:, 1, 0] = polynomial(*settings.zero), 1
    sections[:, :, 3:] = np.stack([polynomial(*pole) for pole in settings.poles], axis=1)
    delays = np.exp(-1j * centres[:, None, None] * np.arange(3))
    response = (sections[..., :3] * delays).sum(-1) / (sections[..., 3:] * delays).sum(-1)
    sections[:, 0, :3] /= np.abs(response.prod(axis=1))[:, None]
    return sections


class Cochlea:
    """Filters, hair cells (high-pass, logistic, low-pass), lateral inhibition, rectification, integration."""

    def __init__(self, settings: CochleaSettings) -> None:
        self._settings = settings
        sections = filter_sections(settings)
        rows = np.vstack([sections[:, 0, [0, 1, 2, 4, 5]].T, sections[:, 1, 4:].T])
        self._work = np.zeros(_SIZE, np.float32)
        self._work.reshape(-1, _LANES)[: len(rows), : len(sections)] = rows
        self._input_state = np.zeros(3)
        self._pending = np.empty(0, np.float32)

    def push(self, block: np.ndarray) -> np.ndarray:
        """Take float32 samples at RATE; return `(frames, channels)`, each frame read at its last sample."""
        settings = self._settings
        samples = np.concatenate([self._pending, block])
        frames = np.empty((len(samples) // FRAME, settings.channels), np.float32)
        self._pending = samples[len(frames) * FRAME :]
        _hear(
            samples,
            self._work,
            self._input_state,
            settings.saturation or 0.0,
            np.exp(-1 / (settings.saturation_memory_s * FRAME_RATE)),
            np.float32(np.exp(-1000 / (settings.membrane_ms * RATE))),
            np.float32(np.exp(-1000 / (settings.integration_ms * RATE))),
            frames,
        )
        return frames


@kernel
def _hear(
    samples: np.ndarray,
    work: np.ndarray,
    input_state: np.ndarray,
    saturation: float,
    forgetting: float,
    membrane: np.float32,
    leak: np.float32,
    frames: np.ndarray,
) -> None:
    previous, energy, heard = input_state
    slope = np.empty(FRAME, np.float32)
    for frame in range(len(frames)):
        # The hair cell's high-pass is linear, so one difference before the filters serves all channels.
        power = 0.0
        for index in range(FRAME):
            sample = samples[frame * FRAME + index]
            slope[index] = sample - previous
            previous = sample
            power += slope[index] ** 2
        if power > 0:
            energy, heard = forgetting * energy + power, forgetting * heard + FRAME
        for start in range(0, FRAME, _BURST):
            burst = (slope[start], slope[start + 1], slope[start + 2], slope[start + 3])
            _filter(work, burst, work[_HAIR + start * _LANES :])
        if saturation > 0 and energy > 0:
            _saturate(work[_HAIR:], np.float32(saturation * np.sqrt(energy / heard)))
        _inhibit(work, membrane, leak)
        for channel in range(frames.shape[1]):
            frames[frame, channel] = work[_OUTPUT + channel]
        if power == 0:
            _flush(work)
    input_state[0], input_state[1], input_state[2] = previous, energy, heard


@inner
def _filter(work: np.ndarray, burst: tuple[float, ...], hair: np.ndarray) -> None:
    for lane in range(_LANES):
        s1, s2, t1, t2 = work[_S1 + lane], work[_S2 + lane], work[_T1 + lane], work[_T2 + lane]
        b0, b1, b2 = work[_B0 + lane], work[_B1 + lane], work[_B2 + lane]
        a1, a2, c1, c2 = work[_A1 + lane], work[_A2 + lane], work[_C1 + lane], work[_C2 + lane]
        for index in range(_BURST):
            x = burst[index]
            y = b0 * x + s1
            s1, s2 = b1 * x + s2 - a1 * y, b2 * x - a2 * y
            z = y + t1
            t1, t2 = t2 - c1 * z, -c2 * z
            hair[index * _LANES + lane] = z
        work[_S1 + lane], work[_S2 + lane], work[_T1 + lane], work[_T2 + lane] = s1, s2, t1, t2


@inner
def _flush(work: np.ndarray) -> None:
    """Zero what would turn denormal, which is slow. A filter's four values go together, or it rings on."""
    for lane in range(_LANES):
        if (
            max(abs(work[_S1 + lane]), abs(work[_S2 + lane]), abs(work[_T1 + lane]), abs(work[_T2 + lane]))
            < 1e-20
        ):
            work[_S1 + lane] = work[_S2 + lane] = work[_T1 + lane] = work[_T2 + lane] = 0
    for index in range(_MEMBRANE, _HAIR):
        work[index] = work[index] if abs(work[index]) > 1e-20 else 0


@inner
def _saturate(hair: np.ndarray, limit: np.float32) -> None:
    """The centred logistic, limit * tanh(x / limit), by a rational function within 2.5% of it."""
    three = np.float32(3)
    for index in range(FRAME * _LANES):
        x = min(max(hair[index] / limit, -three), three)
        hair[index] = limit * x * (np.float32(27) + x * x) / (np.float32(27) + np.float32(9) * x * x)


@inner
def _inhibit(work: np.ndarray, membrane: np.float32, leak: np.float32) -> None:
    # The membrane's low-pass is linear too, so it may follow the difference between neighbours.
    scale = np.float32(1) - leak
    for lane in range(_LANES):
        potential, output = work[_MEMBRANE + lane], work[_OUTPUT + lane]
        for index in range(FRAME):
            cell = _HAIR + index * _LANES + lane
            potential = membrane * potential + (work[cell] - work[cell + 1])
            output = leak * output + scale * max(potential, np.float32(0))
        work[_MEMBRANE + lane], work[_OUTPUT + lane] = potential, output

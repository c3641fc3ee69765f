"""Deviance detection (section 2.2.2): several Kalman filters a channel, and a spike when none fits.

While a value is held, one filter mostly stays the nearest to it. That is the channel's leader. The leaders
are copied into lanes, a column a channel, where all take their steps at once.
"""

import numpy as np

from earmark._support.kernel import inner, kernel
from earmark.hearing.settings import FEATURES
from earmark.models.paper.settings import KalmanSettings

# The fields of a filter: its state, the covariance of the state's error, and when it was last updated.
_VALUE, _SLOPE, _P11, _P12, _P22, _UPDATED = range(6)
# The rows of the lanes: the leader's fields but the last, and then these. The rival is the error under which
# the leader is sure to be the nearest. It and the leader's index are -1 where there is none.
_LEADER, _RIVAL, _HEARD, _PREVIOUS, _W, _B, _V = range(_UPDATED, _UPDATED + 7)
_LANES = 1256  # more than the features can have. As a constant, it lets the compiler vectorise
Estimate = tuple[float, float, float, float, float]  # the fields but the last
Noise = tuple[float, float, float]  # the variances of w, b and v


class Tracker:
    """Tracks `(bins, channels)` of scaled features. Each bin's value is held for `steps_per_bin` steps."""

    def __init__(self, settings: KalmanSettings, feature_of: np.ndarray, steps_per_bin: int) -> None:
        self._settings, self._feature_of, self._steps_per_bin = settings, feature_of, steps_per_bin
        scalar = (feature_of == FEATURES.index("envelope")) | (feature_of == FEATURES.index("pitch"))
        scalar_noise, spectral_noise = (
            [noise.sigma_w**2, noise.sigma_b**2, noise.sigma_v**2]
            for noise in (settings.scalar_noise, settings.spectral_noise)
        )
        self._lanes = np.empty((_V + 1, _LANES))
        used = self._lanes[:, : len(feature_of)]
        used[:_W], used[_W:] = -1, np.where(scalar[:, None], scalar_noise, spectral_noise).T
        start_steps = max(round(settings.start_ms / settings.step_ms), 2)
        self._expiry_steps = max(round(1000 * settings.expiry_s / settings.step_ms), 1)
        # If a step updates one filter, expiry bounds their number. If it updates all that fit, they can pile
        # up, and then the stalest makes room.
        self._filters = np.empty((len(feature_of), start_steps + self._expiry_steps + 1, 6))
        self._counts = np.zeros(len(feature_of), np.int64)
        self._start = np.empty((len(feature_of), start_steps))
        self._steps = 0

    def push(self, bins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return `(steps, features)` twice: each feature's largest spike, and the channel that it was in."""
        settings = self._settings
        spikes = np.zeros((len(bins) * self._steps_per_bin, len(FEATURES)))
        sources = np.zeros(spikes.shape, np.int64)
        _track(
            np.ascontiguousarray(bins, float),
            self._feature_of,
            self._lanes,
            (self._filters, self._counts, self._start),
            (self._steps, self._steps_per_bin, self._expiry_steps),
            settings.gate,
            (
                settings.idle_filters == "predicting",
                settings.updated_filters == "all",
                settings.new_filters == "moving",
            ),
            spikes,
            sources,
        )
        self._steps += len(spikes)
        return spikes, sources


@kernel(fastmath=False)
def _track(
    bins: np.ndarray,
    feature_of: np.ndarray,
    lanes: np.ndarray,
    state: tuple[np.ndarray, np.ndarray, np.ndarray],
    clock: tuple[int, int, int],
    gate: float,
    readings: tuple[bool, bool, bool],
    spikes: np.ndarray,
    sources: np.ndarray,
) -> None:
    all_filters, counts, start = state
    first_step, steps_per_bin, expiry_steps = clock
    channels, now = bins.shape[1], first_step - 1
    for row in range(len(bins)):
        for channel in range(channels):
            lanes[_HEARD, channel], lanes[_RIVAL, channel] = bins[row, channel], -1
        for held in range(steps_per_bin):
            now += 1
            if now < start.shape[1]:
                for channel in range(channels):
                    start[channel, now] = lanes[_PREVIOUS, channel] = bins[row, channel]
                    if now == start.shape[1] - 1:
                        noise = _noise(lanes, channel)
                        counts[channel] = _start_from_clusters(
                            all_filters[channel], start[channel], gate, noise
                        )
            elif not held or _advance_leaders(lanes, channels, gate):
                out = spikes[now - first_step], sources[now - first_step]
                steps = now, now - expiry_steps, steps_per_bin - 1 - held
                _ask_all(lanes, all_filters, counts, feature_of, steps, gate, readings, *out)


@inner
def _advance_leaders(lanes: np.ndarray, channels: int, gate: float) -> int:
    """Update each leader that fits and has no rival. Return how many channels are left to `_ask_all`."""
    assert lanes.shape[1] == _LANES
    left = 0
    for channel in range(channels):
        noise, heard, rival = _noise(lanes, channel), lanes[_HEARD, channel], lanes[_RIVAL, channel]
        old = lanes[0, channel], lanes[1, channel], lanes[2, channel], lanes[3, channel], lanes[4, channel]
        error = (heard - old[_VALUE] - old[_SLOPE]) ** 2
        leads = (error < rival) & (error <= gate * (old[_P11] + noise[2]))
        new = _corrected(_predicted(old, noise), heard, noise)
        for field in range(_UPDATED):
            lanes[field, channel] = new[field] if leads else old[field]
        lanes[_RIVAL, channel], left = rival if leads else -1.0, left + (0 if leads else 1)
    return left


@inner
def _ask_all(
    lanes: np.ndarray,
    all_filters: np.ndarray,
    counts: np.ndarray,
    feature_of: np.ndarray,
    steps: tuple[int, int, int],
    gate: float,
    readings: tuple[bool, bool, bool],
    spikes: np.ndarray,
    sources: np.ndarray,
) -> None:
    """Take the paper's step in each channel whose leader has not taken it."""
    now, oldest, still_to_come = steps
    idle_predict, update_all, start_moving = readings
    for channel in range(len(counts)):
        if lanes[_RIVAL, channel] >= 0:
            continue
        filters, value, noise = all_filters[channel], lanes[_HEARD, channel], _noise(lanes, channel)
        leader = int(lanes[_LEADER, channel])
        if leader >= 0:
            for field in range(_UPDATED):
                filters[leader, field] = lanes[field, channel]
            filters[leader, _UPDATED], lanes[_LEADER, channel] = now - 1, -1
        count = _without_expired(filters, counts[channel], oldest)
        nearest, least_error, next_error = -1, np.inf, np.inf
        for index in range(count):
            error = (value - filters[index, _VALUE] - filters[index, _SLOPE]) ** 2
            if error <= gate * (filters[index, _P11] + noise[2]):
                if update_all:
                    _update(filters, index, value, noise, now)
                next_error = min(next_error, max(error, least_error))
                if error < least_error:
                    nearest, least_error = index, error
        if nearest < 0:
            spike, feature = _distance_to_windows(filters, count, value, gate, noise[2]), feature_of[channel]
            if spike > spikes[feature]:
                spikes[feature], sources[feature] = spike, channel
            if count == len(filters):
                count = _without_stalest(filters)
            slope = value - lanes[_PREVIOUS, channel] if start_moving else 0.0
            _begin(filters, count, value, slope, noise, now)
            nearest, count = count, count + 1
        elif not update_all:
            _update(filters, nearest, value, noise, now)
        if idle_predict:
            for index in range(count):
                if filters[index, _UPDATED] < now:
                    _write(filters, index, _predicted(_read(filters, index), noise))
        counts[channel], lanes[_PREVIOUS, channel] = count, value
        if still_to_come and (count == 1 or not (idle_predict or update_all)):  # the others stand still
            lanes[_LEADER, channel], lanes[_RIVAL, channel] = nearest, next_error
            for field in range(_UPDATED):
                lanes[field, channel] = filters[nearest, field]


@inner
def _noise(lanes: np.ndarray, channel: int) -> Noise:
    return lanes[_W, channel], lanes[_B, channel], lanes[_V, channel]


@inner
def _read(filters: np.ndarray, at: int) -> Estimate:
    return filters[at, _VALUE], filters[at, _SLOPE], filters[at, _P11], filters[at, _P12], filters[at, _P22]


@inner
def _write(filters: np.ndarray, at: int, estimate: Estimate) -> None:
    filters[at, _VALUE], filters[at, _SLOPE], filters[at, _P11], filters[at, _P12], filters[at, _P22] = (
        estimate
    )


@inner
def _without_expired(filters: np.ndarray, count: int, oldest: int) -> int:
    for index in range(count - 1, -1, -1):
        if filters[index, _UPDATED] < oldest:
            count -= 1
            for field in range(6):
                filters[index, field] = filters[count, field]
    return count


@inner
def _without_stalest(filters: np.ndarray) -> int:
    stalest = 0
    for index in range(len(filters)):
        stalest = index if filters[index, _UPDATED] < filters[stalest, _UPDATED] else stalest
    filters[stalest, _UPDATED] = -np.inf
    return _without_expired(filters, len(filters), -1)


@inner
def _distance_to_windows(
    filters: np.ndarray, count: int, value: float, gate: float, sigma_v2: float
) -> float:
    distance = np.inf
    for index in range(count):
        reach = np.sqrt(gate * (filters[index, _P11] + sigma_v2))
        distance = min(distance, abs(value - filters[index, _VALUE] - filters[index, _SLOPE]) - reach)
    return distance


@inner
def _predicted(estimate: Estimate, noise: Noise) -> Estimate:
    """A <- F A and P <- F P F' + Gamma, with F = [[1, 1], [0, 1]]."""
    value, slope, p11, p12, p22 = estimate
    return value + slope, slope, p11 + (2 * p12 + p22 + noise[0]), p12 + p22, p22 + noise[1]


@inner
def _corrected(predicted: Estimate, heard: float, noise: Noise) -> Estimate:
    value, slope, p11, p12, p22 = predicted
    precision, innovation = 1 / (p11 + noise[2]), heard - value
    slope += p12 * precision * innovation
    # A steady value would otherwise leave an ever smaller, in the end denormal and slow, slope.
    return (
        heard - noise[2] * precision * innovation if abs(innovation) > 1e-30 else heard,
        slope if abs(slope) > 1e-30 else 0.0,
        p11 * noise[2] * precision,
        p12 * noise[2] * precision,
        p22 - p12 * p12 * precision,
    )


@inner
def _update(filters: np.ndarray, index: int, value: float, noise: Noise, now: int) -> None:
    _write(filters, index, _corrected(_predicted(_read(filters, index), noise), value, noise))
    filters[index, _UPDATED] = now


@inner
def _begin(filters: np.ndarray, index: int, value: float, slope: float, noise: Noise, now: int) -> None:
    """The paper's initial state and covariance."""
    w, b, v = noise
    filters[index, _VALUE], filters[index, _SLOPE] = value + slope, slope
    filters[index, _P11], filters[index, _P12], filters[index, _P22] = (
        5 * v + 2 * w + b,
        w + 3 * v + b,
        2 * v + w + 2 * b,
    )
    filters[index, _UPDATED] = now


@inner
def _start_from_clusters(filters: np.ndarray, values: np.ndarray, gate: float, noise: Noise) -> int:
    """Start a filter on each k-means cluster, with the smallest k at which every value fits its gate."""
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    if low == high:  # as when one bin covers the start
        _begin(filters, np.int64(0), low, 0.0, noise, len(values) - 1)
        return 1
    labels = np.empty(len(values), np.int64)
    for clusters in range(1, len(values) + 1):
        if _k_means(values, low, high, clusters, labels) ** 2 <= gate * noise[2]:
            break
    count = 0
    for cluster in range(clusters):
        members, last, before = 0, 0.0, 0.0
        for index, value in enumerate(values):
            if labels[index] == cluster:
                members, last, before = members + 1, value, last if members else value
        if members:
            _begin(filters, count, last, last - before, noise, len(values) - 1)
            count += 1
    return count


@inner
def _k_means(values: np.ndarray, low: float, high: float, clusters: int, labels: np.ndarray) -> float:
    """Lloyd's algorithm from evenly spread centres. Fill in `labels`, and return the largest distance."""
    centres, labels[:] = np.empty(clusters), -1
    for cluster in range(clusters):
        centres[cluster] = low + (high - low) * (cluster + 0.5) / clusters
    for _ in range(len(values)):
        sums, sizes = np.zeros(clusters), np.zeros(clusters)
        moved, widest = False, 0.0
        for index, value in enumerate(values):
            nearest = 0
            for cluster in range(clusters):
                if abs(value - centres[cluster]) < abs(value - centres[nearest]):
                    nearest = cluster
            moved, widest = moved or nearest != labels[index], max(widest, abs(value - centres[nearest]))
            labels[index] = nearest
            sums[nearest] += value
            sizes[nearest] += 1
        if not moved:
            break
        for cluster in range(clusters):
            if sizes[cluster]:
                centres[cluster] = sums[cluster] / sizes[cluster]
    return widest

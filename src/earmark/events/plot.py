"""A recording's spectrogram, curve and events. A long one wraps over rows, like text."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from earmark._support.style import BLUE, GREY, RED, save_figure, style
from earmark.audio.blocks import SoundLike, opened
from earmark.config import Changes
from earmark.errors import EarmarkError
from earmark.events.analysis import Analysis
from earmark.events.criteria import EventCriteria
from earmark.events.event_list import clock, ranks
from earmark.events.overview import Overview, Picture, contrast
from earmark.models.excerpt import Excerpt
from earmark.models.spec import ModelLike, ModelSpec

WIDTH_IN = 12
ROW_S = 600
MOST_ROWS = 6
POINTS_A_ROW = 1500
NUMBERED = 10
_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)
_TICKS_HZ = (10, 30, 60, 125, 250, 500, *(1000 * 2**octave for octave in range(9)))


def plot(
    sound: SoundLike,
    rate: float | None = None,
    model: ModelLike | None = None,
    *,
    config: Changes = None,
    weights: str | Path | None = None,
    band: tuple[float, float] | None = None,
    skip: float = 0.0,
    every_sound: bool = False,
    threshold: float | None = None,
    top: int | None = None,
    min_gap_s: float | None = None,
    min_length_s: float = 0.0,
) -> Figure:
    """Draw a sound's spectrogram, its salience and its events, as `earmark detect --plot` does.

    Parameters
    ----------
    sound : path or array_like
        A recording, or samples of shape `(samples,)` or `(samples, channels)`.
    rate, model, config, weights, band, skip, every_sound : optional
        As for `salience`.
    threshold, top, min_gap_s, min_length_s : optional
        As for `events`.

    Returns
    -------
    matplotlib.figure.Figure
        A figure of pyplot's, with two axes for each row: the spectrogram, and under it the curve. The ten
        strongest events are numbered. A recording of over ten minutes is wrapped over up to six rows.

    Examples
    --------
    >>> time = np.arange(5 * 16_000) / 16_000
    >>> sound = np.random.default_rng(0).normal(0, 0.01, len(time))
    >>> sound += 0.2 * np.sin(2 * np.pi * 2000 * time) * ((3 < time) & (time < 3.2))  # a beep at 3 s
    >>> earmark.plot(sound, 16_000).get_suptitle()
    'samples: 1 event, adaptive model'
    """
    from matplotlib import pyplot

    if hasattr(sound, "data_vars"):
        raise EarmarkError("plot takes the sound itself, since a result of salience holds no spectrogram")
    analysis = Analysis(
        ModelSpec.of(model, config, weights, every_sound=every_sound),
        EventCriteria(threshold, top, min_gap_s, min_length_s),
        Excerpt.of(band, skip),
    )
    with opened(sound, rate) as audio:
        picture = analysis(audio, audio.name or "samples", pictured=True).picture
    assert picture
    with style():
        return _draw(pyplot.figure(), picture)


def save_plot(picture: Picture, path: Path) -> None:
    with style():
        figure = _draw(Figure(), picture)
        save_figure(figure, path)
    figure.clear()  # its images would otherwise wait for the garbage collector


def _draw(figure: Figure, picture: Picture) -> Figure:
    duration_s = picture.found.duration_s
    rows = min(max(math.ceil(duration_s / ROW_S - 0.1), 1), MOST_ROWS)
    span_s = duration_s / rows
    levels = picture.overview.levels_db()
    figure.set_size_inches(WIDTH_IN, 4.2 if rows == 1 else 0.4 + 2.1 * rows)
    axes = figure.subplots(2 * rows, height_ratios=[3, 2] * rows)
    limits = contrast(levels)
    for row, (upper, lower) in enumerate(zip(axes[::2], axes[1::2], strict=True)):
        span = (row * span_s, (row + 1) * span_s)
        _spectrogram(upper, picture.overview, levels, limits, span)
        _curve(lower, picture, span)
        _time_axis(upper, lower, span)
    axes[-1].set_xlabel("Time (h:mm:ss)" if duration_s >= 3600 else "Time (m:ss)")
    count = len(picture.found.events)
    text = f"{picture.found.file}: {count} event{'s' * (count != 1)}, {picture.model} model"
    figure.suptitle(text, parse_math=False, fontsize=10)
    return figure


def _peaks(values: np.ndarray, step_s: float, span: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """A row's values, thinned by taking maxima so that no event is lost, and the times of their edges."""
    first, last = int(span[0] / step_s), min(math.ceil(span[1] / step_s), len(values))
    edges = np.unique(np.linspace(first, last, POINTS_A_ROW + 1).astype(int))
    return np.maximum.reduceat(values[:last], edges[:-1]), edges * step_s


def _spectrogram(
    axes: Axes, overview: Overview, levels: np.ndarray, limits: tuple[float, float], span: tuple[float, float]
) -> None:
    cells, edges = _peaks(levels, overview.step_s, span)
    axes.imshow(
        cells.T,
        origin="lower",
        aspect="auto",
        extent=(edges[0], edges[-1], 0, 1),
        vmin=limits[0],
        vmax=limits[1],
    )
    ticks, below = {}, 0.0
    for hz in _TICKS_HZ:
        if below + 0.09 <= (height := float(overview.height(hz))) <= 1:
            ticks[hz], below = f"{hz // 1000}k" if hz >= 1000 else str(hz), height
    axes.set_yticks(overview.height(np.array(list(ticks))), list(ticks.values()))
    axes.set_ylabel("Frequency (Hz)")


def _curve(axes: Axes, picture: Picture, span: tuple[float, float]) -> None:
    values, edges = _peaks(picture.curve, picture.step_s, span)
    axes.stairs(values, edges, fill=True, color=BLUE, linewidth=0.4, edgecolor=BLUE)
    axes.axhline(picture.threshold, color=GREY, linestyle="--", linewidth=0.7)
    events = picture.found.events
    here = [pair for pair in zip(events, ranks(events), strict=True) if span[0] <= pair[0].peak_s < span[1]]
    spans = [
        (each.start_s, each.end_s - each.start_s)
        for each in events
        if each.end_s > span[0] and each.start_s < span[1]
    ]
    axes.broken_barh(
        spans, (0, 1), transform=axes.get_xaxis_transform(), color=RED, alpha=0.15, linewidth=0, zorder=0
    )
    axes.plot(
        [each.peak_s for each, _ in here], [each.score for each, _ in here], "o", color=RED, markersize=2.5
    )
    for event, rank in here:
        if rank <= NUMBERED:
            where = (event.peak_s, event.score)
            axes.annotate(f"#{rank}", where, (0, 3), textcoords="offset points", ha="center", in_layout=False)
    axes.set_ylim(0, 1.3 * max(float(picture.curve.max()), picture.threshold) or 1)
    axes.yaxis.set_major_locator(MaxNLocator(3))
    axes.set_ylabel("Salience")


def _time_axis(upper: Axes, lower: Axes, span: tuple[float, float]) -> None:
    least_s = (span[1] - span[0]) / 14
    tick_s = next((tick for tick in _TICKS_S if tick >= least_s), 3600 * math.ceil(least_s / 3600))
    for axes in (upper, lower):
        axes.set_xlim(span)
        axes.xaxis.set_major_locator(MultipleLocator(tick_s))
    upper.tick_params(labelbottom=False)
    lower.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds, int(tick_s < 1))))

"""The pseudo-spectrogram: segments in grey, firing oscillators in black, and the attended ones in colour."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from earmark._support.style import BLACK, BLUE, RED, new_figure, save_figure, style
from earmark.hearing.gammatone import channel_of

SILVER = "#C4C4C4"
_WIDTH_IN = 12
_TICKS_HZ = np.array([100, 200, 300, 500, 700, 1000, 1200, 1500, 2000, 3000, 5000])


class AttentionPicture:
    """Holds any length in bounded memory: when its columns run out, it merges them in pairs."""

    def __init__(self, centres_hz: np.ndarray, step_s: float, most_columns: int) -> None:
        self._centres_hz, self._step_s = centres_hz, step_s
        self._sums = np.zeros((most_columns, 3 * len(centres_hz) + 1), np.float32)
        self._focus_hz = np.full(most_columns, np.nan)
        self._frames, self._merged = 0, 1

    def push(self, segment: np.ndarray, active: np.ndarray, ali_on: np.ndarray, focus_hz: np.ndarray) -> None:
        # The integrator takes a frame to follow a burst, whose first frame should have its colour too.
        followed = active & (ali_on | np.append(ali_on[1:], False))[:, None]
        rows = np.hstack([segment, active, followed, ali_on[:, None]])
        while self._frames + len(rows) > len(self._sums) * self._merged:
            self._sums = np.vstack([self._sums[::2] + self._sums[1::2], np.zeros_like(self._sums[::2])])
            self._focus_hz = np.tile(self._focus_hz[::2], 2)
            self._merged *= 2
        columns, firsts = np.unique((self._frames + np.arange(len(rows))) // self._merged, return_index=True)
        self._sums[columns] += np.add.reduceat(rows, firsts, dtype=np.int16)
        self._focus_hz[columns] = focus_hz[firsts]
        self._frames += len(rows)

    @property
    def duration_s(self) -> float:
        return self._frames * self._step_s

    def draw(self, ali_axes: Axes, axes: Axes) -> None:
        """Draw the attentional leaky integrator's row, and under it the oscillators."""
        columns, channels = -(-self._frames // self._merged), len(self._centres_hz)
        segment, active, attended = self._sums[:columns, :-1].T.reshape(3, channels, columns, 1)
        black, red, silver = (np.array(to_rgb(colour)) for colour in (BLACK, RED, SILVER))
        colours = np.where(active > 0, black + (red - black) * attended / np.maximum(active, 1), silver)
        # In a long recording no channel is in a segment for much of a column, so the fullest sets the scale.
        image = 1 + np.sqrt(segment / (segment.max() or 1)) * (colours - 1)
        edges_s = np.arange(columns + 1) * self._merged * self._step_s
        look: dict[str, Any] = {"aspect": "auto", "interpolation": "nearest", "origin": "lower"}
        axes.imshow(image.clip(0, 1), extent=(0, edges_s[-1], -0.5, channels - 0.5), **look)
        focus = channel_of(self._focus_hz[:columns], self._centres_hz)
        moves = np.flatnonzero(np.diff(focus, prepend=np.nan) != 0)
        axes.hlines(
            focus[moves], edges_s[moves], edges_s[[*moves[1:], columns]], BLUE, "dashed", linewidth=0.8
        )
        ticks = _TICKS_HZ[_TICKS_HZ.clip(*self._centres_hz[[0, -1]]) == _TICKS_HZ]
        axes.set_yticks(channel_of(ticks, self._centres_hz), ticks.astype(str))
        axes.set(xlim=(0, self.duration_s), ylim=(-0.5, channels - 0.5))
        axes.set(xlabel="Time (s)", ylabel="Frequency (Hz)")

        ali = np.sqrt(self._sums[None, :columns, -1])
        ali_axes.imshow(ali, "Greys", vmin=0, vmax=ali.max() or 1, extent=(0, edges_s[-1], 0, 1), **look)
        ali_axes.set(xlim=(0, self.duration_s), xticks=[], yticks=[0.5], yticklabels=["ALI"])
        ali_axes.tick_params(length=0)
        ali_axes.spines[:].set_visible(False)

    def save(self, path: Path, title: str) -> None:
        with style():
            figure, (ali_axes, axes) = new_figure(4.5, 2, height_ratios=[1, 22])
            figure.set_figwidth(_WIDTH_IN)
            self.draw(ali_axes, axes)
            ali_axes.set_title(title, parse_math=False)
            add_key(figure)
            save_figure(figure, path)


def add_key(figure: Figure) -> None:
    patches = [
        Patch(color=colour, label=label)
        for colour, label in ((SILVER, "Segment"), (BLACK, "Firing, unattended"), (RED, "Firing, attended"))
    ]
    focus = Line2D([], [], color=BLUE, linewidth=0.8, linestyle="--", label="Focus")
    figure.legend(handles=[*patches, focus], loc="outside lower center", ncols=4)

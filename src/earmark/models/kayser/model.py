"""The saliency map as a streaming model. Its curve is the map's maximum over frequency."""

import numpy as np

from earmark.errors import EarmarkError
from earmark.models.base import Arrays, Frames, Model
from earmark.models.kayser.competition import Competition
from earmark.models.kayser.filters import FEATURES, design
from earmark.models.kayser.pyramid import Pyramid
from earmark.models.kayser.settings import KayserSettings
from earmark.models.kayser.spectrogram import Spectrogram

# Spectrogram frames that pass through all the stages together.
_CHUNK = 256


class KayserModel(Model):
    features = FEATURES

    def __init__(self, settings: KayserSettings, weights: Arrays) -> None:
        coarsest = 2 ** (settings.filters.scales - 1)
        self._spectrogram = spectrogram = Spectrogram(settings.spectrogram, coarsest)
        filters = design(settings.filters, spectrogram.hop_s, spectrogram.bin_hz)
        self._pyramid = pyramid = Pyramid(filters, settings.filters.scales, spectrogram.bins, _CHUNK)
        if 2 * settings.filters.taper_cells > pyramid.ahead:
            raise EarmarkError(f"kayser.filters.taper_cells: at most {pyramid.ahead // 2} with these filters")
        edges_hz = (np.arange(0.5, spectrogram.bins + 1, 2) * spectrogram.bin_hz).astype(np.float32)
        most = (pyramid.warm_up + _CHUNK + coarsest) // 2, pyramid.columns
        self._competition = Competition(settings, 2 * spectrogram.hop_s, edges_hz, most)

        self.rate = settings.spectrogram.rate
        self._step = 2 * spectrogram.hop * self._competition.step
        self.step_s = self._step / self.rate
        self.resolution_s = window_s = spectrogram.window / self.rate
        ahead = max(pyramid.ahead + 2 * self._competition.ahead, pyramid.warm_up) + coarsest
        self.delay_s = window_s + ahead * spectrogram.hop_s
        self.shortest_s = window_s + settings.normalisation.block_s
        self.threshold = settings.threshold
        # The frames before the middle of the first window, which nothing describes.
        self._lead = round((window_s + self.step_s - spectrogram.hop_s) / 2 / self.step_s)
        self._samples_in = self._frames_out = 0

    def push(self, block: np.ndarray) -> Frames:
        self._samples_in += len(block)
        size = _CHUNK * self._spectrogram.hop
        starts = range(0, max(len(block), 1), size)
        return Frames.joined([self._hear(block[start : start + size], last=False) for start in starts])

    def finish(self) -> Frames:
        due = -(-self._samples_in // self._step) - self._frames_out
        return self._hear(np.empty(0, np.float32), last=True).resized(due)

    def _hear(self, block: np.ndarray, *, last: bool) -> Frames:
        responses = self._pyramid.push(*self._spectrogram.push(block), last=last)
        frames = self._competition.push(*responses, last=last)
        if len(frames.salience) and not self._frames_out:
            frames = frames.delayed(self._lead)
        self._frames_out += len(frames.salience)
        return frames

"""Finding where a sound starts, so that leading silence changes nothing but the clock."""

import numpy as np

# A resampler rings before a sudden start. Anything 40 dB below what comes straight after is still silence.
_FAINT = 0.01


class SoundStart:
    """Skips whole steps of silence, looking `horizon` samples ahead."""

    def __init__(self, step: int, horizon: int) -> None:
        self._step, self._horizon = step, horizon
        self._held = np.empty(0, np.float32)
        self._started = False

    def push(self, block: np.ndarray) -> tuple[int, np.ndarray]:
        """Return how many more steps were skipped, and the samples of sound that follow them."""
        if self._started:
            return 0, block
        samples = np.concatenate([self._held, block])
        skipped = (np.argmax(samples != 0) if samples.any() else len(samples)) // self._step
        ahead = np.abs(samples[skipped * self._step :][: self._horizon])
        self._started = len(ahead) == self._horizon and bool(ahead.any())
        if not self._started:
            self._held = samples[skipped * self._step :]
            return int(skipped), samples[:0]
        skipped += np.argmax(ahead > _FAINT * ahead.max()) // self._step
        return int(skipped), samples[skipped * self._step :]

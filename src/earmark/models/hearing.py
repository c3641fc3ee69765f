"""One pass of a model over a recording."""

from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from earmark._support.threads import CORES, one_blas_thread, pipelined
from earmark.audio.decode import AudioReader
from earmark.errors import EarmarkError, naming
from earmark.models.base import Frames, Model
from earmark.models.runner import Runner


class Hearing:
    """With more than one of `threads.CORES`, a file's stages run on threads. The frames are the same.

    With `point_above`, it warns if the action lies above what the model hears.
    """

    def __init__(
        self,
        audio: AudioReader,
        make_model: Callable[[], Model],
        *,
        evidence: bool = False,
        point_above: bool = True,
    ) -> None:
        self.audio = audio
        with naming(audio.name):
            self.runner = Runner(
                make_model,
                audio.rate,
                audio.channels,
                evidence=evidence,
                gaps=audio.gaps,
                name=audio.name if point_above else None,
            )

    def __iter__(self) -> Iterator[tuple[np.ndarray, Frames]]:
        """Yield each block of samples with the frames that it completes; last, no samples with the rest."""
        audio, runner = self.audio, self.runner
        # A thread that waits on a pipe could not be stopped.
        threads = 1 if audio.live else CORES.get()
        with naming(audio.name), one_blas_thread():
            with closing(pipelined(audio.blocks(), runner.stages, threads)) as results:
                audio.before_closing(results.close)
                for work in results:
                    audio.report()
                    yield work.block, runner.collect(work)
            try:
                rest = runner.finish()
            except EarmarkError as error:
                raise EarmarkError("; ".join([*audio.damage, str(error)])) from None
        audio.warn()
        yield np.empty((0, audio.channels), np.float32), rest

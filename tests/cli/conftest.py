import gc
import signal
import sys
from typing import NamedTuple

import pytest

from earmark._support import interrupts
from earmark.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def earmark(capfd, monkeypatch, tmp_path):
    """Run the command within this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    thresholds = gc.get_threshold()

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return Outcome(stop.value.code, out, err)

    yield run
    interrupts.install()  # which forgets any Ctrl-C
    gc.set_threshold(*thresholds)
    for number, handler in handlers.items():
        signal.signal(number, handler)

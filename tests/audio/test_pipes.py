import subprocess
import sys

import pytest

# The system may hand a signal to any thread, and then the main one sleeps on.
SCRIPT = """
import signal, sys, threading, time
from earmark._support import interrupts
from earmark.audio.pipes import readable

def stop():
    time.sleep(0.2)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)

interrupts.install()
with readable("-") as path, open(path, "rb") as pipe:
    first = pipe.read(1)
    threading.Thread(target=stop).start()
    print((first + pipe.read()).decode(), interrupts.asked())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_a_stop_signal_that_reaches_another_thread_ends_the_pipe():
    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write("sound")
        process.stdin.flush()
        assert (process.wait(60), process.stdout.read()) == (0, "sound True\n")

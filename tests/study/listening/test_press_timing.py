"""How far a press's stored time is from what the sound card was playing as the key went down.

The sound is a slow ramp, so each sample that the card plays says where in the sound it is. With PRESS_TIMING
set to a file, each browser's errors are added to it.
"""

import os
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from browsers import RATE
from listener import await_question, go_on, see, sign_in

from earmark.study.listening.played import Played
from earmark.study.listening.store import stored_answers

pytestmark = pytest.mark.slow
PER_S = 0.02  # by which the ramp rises
NEARBY_S = 0.25
# Notes each key by the computer's clock, and keeps the page's own code waiting for every other one.
KEYS = """
    window.keys = [];
    addEventListener("keydown", (event) => {
        const now = performance.now();
        if (!document.querySelector("#trial:not([hidden]) button:enabled")) return;
        keys.push(Date.now() - (now - event.timeStamp));
        while (keys.length % 2 && performance.now() < now + 150);
    }, true);
"""


class Recording:
    """What the sound card plays, and when each block of it arrived."""

    def __init__(self, sound_card):
        command = f"parec -d nowhere.monitor --format=float32le --rate={RATE} --channels=1 --latency-msec=5"
        self._recorder = subprocess.Popen(
            command.split(), stdout=subprocess.PIPE, env=os.environ | sound_card
        )
        self._blocks, self._reader = [], threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        while block := self._recorder.stdout.read1():
            self._blocks.append((time.time(), block))

    def await_sound(self):
        deadline = time.time() + 60
        while not any(self._blocks[-1][1]) and time.time() < deadline:
            time.sleep(0.05)

    def stop(self):
        self._recorder.kill()
        self._reader.join()
        self._recorder.communicate()

    def sample_at(self, moment):
        arrived, blocks = zip(*self._blocks, strict=True)
        ends = np.cumsum([len(block) // 4 for block in blocks])
        # A block can arrive late but never early, so the promptest one nearby gives the card's clock.
        nearby = np.argsort(np.abs(np.array(arrived) - moment))[: round(2 * NEARBY_S / 0.005)]
        first_sample_at = (arrived - ends / RATE)[nearby].min()
        samples = np.frombuffer(b"".join(blocks), np.float32, ends[-1])
        return samples[round((moment - first_sample_at) * RATE)]


def test_a_press_is_timed_by_what_was_being_heard(page, sound_card, listen, own, folder, tmp_path):
    if not sound_card:
        pytest.skip("needs PulseAudio")
    report = os.environ.get("PRESS_TIMING")
    seconds = 40 if report else 6
    config = own({"task": "press", "share": 0.5}, "file\nramp.wav\nramp.wav\n")
    soundfile.write(tmp_path / "ramp.wav", PER_S * np.arange(seconds * RATE) / RATE, RATE, "FLOAT")
    recording = Recording(sound_card)
    try:
        page.add_init_script(KEYS)
        sign_in(page, listen("tones", config_file=config)[1], "P1")
        go_on(page, "What to do", "Set a comfortable level", "Ready?")
        await_question(page, "Trial 1 of 1")
        recording.await_sound()
        while page.locator("#done").is_hidden():
            time.sleep(0.3)
            page.keyboard.press("Space")
        see(page, "Thank you")
    finally:
        recording.stop()
    heard = np.array([recording.sample_at(key / 1000) for key in page.evaluate("keys")]) / PER_S
    presses = stored_answers(Played.load(folder / "tones"))["press_s"].to_numpy()
    errors_ms = 1000 * (presses - heard[: len(presses)])[heard[: len(presses)] > 0]  # the last are in silence
    if report:
        browser = page.context.browser
        rows = pd.DataFrame(
            {"browser": browser.browser_type.name, "version": browser.version, "error_ms": errors_ms}
        )
        rows.round(1).to_csv(report, mode="a", header=not Path(report).exists(), index=False)
    # A busy computer makes the card skip, which spoils some presses but not the best of each kind.
    for kind in (errors_ms[::2], errors_ms[1::2]):
        assert np.abs(kind).min() < 50

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from sounds import save, scene

from earmark import read_labels
from earmark.review.clips import encoded
from earmark.review.sound import PlayedSound

ONSETS_S, PITCHES_HZ = (3, 6, 9, 12), (2000, 700, 1300, 3000)


def page_of(samples, folder, *options, name="20190522_063000.wav"):
    path = save(folder / name, samples, subtype="FLOAT")
    command = [sys.executable, "-m", "earmark", "detect", path, "--html", "page.html", *options]
    subprocess.run(command, cwd=folder, check=True)
    path.unlink()
    return folder / "page.html"


@pytest.mark.slow
def test_the_page_alone_plays_each_event_from_its_channel_and_keeps_marks(review, tmp_path):
    beeps, others = scene(ONSETS_S, 15), [scene((), 15, seed=seed) for seed in (1, 2, 3)]
    user = review(page_of(np.column_stack([*others, beeps]) / 100, tmp_path))
    expect(user.page.locator("#summary")).to_contain_text("4 events from 15 s of sound, 22 May 2019")
    heard = {}
    for _ in user.click_every_drawn_event(user.page.mouse.click):
        hz = user.hz()
        heard[round(float(re.search(r"At 0:(\S+)", user.page.inner_text("#source"))[1]))] = hz
        user.press("k")
    assert heard == pytest.approx(dict(zip(ONSETS_S, PITCHES_HZ, strict=True)), abs=5)
    canvas = user.page.locator("#timeline canvas")
    canvas.click(position={"x": canvas.bounding_box()["width"] * 6.1 / 15, "y": 40})
    assert user.hz() == pytest.approx(700, abs=5)

    rerun = review(page_of(np.column_stack([*others, beeps]) / 100, tmp_path, "--top", "2"), beside=user)
    expect(rerun.page.locator("#summary")).to_contain_text("The 2 strongest of 4 events")
    expect(rerun.page.locator("#progress")).to_contain_text("2 kept")
    rerun.page.click("[data-do=files]")
    labels = read_labels(rerun.download(tmp_path, "[data-do=audacity]"))
    assert labels["start_s"].tolist() == pytest.approx(ONSETS_S, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("rate", [8000, 22_050, 48_000])
def test_a_browser_decodes_a_small_clip_with_its_own_length_and_timing(browser, rate):
    time = np.arange(rate // 2) / rate
    sweep = 0.5 * np.sin(2 * np.pi * (200 + 2000 * time) * time) * np.hanning(len(time))
    url = encoded(PlayedSound(sweep, rate, 0, 1, 0, rate / 2, []), small=True)["url"]
    decode = """async ([url, rate]) => {
        const bytes = await (await fetch(url)).arrayBuffer();
        return [...(await new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes)).getChannelData(0)];
    }"""
    np.testing.assert_allclose(browser.new_page().evaluate(decode, [url, rate]), sweep, atol=0.05)


def test_silence_has_a_page(tmp_path):
    text = page_of(np.zeros(80_000), tmp_path).read_text("utf-8")
    data = json.loads(re.search('id="data">(.*?)</script>', text)[1])
    assert (data["total"], data["count"], data["recordings"][0]["duration"]) == (0, 0, 5)

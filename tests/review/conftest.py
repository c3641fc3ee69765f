"""A browser, and a small survey in which each event is a tone of its own pitch."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
import soundfile
from sounds import RATE, save

from earmark.audio.identity import sound_id
from earmark.review.clips import encoded, save_clip
from earmark.review.likeness import call_points
from earmark.review.page import write_page
from earmark.review.recognition import file_check, former_id
from earmark.review.sound import event_sounds

HOSTILE = "<img src=x onerror=alert(1)> & {{ 1 }} <!--<script>"
NEXT_DOWNLOAD = """() => {
    const blobs = {};
    URL.createObjectURL = (blob) => ((blobs.latest = blob), "blob:");
    window.downloaded = new Promise((resolve) => {
        HTMLAnchorElement.prototype.click = async function () {
            resolve([this.download, [...new Uint8Array(await blobs.latest.arrayBuffer())]]);
        };
    });
}"""
STARTS = {
    "north/a.wav": "2019-05-22T05:59:50",
    "south/a.wav": "2019-05-22T21:00:00",
    f"north/={HOSTILE}.wav": "2019-05-24T06:30:00",
    "north/empty.wav": "2019-05-24T07:30:00",
    "unknown.wav": "",
}


class Survey:
    def __init__(self, folder):
        self.folder, recordings, parts = folder, [], []
        time = np.arange(round(0.2 * RATE)) / RATE
        for index, (name, start) in enumerate(STARTS.items()):
            start_s = np.array([] if "empty" in name else [1, 1.3, 1.6, *range(3, 19)])
            hz = 500 + 1100 * index + 50 * np.arange(len(start_s))
            samples = np.random.default_rng(index).normal(0, 1e-3, 20 * RATE)
            for at, pitch in zip(start_s, hz, strict=True):
                samples[round(at * RATE) :][: len(time)] += 0.1 * np.sin(2 * np.pi * pitch * time)
            times = {"start_s": start_s, "end_s": start_s + 0.2, "peak_s": start_s + 0.1}
            own = pd.DataFrame(times).assign(file=name, low_hz=hz - 20, high_hz=hz + 20, hz=hz)
            parts.append(own.assign(recording=index, clip=[f"{index:016}-{at}" for at in range(len(own))]))
            path = save(folder / name, samples)
            for clip, sound in zip(parts[-1]["clip"], event_sounds(path, own), strict=True):
                save_clip(folder / "out/clips", clip, encoded(sound))
            known = {
                "path": str(path),
                "sound_id": sound_id(path),
                "former_id": former_id(path),
                "site": name.rpartition("/")[0],
                "check": file_check(path),
            }
            recordings.append({"file": name, "duration_s": 20.0, "start": start, **known})
        self.recordings = pd.DataFrame(recordings)
        events = pd.concat(parts).sample(frac=1, random_state=0)
        events = events.assign(rank=range(1, len(events) + 1), score=events["hz"] / 100, feature="pitch")
        events = events.assign(group=pd.factorize(events["hz"] // 1000)[0] + 1, rarity=events["hz"], speed=1)
        events = events.assign(rumble=False, example=events["rank"], suggested="", confidence=np.nan)
        self.events = events.set_index("rank", drop=False)
        self.events.index.name = None

    def write(self, name="index.html", events=None, recordings=None, **options):
        events = self.events if events is None else events
        calls = np.arange(len(events))
        events = events.assign(song=calls, call=calls)
        path = self.folder / "out" / name
        options = {
            "title": HOSTILE,
            "model": "adaptive",
            "points": call_points(events[["hz"]].to_numpy(float), calls, 500),
        } | options
        write_page(path, self.recordings if recordings is None else recordings, events, **options)
        return path


class Reviewer:
    """Uses a page, and listens to what it plays."""

    def __init__(self, page, path):
        self.page = page
        page.goto(path.as_uri())
        self._listen()

    def _listen(self):
        self.page.evaluate("""() => {
            window.played = [];
            const audio = document.querySelector("audio");
            audio.addEventListener("playing", () => played.push(audio.src));
        }""")

    def reload(self):
        self.page.reload()
        self._listen()

    def sound(self):
        self.page.wait_for_function("() => played.length", polling=10)
        return soundfile.read(
            io.BytesIO(base64.b64decode(self.page.evaluate("played.shift()").partition(",")[2]))
        )

    def hz(self):
        """The pitch in the middle of the sound that plays next."""
        samples, rate = self.sound()
        return np.abs(np.fft.rfft(samples[len(samples) // 2 - rate // 20 :][: rate // 10], rate)).argmax()

    def click_every_drawn_event(self, click):
        """Yield the rank of each event on the timeline, having clicked where it is drawn."""
        self.page.evaluate("""async () => {
            document.querySelector("#timeline").scrollIntoView();
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        }""")
        for rank, box in self.page.eval_on_selector_all(
            "#lanes button",
            "all => all.map(each => [+each.dataset.rank, each.getBoundingClientRect().toJSON()])",
        ):
            click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            yield rank

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tag(self, text, key="t"):
        self.press(key)
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def listed(self, cards="events"):
        return self.page.eval_on_selector_all(f"#{cards} .card", "all => all.map(each => +each.dataset.rank)")

    def download(self, folder, button="header [data-do=download]"):
        if self.page.context.browser.browser_type.name == "firefox":  # Playwright is not told of it there
            self.page.evaluate(NEXT_DOWNLOAD)
            self.page.click(button)
            name, content = self.page.evaluate("downloaded")
            folder.mkdir(exist_ok=True)
            (folder / name).write_bytes(bytes(content))
            return folder / name
        with self.page.expect_download() as download:
            self.page.click(button)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return Survey(tmp_path_factory.mktemp("survey"))


@pytest.fixture
def review(browser):
    """Opens a page offline, in a new profile or `beside` another. An error, alert or request fails."""
    contexts, faults = [], []

    def review(path, beside=None, **options):
        options = {"viewport": {"width": 1400, "height": 900}, "timezone_id": "Asia/Kolkata"} | options
        if browser.browser_type.name == "chromium":  # Firefox would not open a file; requests fail anyway
            options["offline"] = True
        contexts.append(beside.page.context if beside else browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or faults.append(sent.url))
        return Reviewer(page, path)

    yield review
    for context in contexts:
        context.close()
    assert not faults

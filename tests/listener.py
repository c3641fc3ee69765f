"""Scripted listeners, who use the listening page in a browser or make its requests themselves."""

import io
import secrets

import numpy as np
import soundfile
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
# Lets a test reach the page's audio, and count the clips that start.
SPY = """
    window.starts = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        window.audio = this.context;
        window.starts += !this.loop;
        start.call(this, when);
    };
"""
# On a busy computer any request may be slow, so this listener goes on after a wait unless a test says not to.
PATIENT = """
    setInterval(() => window.away || document.querySelector("#back:not([hidden]) button")?.click(), 100);
"""


def visit(page, address):
    page.add_init_script(f"if (window.starts === undefined) {{ {SPY} }}")
    page.add_init_script(f"addEventListener('load', () => {{ {PATIENT} }})")
    page.goto(address)


def sign_in(page, address, listener):
    visit(page, address)
    page.get_by_label("Listener ID").fill(listener)
    page.keyboard.press("Enter")


def see(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_visible()


def go_on(page, *headings):
    for heading in headings:
        see(page, heading)
        expect(page.locator("section:visible button")).to_be_enabled()
        page.keyboard.press("Space")


def await_question(page, count):
    expect(page.locator("#count")).to_contain_text(count)
    expect(page.locator("#trial button:visible").first).to_be_enabled()


def respond(page, count, key):
    await_question(page, count)
    page.keyboard.press(key)


def pitches(sound, rate):
    """The number of the tone in each channel, which is its pitch in hundreds of hertz."""
    return [
        round(peak * rate / len(sound) / 100) for peak in np.abs(np.fft.rfft(sound, axis=0)).argmax(axis=0)
    ]


def noise_with_tone(clips):
    return str(1 + np.argmax([np.std(sound[:, 0] - sound[:, 1]) for sound, _ in clips]))


class Listener:
    """`headers` go with every request, and `address` is where they come from."""

    def __init__(self, app, name, address="127.0.0.1", headers=None, **asked):
        self.client, self.headers = app.test_client(), headers
        self.client.environ_base["REMOTE_ADDR"] = address
        asked = {"listener": name, "browser": secrets.token_hex(16), "consents": True} | asked
        self.reply = self.client.post("/sessions", json=asked, headers=headers)
        self.state = self.reply.json

    def request(self, path, body=None):
        send = self.client.post if body else self.client.get
        return send(f"/sessions/{self.state['token']}{path}", json=body, headers=self.headers)

    def hear(self):
        """Return the samples and rate of each clip of the next trial."""
        paths = (f"/sounds/{self.state['step']}/{clip + 1}" for clip in range(self.state["clips"][0]))
        return [soundfile.read(io.BytesIO(self.request(path).data), always_2d=True) for path in paths]

    def answer(self, response):
        given = {"step": self.state["step"], "response": response, "response_ms": 1, "level_db": 0}
        reply = self.request("/answers", given)
        self.state = reply.json if reply.status_code == 200 else self.state
        return reply.status_code

    def finish(self, respond):
        """Answer each trial by the numbers of its tones, and return those."""
        heard = []
        while not self.state["ending"]:
            heard.append(tuple(tone for clip in self.hear() for tone in pitches(*clip)))
            assert self.answer(respond(*heard[-1])) == 200
        return heard

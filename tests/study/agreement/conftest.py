import numpy as np
import pandas as pd
import pytest
from sounds import save

from earmark.config import load_config
from earmark.study.agreement.api import agreement

RATE = 8000


def envelope(samples, rate):
    """A model whose curve is the sound's envelope, in frames of 10 ms."""
    return np.abs(samples[: len(samples) // 80 * 80]).reshape(-1, 80).mean(axis=1)


def backwards(samples, rate):
    return envelope(samples, rate)[::-1] ** 4


class Lab:
    """A folder of sounds whose envelopes are known, in steps of half a second."""

    def __init__(self, folder):
        self.folder, self.rng = folder, np.random.default_rng(0)

    def sounds(self, count, steps=2):
        levels = self.rng.uniform(0.05, 0.9, (count, steps))
        for number, own in enumerate(levels):
            carrier = np.resize([1, 1, -1, -1], steps * RATE // 2)
            save(self.folder / f"{number}.wav", np.repeat(own, RATE // 2) * carrier, RATE)
        return [f"{number}.wav" for number in range(count)], levels

    def config(self, trials, answers, **settings):
        for name, table in {"trials": trials, "answers": answers}.items():
            pd.DataFrame(table).to_csv(self.folder / f"{name}.csv", index=False)
        changes = {"experiments.lab": self.folder / "trials.csv", "builtin_experiments": False}
        changes |= {"listening.answers": [self.folder / "answers.csv"], "analysis.resamples": 200}
        return load_config(changes, {"agreement.lab": settings})

    def compare(self, trials, answers, **settings):
        """The row of the model that is the envelope."""
        table = agreement(
            {"envelope": envelope, "loudness": backwards}, self.config(trials, answers, **settings)
        )
        return table.set_index("model").loc["envelope"]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path)

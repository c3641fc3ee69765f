import numpy as np

from earmark.config import load_config
from earmark.hearing.channels import channel_blocks
from earmark.hearing.features import extracted
from earmark.study.experiments.synthesis import synthesise
from earmark.study.replay import Replay
from earmark.study.stages.features import stored_bins, trial_features


class RunningSum:
    def __init__(self):
        self.total, self.calls = 0, 0

    def __call__(self, block):
        self.total, self.calls = self.total + block.sum(), self.calls + 1
        return self.total


def test_only_a_new_history_is_computed_and_from_the_right_state():
    memo = {}

    def run(numbers, settings="same"):
        stage, replay = RunningSum(), Replay(settings, memo)
        assert [replay.push(stage, np.array([each])) for each in numbers] == list(np.cumsum(numbers))
        return stage.calls

    assert [run([1, 2, 3]), run([1, 2, 3]), run([1, 2, 4, 3]), run([1, 2], "other")] == [3, 0, 4, 2]


def test_features_that_share_a_cochlea_are_those_computed_alone():
    config = load_config({"stimuli.speech": {"repetitions": 1, "controls": 6}})
    trials, settings = synthesise(config.stimuli, "speech"), [config.paper.features, config.drex.features]
    few = type("Few", (), {"table": trials.table[:2], "rate": trials.rate, "sound": trials.sound})
    for store, each in zip(trial_features(few, settings), settings, strict=True):
        for trial, [stored] in zip(few.table["trial"], stored_bins(store), strict=True):
            [alone] = extracted(channel_blocks(trials.sound(trial), trials.rate), each)
            np.testing.assert_array_equal(stored.bins, alone.bins)

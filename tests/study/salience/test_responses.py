import pytest

import earmark
from earmark.hearing.settings import FEATURES
from earmark.models.paper.deviance import SpikeTrains
from earmark.models.paper.model import KalmanDeviance
from earmark.study.experiments.registry import BUILTIN, POOLED
from earmark.study.salience.responses import OTHER_TIMBRE, response_table
from earmark.study.stages.features import trial_features
from earmark.study.stages.spikes import trial_spikes


@pytest.mark.slow
@pytest.mark.parametrize("experiment", POOLED)
def test_all_six_features_respond_to_their_own_attribute(experiment):
    config = earmark.load_config({f"stimuli.{experiment}.controls": 20})
    trials = BUILTIN[experiment].trials(config)
    spikes = trial_spikes(
        trial_features(trials, [config.paper.features]), SpikeTrains(KalmanDeviance, config.paper)
    )
    table = response_table({experiment: trials}, spikes, config.paper, config.analysis)
    own = table[table["attribute"] != OTHER_TIMBRE]
    assert own["feature"].tolist() == list(FEATURES)
    assert (own["ci_low"] > 0.5).all(), own

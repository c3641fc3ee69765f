from joblog import snakemake

import pandas as pd

from earmark._support.stores import load_store
from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.experiments.registry import POOLED, load_trials
from earmark.study.salience import buildup, interactions, responses
from earmark.study.stages.weight_fit import WeightFit

files, config = snakemake.input, load_config(snakemake.params.config)
trials = dict(zip(POOLED, map(load_trials, files.stimuli), strict=True))
features = dict(zip(POOLED, map(load_store, files.features), strict=True))
spikes = load_store(files.spikes)
weight_fit = WeightFit(spikes, config.paper.interaction)

speech = [features["speech"], load_store(files.evaluation_features)]
scores = buildup.scores_by_scale(list(features.values()), speech, config.paper)
quadrant = pd.concat([trials["speech"].table, load_trials(files.evaluation_stimuli).table])["quadrant"]
stated = snakemake.params.published["dprime_by_quadrant"]["speech"]
tables = {
    "responses": responses.response_table(trials, spikes, config.paper, config.analysis),
    "interactions": interactions.interaction_table(weight_fit, config.analysis),
    "fig7_weights": interactions.weight_table(weight_fit),
    "buildup": buildup.buildup_table(scores, quadrant.to_numpy(float), stated, config.analysis),
}
boosts = interactions.pitch_boosts(weight_fit, config.analysis)
claims = [
    *interactions.interaction_claims(tables["interactions"], tables["fig7_weights"], boosts),
    *buildup.buildup_claims(tables["buildup"]),
]
for name, table in (tables | {"fig6b_buildup": tables["buildup"], "claims": pd.DataFrame(claims)}).items():
    write_csv(table, snakemake.output[name])

from joblog import snakemake

from itertools import product

import pandas as pd

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.experiments.stimuli import read_trials
from earmark.study.results import read_result
from earmark.study.salience.metrics import COLUMNS, at_ceiling, comparisons, scores_table

files, params = snakemake.input, snakemake.params
settings = load_config(params.config).analysis
scores = pd.concat(
    scores_table(model, trials, map(read_trials, files[trials]), map(read_result, files[f"{model}_{trials}"]))
    for model, trials in product(params.models, params.trial_sets)
)
compared = comparisons(scores, settings)
metrics = pd.concat([*map(read_result, files.measured), compared], ignore_index=True)[COLUMNS]
write_csv(scores, snakemake.output.scores)
write_csv(compared, snakemake.output.compared)
write_csv(metrics.assign(at_ceiling=at_ceiling(metrics, settings)), snakemake.output.metrics)

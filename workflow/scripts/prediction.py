from joblog import snakemake

from earmark._support.stores import load_store
from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.experiments.stimuli import read_trials
from earmark.study.results import read_result
from earmark.study.salience.metrics import scores_table
from earmark.study.salience.prediction import prediction_table

files, settings = snakemake.input, load_config(snakemake.params.config).analysis
scores = (
    scores_table(model, "unseen", map(read_trials, files.stimuli), map(read_result, files[model]))
    for model in ("paper", "nearest")
)
table = prediction_table(*scores, *map(load_store, files.spikes), settings)
write_csv(table, snakemake.output[0])

from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.experiments.stimuli import read_trials
from earmark.study.results import read_result
from earmark.study.salience.metrics import published_metrics, scores_table

files, params = snakemake.input, snakemake.params
scores = scores_table(
    params.model, "published", map(read_trials, files.stimuli), map(read_result, files.scores)
)
write_csv(
    published_metrics(scores, params.published, load_config(params.config).analysis), snakemake.output[0]
)

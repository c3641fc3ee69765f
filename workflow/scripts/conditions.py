from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.results import read_result
from earmark.study.salience.conditions import condition_metrics
from earmark.study.salience.figure_data import experiment_table, headlines

params, (overview, *each) = snakemake.params, snakemake.output.figures
scores = read_result(snakemake.input.scores).query("trials == 'published'")
conditions = condition_metrics(scores, params.factors, load_config(params.config).analysis)
write_csv(conditions, snakemake.output.conditions)
write_csv(headlines(read_result(snakemake.input.metrics)), overview)
for experiment, path in zip(params.factors, each, strict=True):
    write_csv(experiment_table(experiment, scores, conditions), path)

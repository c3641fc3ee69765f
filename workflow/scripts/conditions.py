from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.results import read_result
from earmark.study.salience.conditions import condition_metrics
from earmark.study.salience.figure_data import experiment_table, headlines
from earmark.study.salience.ranking import ranking

params, (overview, *each) = snakemake.params, snakemake.output.figures
scores, settings = read_result(snakemake.input.scores), load_config(params.config).analysis
write_csv(ranking(scores, params.own, settings), snakemake.output.ranking)
scores = scores.query("trials == 'published'")
conditions = condition_metrics(scores, params.factors, settings)
write_csv(conditions, snakemake.output.conditions)
write_csv(headlines(read_result(snakemake.input.metrics)), overview)
for experiment, path in zip(params.factors, each, strict=True):
    write_csv(experiment_table(experiment, scores, conditions, settings), path)

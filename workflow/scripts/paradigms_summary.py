from joblog import snakemake

import pandas as pd

from earmark._support.style import save_figure, style
from earmark._support.tables import write_csv
from earmark.study.paradigms.figures import paradigms
from earmark.study.paradigms.summary import figure_data, outcomes
from earmark.study.results import read_result

files = snakemake.input
responses, metrics = (
    pd.concat(map(read_result, paths), ignore_index=True) for paths in (files.responses, files.metrics)
)
write_csv(outcomes(metrics, snakemake.params.published), snakemake.output.table)
points = figure_data(responses, metrics)
write_csv(points, snakemake.output.points)
with style():
    save_figure(paradigms(points), snakemake.output.png, *snakemake.output.drawings)

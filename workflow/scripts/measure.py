import pandas as pd

from earmark.analysis.metrics import published_metrics, scores_table
from earmark.scenes.stimuli import read_trials
from earmark.settings.analysis import AnalysisSettings

files, params = snakemake.input, snakemake.params
scores = scores_table(
    params.model, "published", map(read_trials, files.stimuli), map(pd.read_csv, files.scores)
)
metrics = published_metrics(scores, params.published, AnalysisSettings(**params.settings["analysis"]))
metrics.to_csv(snakemake.output[0], index=False)

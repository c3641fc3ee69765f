from joblog import snakemake

from pathlib import Path

from earmark._support.stores import load_store
from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.experiments.stimuli import read_trials
from earmark.study.salience.metrics import published_metrics, scores_table
from earmark.study.sweeps.fitted import scores_at

files, params = snakemake.input, snakemake.params
features = {Path(path).stem: load_store(path) for path in files.features}
trials = [read_trials(folder) for folder in files.stimuli]
for point, changes in params.points.items():
    config = load_config(changes)
    scores, weights = scores_at(
        ModelSpec.of(params.model, config), features, params.kin, config.analysis.folds
    )
    table = scores_table(params.model, "published", trials, scores)
    stem = Path(snakemake.output[0], point)
    write_csv(published_metrics(table, params.published, config.analysis), stem.with_suffix(".csv"))
    weights.save(stem.with_suffix(".json"))

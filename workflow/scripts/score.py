from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.experiments.registry import load_trials
from earmark.study.stages.scores import score_trials
from earmark.study.stages.weight_sets import weight_sets

files, model = snakemake.input, snakemake.params.model
config = load_config(snakemake.params.config)
spec = ModelSpec.of(model, config, files.get(f"weights_{model}"))
for folder, path in zip(files.stimuli, snakemake.output, strict=True):
    sets = weight_sets(spec)
    write_csv(score_trials(load_trials(folder), spec, sets), path)

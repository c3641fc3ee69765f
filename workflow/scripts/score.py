from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.experiments.registry import load_trials
from earmark.study.stages.scores import own_weights, score_trials

files, model = snakemake.input, snakemake.params.model
config = load_config(snakemake.params.config)
spec = ModelSpec.of(model, config, files.get(f"weights_{model}"))
for folder, path in zip(files.stimuli, snakemake.output, strict=True):
    write_csv(score_trials(load_trials(folder), spec, own_weights(spec)), path)

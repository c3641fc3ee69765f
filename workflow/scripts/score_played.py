from joblog import snakemake

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.experiments.registry import load_trials
from earmark.study.listening.played import Played
from earmark.study.results import read_result
from earmark.study.stages.scores import own_weights, score_trials
from earmark.study.stages.weight_fit import fitted_arrays

files, model, experiment = snakemake.input, snakemake.wildcards.model, snakemake.wildcards.experiment
config, made = load_config(snakemake.params.config), files.get(f"weights_{model}")
spec = ModelSpec.of(model, config, made)
sets = own_weights(spec)
for fits in map(read_result, files.fits):
    own = fitted_arrays(fits[fits["experiment"] == experiment], "per_experiment")
    sets["per_experiment", "all"] = Weights(model, own)
kept = files.get("played")
played = Played.load(Path(Path(kept).read_text("utf-8"))) if kept else load_trials(files.stimuli)
write_csv(score_trials(played, spec, sets, traced=snakemake.params.traced), snakemake.output[0])

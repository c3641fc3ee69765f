from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.stages.fitting import fit_alone
from earmark.study.stages.weight_fit import WeightFit

made, model, config = snakemake.output, snakemake.params.model, load_config(snakemake.params.config)
spec = ModelSpec.of(model, config, snakemake.input.get(f"weights_{model}"))
weight_fit = WeightFit.of_stores(spec, [snakemake.input.features], made.spikes)
experiment = snakemake.wildcards.experiment
fitted = fit_alone(weight_fit, experiment, spec.weights.arrays, config.analysis.folds)
write_csv(fitted.fits, made.fits)
Weights(spec.name, fitted.arrays).save(made.weights)
write_csv(fitted.scores[experiment], made.scores)

from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.stages.weight_fit import WeightFit, fitted_arrays

made, model, config = snakemake.output, snakemake.params.model, load_config(snakemake.params.config)
spec = ModelSpec.of(model, config, snakemake.input.get(f"weights_{model}"))
weight_fit = WeightFit.of_stores(spec, [snakemake.input.features], made.spikes)
fits = weight_fit.fits_beside(spec.weights.arrays, config.analysis.folds)
write_csv(fits, made.fits)
Weights(spec.name, fitted_arrays(fits, "per_experiment")).save(made.weights)
write_csv(weight_fit.scores(fits, snakemake.wildcards.experiment), made.scores)

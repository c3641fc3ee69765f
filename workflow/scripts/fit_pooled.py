from joblog import snakemake

from pathlib import Path

import pandas as pd

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.stages.weight_fit import WeightFit, fitted_arrays, weight_rows

files, made, config = snakemake.input, snakemake.output, load_config(snakemake.params.config)
spec, folds = ModelSpec.of(snakemake.params.model, config), config.analysis.folds
pooled = WeightFit.of_stores(spec, files.features, made.spikes)
fits, others = pooled.fits(folds), {}
arrays = fitted_arrays(fits, "pooled")
for (name, kin), features, spikes in zip(
    snakemake.params.kin.items(), files.unpooled, made.unpooled, strict=True
):
    others[name] = WeightFit.of_stores(spec, [features], spikes)
    unseen = pooled.fitted(~pooled.trials["experiment"].isin(kin).to_numpy())
    fits = pd.concat(
        [fits, others[name].fits_beside(arrays, folds), weight_rows(unseen, "pooled", "unseen", [name])]
    )
write_csv(fits, made.fits)
Weights(spec.name, arrays).save(made.weights)
for path in map(Path, made.scores):
    write_csv(others.get(path.stem, pooled).scores(fits, path.stem), path)

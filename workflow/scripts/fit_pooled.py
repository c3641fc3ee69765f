from joblog import snakemake

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights
from earmark.study.stages.fitting import fit_pooled
from earmark.study.stages.weight_fit import WeightFit

files, made, params = snakemake.input, snakemake.output, snakemake.params
config = load_config(params.config)
spec = ModelSpec.of(params.model, config)
others = {
    name: WeightFit.of_stores(spec, [features], spikes)
    for name, features, spikes in zip(params.kin, files.unpooled, made.unpooled, strict=True)
}
fitted = fit_pooled(
    WeightFit.of_stores(spec, files.features, made.spikes), others, params.kin, config.analysis.folds
)
write_csv(fitted.fits, made.fits)
Weights(spec.name, fitted.arrays).save(made.weights)
for path in map(Path, made.scores):
    write_csv(fitted.scores[path.stem], path)

from joblog import snakemake

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.models.spec import ModelSpec
from earmark.study.results import read_result
from earmark.study.stages.weight_fit import WeightFit

spec = ModelSpec.of(snakemake.params.model, snakemake.params.config)
weight_fit = WeightFit.of_stores(spec, snakemake.input.features, snakemake.output.spikes)
fits = read_result(snakemake.input.fits).query("fit in ['all', 'unseen']")
for path in snakemake.output.scores:
    write_csv(weight_fit.scores(fits, Path(path).stem), path)

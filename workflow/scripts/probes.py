from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.validation.probes import Probes

spec = ModelSpec.of(snakemake.params.model, load_config(snakemake.params.config), *snakemake.input)
table = Probes(spec.build).table(spec.settings.checks.noise_s)
for path in snakemake.output:
    write_csv(table, path)

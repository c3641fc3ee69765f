from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.validation.real import benchmark

files, params = snakemake.input, snakemake.params
config = load_config(params.config)
specs = {name: ModelSpec.of(name, config, files.get(f"weights_{name}")) for name in params.models}
table = benchmark(config.esc10, specs)
write_csv(table, snakemake.output[0])
tell(table.to_string(index=False, float_format="{:.3f}".format))

from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.validation.labelled import EVERY_SOUND, benchmark

files, params = snakemake.input, snakemake.params
config = load_config(params.config)
specs = {name: ModelSpec.of(name, config, files.get(f"weights_{name}")) for name in params.models}
if "adaptive" in specs:
    specs[EVERY_SOUND] = ModelSpec.of("adaptive", config, every_sound=True)
table = benchmark(config.labelled, specs, tell)
write_csv(table, snakemake.output[0])
tell(table.to_string(index=False, float_format="{:.3f}".format))

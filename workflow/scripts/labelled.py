from joblog import snakemake, tell

from dataclasses import replace

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.validation.labelled import EVERY_SOUND, benchmark

files, params = snakemake.input, snakemake.params
config = load_config(params.config)
specs = {name: ModelSpec.of(name, config, files.get(f"weights_{name}")) for name in params.models}
if listing := specs.get("adaptive"):
    specs[EVERY_SOUND] = replace(listing, settings=listing.settings.model_copy(update={"every_sound": True}))
table = benchmark(params.folder, specs, tell)
write_csv(table, snakemake.output[0])
tell(table.to_string(index=False, float_format="{:.3f}".format))

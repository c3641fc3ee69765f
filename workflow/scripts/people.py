from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.agreement.api import agreement_in

files, params = snakemake.input, snakemake.params
config = load_config(params.config)
specs = {name: ModelSpec.of(name, config, files.get(f"weights_{name}")) for name in params.models}
table = agreement_in(config.people, specs, tell)
write_csv(table, snakemake.output[0])
tell(table.pivot(index="model", columns="experiment", values="r").to_string(float_format="{:.2f}".format))

from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.paradigms.criteria import metrics
from earmark.study.paradigms.responses import responses

model = snakemake.params.model
config = load_config(snakemake.params.config)
spec = ModelSpec.of(model, config, snakemake.input.get(f"weights_{model}"))
table = responses(spec.build, config.paradigms)
write_csv(table.assign(model=model), snakemake.output.responses)
write_csv(metrics(table, model), snakemake.output.metrics)

from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.study.validation.surveys import benchmark

table = benchmark(snakemake.params.config["kinds"])
write_csv(table, snakemake.output[0])
tell(table.to_string(index=False, float_format="{:.3f}".format))

from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.study.validation.rare_sounds import benchmark

table = benchmark(snakemake.params.config["labelled"], snakemake.params.config["esc10"])
write_csv(table, snakemake.output[0])
tell(table.to_string(index=False, float_format="{:.1f}".format))

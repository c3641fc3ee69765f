from joblog import snakemake, tell

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.validation.ablation import tables

for name, table in tables(load_config(snakemake.params.config), tell).items():
    write_csv(table, snakemake.output[name])

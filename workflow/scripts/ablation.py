from joblog import snakemake, tell

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.validation.ablation import tables

made = tables(load_config(snakemake.params.config), tell)
for path in map(Path, snakemake.output):
    write_csv(made[path.stem], path)

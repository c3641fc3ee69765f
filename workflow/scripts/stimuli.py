from joblog import snakemake

from pathlib import Path

from earmark.config import load_config
from earmark.study.experiments.registry import experiments

for folder, changes in zip(map(Path, snakemake.output), snakemake.params.config, strict=True):
    config = load_config(changes)
    experiments(config)[folder.name].trials(config, folder.parent.name).save(folder)

from joblog import snakemake, tell

import shutil
from pathlib import Path

import pandas as pd

from earmark._support.resources import PROJECT
from earmark._support.yaml_files import read_yaml
from earmark.errors import EarmarkError
from earmark.study.reference_check import below_floors
from earmark.study.report.manual import keep_tables, update_manual
from earmark.study.results import read_result

params, reference = snakemake.params, Path(snakemake.params.reference)
metrics = pd.concat(map(read_result, snakemake.input.metrics))
if params.builtin and (faults := list(below_floors(metrics, read_yaml(reference / "floors.yaml")))):
    raise EarmarkError("\n".join(["nothing was accepted.", *faults]))
metrics.to_csv(reference / "metrics.csv", index=False, float_format="%.6g")
for made, shipped in params.shipped.items():
    shutil.copyfile(made, shipped)
if params.builtin:
    keep_tables(snakemake.input.tables, reference)
    update_manual(PROJECT)
tell(f"Accepted {len(metrics)} metrics.")

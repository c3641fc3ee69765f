from joblog import snakemake, tell

from pathlib import Path

import pandas as pd

from earmark._support.yaml_files import read_yaml
from earmark.errors import EarmarkError
from earmark.models.weights import Weights
from earmark.study.reference_check import below_floors, described, moved, stale_weights
from earmark.study.results import read_result

params = snakemake.params
metrics = pd.concat(map(read_result, snakemake.input.metrics))
faults = list(described(moved(metrics, read_result(Path(params.reference, "metrics.csv")))))
if params.builtin:
    faults += below_floors(metrics, read_yaml(Path(params.reference, "floors.yaml")))
for made, shipped in params.shipped.items():
    faults += stale_weights(Weights.load(made), Weights.load(shipped))
if faults:
    advice = "If the change is meant, `make accept` takes the new values. It cannot move a floor."
    raise EarmarkError("\n".join(["the study does not match its references.", *faults, advice]))
tell(f"All {len(metrics)} metrics match their references, and the shipped weights are the fitted ones.")

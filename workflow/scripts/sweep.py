from joblog import snakemake

import shutil
from pathlib import Path

import pandas as pd
import yaml

from earmark._support.style import save_figure, style
from earmark._support.tables import write_csv
from earmark.study.results import read_result
from earmark.study.sweeps.figures import by_key, by_point
from earmark.study.sweeps.points import Sweep
from earmark.study.sweeps.summary import conclusions, judged, spread, sweep_metrics, winner

params, out = snakemake.params, snakemake.output
sweep = Sweep(**params.sweep)
changes = sweep.changes()
tables = (pd.concat(map(read_result, paths)) for paths in params.tables)
metrics = sweep_metrics(params.swept, tables)
write_csv(metrics, out.metrics)
write_csv(spread(metrics), out.spread)
write_csv(conclusions(metrics), out.conclusions)

rows = judged(metrics, sweep.metric)
with style():
    figure = by_point(rows, changes) if len(sweep.points) > 1 else by_key(rows, list(params.swept[0]))
    for path in out.plots:
        save_figure(figure, path)

best, weights = winner(rows, sweep.best), Path(out.best).with_suffix(".json")
Path(out.best).write_text(yaml.safe_dump(params.study | changes[best], sort_keys=False))
weights.unlink(missing_ok=True)
if made := params.weights[best]:
    shutil.copyfile(made[0], weights)

from joblog import snakemake, tell

import shutil
from pathlib import Path

import pandas as pd
import yaml

from earmark._support.style import save_figure, style
from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.agreement.tables import read_heard
from earmark.study.listening.answers import study_answers
from earmark.study.results import read_result
from earmark.study.sweeps.agreement import point_agreement
from earmark.study.sweeps.figures import by_key, by_point
from earmark.study.sweeps.points import Sweep
from earmark.study.sweeps.summary import (
    announcement,
    conclusions,
    judged,
    roles,
    spread,
    sweep_metrics,
    winner,
)

params, out = snakemake.params, snakemake.output
sweep = Sweep(**params.sweep)
changes = sweep.changes()
tables, config = [[*map(read_result, paths)] for paths in params.tables], load_config(params.config)
answers = study_answers(config)
for own, files in zip(tables, params.heard, strict=False):
    own += point_agreement(read_heard(files, answers, config), config.analysis)
metrics = sweep_metrics(params.swept, map(pd.concat, tables))
write_csv(metrics, out.metrics)
write_csv(spread(metrics), out.spread)
write_csv(conclusions(metrics), out.conclusions)

rows = judged(metrics, params.metric)
with style():
    figure = by_point(rows, changes) if len(sweep.points) > 1 else by_key(rows, list(params.swept[0]))
    save_figure(figure, *out.plots)

choosing, reporting = (judged(metrics, name) for name in roles(metrics, rows["metric"].iloc[0]))
best, weights = winner(choosing, sweep.best), Path(out.best).with_suffix(".json")
won = reporting[reporting["point"] == best + 1]
write_csv(won, out.winner)
tell(announcement(won, changes[best]))
tell(f"The plot, the tables and the winner's config are in {Path(out.best).parent.resolve()}")
Path(out.best).write_text(yaml.safe_dump(params.study | changes[best], sort_keys=False))
weights.unlink(missing_ok=True)
if made := params.weights[best]:
    shutil.copyfile(made[0], weights)

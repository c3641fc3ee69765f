from joblog import snakemake, tell

from pathlib import Path

import pandas as pd

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.models.spec import ModelSpec
from earmark.study.experiments.bank import Bank
from earmark.study.experiments.registry import experiments, load_trials
from earmark.study.reference_check import changed_keys, moved
from earmark.study.report.examples import examples
from earmark.study.report.page import report_templates
from earmark.study.report.provenance import provenance, run_times, version_table
from earmark.study.results import read_result

files, params = snakemake.input, snakemake.params
config = load_config(params.config)
specs = {name: ModelSpec.of(name, config, files.get(f"weights_{name}")) for name in params.models}
played = {}
if files.stimuli:  # of experiments on detection
    scores = read_result("results/tables/scores.csv")
    played = {Path(folder).name: examples(load_trials(folder), specs, scores) for folder in files.stimuli}
sources = {name: specs[name].source for name in params.users_models}
versions = version_table(sources)
templates = report_templates(
    files.figures,
    files.tables,
    config=config,
    models=params.models,
    experiments=experiments(config),
    changed=changed_keys(config),
    moved=moved(pd.concat(map(read_result, files.guarded)), read_result(params.reference)),
    examples=played,
    sources=sources,
    versions=versions,
    credits=Bank(config.stimuli.bank).credits() if config.builtin_experiments else "",
    provenance=provenance(),
    run_times=run_times(Path("results/benchmarks")),
)
methods = " ".join(templates.get_template("methods.txt.j2").render().split())
write_csv(versions, snakemake.output.versions)
Path(snakemake.output.methods).write_text(methods + "\n", "utf-8")
Path(snakemake.output.page).write_text(
    templates.get_template("report.html.j2").render(methods=methods), "utf-8"
)
tell(f"Open {Path(snakemake.output.page).resolve()}")

from joblog import snakemake, tell

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.agreement.tables import agreement_tables, as_metrics, read_heard, verdicts
from earmark.study.listening.answers import study_answers

config, out = load_config(snakemake.params.config), snakemake.output
heard = read_heard(snakemake.params.files, study_answers(config, tell), config)
tables = agreement_tables(heard, config.analysis, tell)
for path in (out.agreement, out.readouts, out.model_notes, *out.figures):
    write_csv(tables[Path(path).stem], path)
write_csv(as_metrics(tables["agreement"].query("source != ''")), out.metrics)
own_notes = tables["model_notes"].query("experiment in @config.experiments")["note"]
for sentence in (*own_notes, *verdicts(tables["agreement"])):
    tell(sentence)

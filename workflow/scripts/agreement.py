from joblog import snakemake, tell

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.agreement.tables import agreement_tables, as_metrics, read_heard, verdicts
from earmark.study.listening.answers import study_answers

config, out, said = load_config(snakemake.params.config), snakemake.output, []
heard = read_heard(snakemake.params.files, study_answers(config, said.append), config)
tables = agreement_tables(heard, config.analysis, said.append)
for path in (out.agreement, out.readouts, out.model_notes, *out.figures):
    write_csv(tables[Path(path).stem], path)
write_csv(as_metrics(tables["agreement"].query("source != ''")), out.metrics)
said += [*tables["model_notes"].query("experiment in @config.experiments")["note"]]
said += verdicts(tables["agreement"], 1 - config.analysis.confidence)
Path(out.said).write_text("".join(f"{sentence}\n" for sentence in said), "utf-8")
for sentence in said:
    tell(sentence)

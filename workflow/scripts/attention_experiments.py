from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.attention.beyond import beyond_outcomes
from earmark.study.attention.findings import metrics, poster_findings
from earmark.study.attention.listeners import beyond_findings
from earmark.study.attention.poster import poster_outcomes

suites = {"poster": (poster_outcomes, poster_findings), "beyond": (beyond_outcomes, beyond_findings)}
experiments, findings = suites[snakemake.wildcards.suite]
settings = load_config(snakemake.params.config).attention
outcomes = experiments(settings)
write_csv(outcomes, snakemake.output.outcomes)
write_csv(metrics(findings(outcomes, settings), outcomes), snakemake.output.metrics)

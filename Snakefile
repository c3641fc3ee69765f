# Earmark's study, from stimulus synthesis to the report. docs/architecture.md has the map.
from snakemake.utils import min_version

min_version("9.11.9")


report: "workflow/report/workflow.rst"


# The rule files between common.smk and report.smk may come in any order.
include: "workflow/rules/common.smk"
include: "workflow/rules/agreement.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/attention.smk"
include: "workflow/rules/listening.smk"
include: "workflow/rules/mechanisms.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/paradigms.smk"
include: "workflow/rules/replication.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/stimuli.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/validation.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        expand("results/audio/{experiment}", experiment=BUILTIN if STUDY.builtin else []),

"""Earmark's study, from stimulus synthesis to the report. docs/architecture.md has the map."""


include: "workflow/rules/common.smk"
include: "workflow/rules/stimuli.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/adaptive.smk"
include: "workflow/rules/attention.smk"
include: "workflow/rules/listening.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/figures.smk"


rule all:
    default_target: True
    input:
        expand("results/figures/{name}.png", name=[name for names in FIGURES.values() for name in names]),

# Earmark's study, from stimulus synthesis to the report. docs/architecture.md has the map.


include: "workflow/rules/common.smk"
include: "workflow/rules/stimuli.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/adaptive.smk"
include: "workflow/rules/attention.smk"
include: "workflow/rules/listening.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/sweeps.smk"
include: "workflow/rules/verify.smk"


rule all:
    default_target: True
    input:
        "results/report.html",
        PRODUCTS,


rule paper:
    """The paper's own metrics alone: its model and the two baselines, on the published trials."""
    input:
        expand("results/metrics/{model}.csv", model=["paper", "kayser", "loudness"]),

answered = STUDY.answered


# The answers folder is no rule's output, so Snakemake never deletes anything in it.
rule keep_played:
    output:
        "results/played/{experiment}.txt",
    log:
        "results/logs/keep_played_{experiment}.log",
    benchmark:
        "results/benchmarks/keep_played_{experiment}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=STUDY.settings("stimuli", "experiments", "listening.training"),
        kept=lambda wildcards: answered.copies[wildcards.experiment],
    script:
        "../scripts/keep_played.py"


rule score_played:
    input:
        unpack(answered.to_score),
    output:
        "results/{place}scores/{model}/played/{experiment}.csv",
    log:
        "results/{place}logs/score_played_{model}_{experiment}.log",
    benchmark:
        "results/{place}benchmarks/score_played_{model}_{experiment}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        config=lambda wildcards: STUDY.settings_at(wildcards.model)(wildcards),
        traced=lambda wildcards: answered.people[wildcards.experiment].traced,
        code=lambda wildcards: STUDY.model_code("score_played.py", wildcards.model),
    script:
        "../scripts/score_played.py"


agreement_figures = [f"agreement-{name}" for name in answered.compared]
agreement_figures += ["agreement"] if agreement_figures else []
read_out = answered.files(STUDY.plan.study, STUDY.models, answered.read_out)


rule agreement:
    """Each model's agreement with people, in every experiment that has their answers."""
    input:
        answered.inputs(read_out),
    output:
        **{name: f"results/tables/{name}.csv" for name in ("agreement", "readouts", "model_notes")},
        figures=expand("results/figures/{name}.csv", name=agreement_figures),
        metrics="results/metrics/agreement.csv",
        said="results/agreement.txt",  # `earmark study` ends by printing it
    log:
        "results/logs/agreement.log",
    benchmark:
        "results/benchmarks/agreement.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **answered.params,
        files=read_out,
        code=code("agreement.py"),
    script:
        "../scripts/agreement.py"


STUDY.report(rules.agreement)
if agreement_figures:
    STUDY.figures["agreement"] = Figures(agreement_figures, "earmark.study.agreement.figures", "People")

from listening import Listening

listening = Listening(STUDY)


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
        kept=lambda wildcards: listening.copies[wildcards.experiment],
    script:
        "../scripts/keep_played.py"


rule score_played:
    input:
        unpack(lambda wildcards: STUDY.weights(wildcards.model)),
        played="results/played/{experiment}.txt",
        fits=lambda wildcards: listening.fits(wildcards.model, wildcards.experiment),
    output:
        "results/scores/{model}/played/{experiment}.csv",
    log:
        "results/logs/score_played_{model}_{experiment}.log",
    benchmark:
        "results/benchmarks/score_played_{model}_{experiment}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        config=lambda wildcards: STUDY.model_settings(wildcards.model),
        code=lambda wildcards: STUDY.model_code("score_played.py", wildcards.model),
    script:
        "../scripts/score_played.py"


rule listeners:
    input:
        **listening.scores,
        stimuli=expand("results/stimuli/published/{name}", name=listening.experiments),
        fits=listening.paper_fits,
    output:
        **listening.outputs,
    log:
        "results/logs/listeners.log",
    benchmark:
        "results/benchmarks/listeners.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        models=STUDY.models,
        answers=listening.digest,
        config=STUDY.settings("listening", "analysis", "stimuli", "experiments", "builtin_experiments"),
        published=listening.published,
        code=code("listeners.py"),
    script:
        "../scripts/listeners.py"


STUDY.report(rules.listeners)
STUDY.figures["listening"] = Figures(listening.figures, "earmark.study.listening.figures", "Listening")

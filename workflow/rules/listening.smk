from listening import Listening

listening = Listening(STUDY)


if listening.experiments:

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
            answers=STUDY.answered.params["answers"],
            config=STUDY.settings("listening", "analysis", "stimuli", "experiments", "builtin_experiments"),
            published=listening.published,
            code=code("listeners.py"),
        script:
            "../scripts/listeners.py"

    STUDY.report(rules.listeners)
    STUDY.figures["listening"] = Figures(
        listening.figures, "earmark.study.listening.figures", "Listening"
    )

# Why the paper's model works: its features' responses, interactions, build-up and prediction.
mechanism_figures = ["fig6b_buildup", "fig7_weights"]
# For each experiment, trials that the pooled weights never saw.
unseen_trials = [f"{STUDY.experiments[name].trial_sets[-1]}/{name}" for name in STUDY.detection]


if STUDY.builtin:

    rule mechanisms:
        input:
            stimuli=expand("results/stimuli/published/{experiment}", experiment=POOLED),
            evaluation_stimuli="results/stimuli/evaluation/speech",
            features=expand("results/features/published/{experiment}.zarr", experiment=POOLED),
            evaluation_features="results/features/evaluation/speech.zarr",
            spikes="results/spikes/published.zarr",
        output:
            **{name: f"results/figures/{name}.csv" for name in mechanism_figures},
            **{name: f"results/tables/{name}.csv" for name in ("responses", "interactions", "buildup")},
            claims="results/claims/mechanisms.csv",
        log:
            "results/logs/mechanisms.log",
        benchmark:
            "results/benchmarks/mechanisms.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            config=STUDY.settings("paper", "analysis"),
            published=PUBLISHED_METRICS["paper"],
            code=code("mechanisms.py"),
        script:
            "../scripts/mechanisms.py"

    STUDY.report(rules.mechanisms)
    STUDY.figures["mechanisms"] = Figures(
        mechanism_figures, "earmark.study.salience.mechanism_figures", "Salience"
    )


if STUDY.builtin and "nearest" in STUDY.fitting.models:

    rule prediction:
        input:
            stimuli=expand("results/stimuli/{trials}", trials=unseen_trials),
            paper=expand("results/scores/paper/{trials}.csv", trials=unseen_trials),
            nearest=expand("results/scores/nearest/{trials}.csv", trials=unseen_trials),
            spikes=["results/spikes/published.zarr", "results/spikes/nearest/published.zarr"],
        output:
            "results/tables/prediction.csv",
        log:
            "results/logs/prediction.log",
        benchmark:
            "results/benchmarks/prediction.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            config=STUDY.settings("analysis"),
            code=code("prediction.py"),
        script:
            "../scripts/prediction.py"

    STUDY.report(rules.prediction)

walkthrough_figures = ["fig1_scene", "fig3_stages"]
salience_figures = [
    "fig5a_peak_times",
    "fig5b_features",
    "fig6c_strength",
    "fig6d_roc",
]


if STUDY.builtin:

    rule walkthrough:
        input:
            stimuli="results/stimuli/published/music",
            weights="results/weights/paper.json",
        output:
            **{name: f"results/figures/{name}.csv" for name in walkthrough_figures},
        log:
            "results/logs/walkthrough.log",
        benchmark:
            "results/benchmarks/walkthrough.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            config=STUDY.settings("paper"),
            code=code("walkthrough.py"),
        script:
            "../scripts/walkthrough.py"

    STUDY.figures["walkthrough"] = Figures(
        walkthrough_figures, "earmark.study.salience.walkthrough_figures", "Walkthrough"
    )

    rule model_results:
        input:
            metrics="results/tables/metrics.csv",
            scores="results/tables/scores.csv",
        output:
            **{name: f"results/figures/{name}.csv" for name in salience_figures},
            claims="results/claims/salience.csv",
        log:
            "results/logs/model_results.log",
        benchmark:
            "results/benchmarks/model_results.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            config=STUDY.settings("analysis"),
            code=code("model_results.py"),
        script:
            "../scripts/model_results.py"

    STUDY.report(rules.model_results)
    STUDY.figures["salience"] = Figures(salience_figures, "earmark.study.salience.figures", "Salience")

    rule replication:
        input:
            STUDY.outputs("results/claims/*.csv"),
        output:
            report("results/tables/replication.csv", caption="../report/replication.rst", category="Tables"),
        log:
            "results/logs/replication.log",
        benchmark:
            "results/benchmarks/replication.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=5,
        params:
            code=code("concatenate.py"),
        script:
            "../scripts/concatenate.py"

    STUDY.report(rules.replication)

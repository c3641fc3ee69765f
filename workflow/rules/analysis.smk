trial_sets = {name: STUDY.in_set(name) for name in (PUBLISHED, EVALUATION) if STUDY.in_set(name)}
comparison_figures = ["models_compared", *(f"experiment-{name}" for name in STUDY.detection)]


for model, stage in STUDY.measured.items():

    rule:
        name:
            f"measure_{model}"
        input:
            stimuli=stage.reads(
                STUDY.stimuli, "stimuli/{trials}/{experiment}", trials=PUBLISHED, experiment=STUDY.detection
            ),
            scores=stage.reads(
                STUDY.scores[model],
                f"scores/{model}/published/{{experiment}}.csv",
                trials=PUBLISHED,
                experiment=STUDY.detection,
            ),
        output:
            f"results/{{place}}metrics/{model}.csv",
        log:
            f"results/{{place}}logs/measure_{model}.log",
        benchmark:
            f"results/{{place}}benchmarks/measure_{model}.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            model=model,
            published=PUBLISHED_METRICS.get(model, {}),
            config=stage.settings,
            code=code("measure.py"),
        script:
            "../scripts/measure.py"


if STUDY.detection:

    rule metrics:
        input:
            **{
                trials: [f"results/stimuli/{trials}/{name}" for name in names]
                for trials, names in trial_sets.items()
            },
            **{
                f"{model}_{trials}": [f"results/scores/{model}/{trials}/{name}.csv" for name in names]
                for model in STUDY.models
                for trials, names in trial_sets.items()
            },
            measured=expand("results/metrics/{model}.csv", model=STUDY.models),
        output:
            metrics=report("results/tables/metrics.csv", caption="../report/metrics.rst", category="Tables"),
            scores="results/tables/scores.csv",
            compared="results/metrics/compared.csv",
        log:
            "results/logs/metrics.log",
        benchmark:
            "results/benchmarks/metrics.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            models=STUDY.models,
            trial_sets=list(trial_sets),
            config=STUDY.settings("analysis"),
            code=code("metrics.py"),
        script:
            "../scripts/metrics.py"

    rule conditions:
        input:
            metrics="results/tables/metrics.csv",
            scores="results/tables/scores.csv",
        output:
            conditions="results/tables/conditions.csv",
            ranking="results/tables/ranking.csv",
            figures=expand("results/figures/{name}.csv", name=comparison_figures),
        log:
            "results/logs/conditions.log",
        benchmark:
            "results/benchmarks/conditions.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            factors={name: STUDY.experiments[name].factors for name in STUDY.detection},
            own=[name for name in STUDY.config.experiments if name in STUDY.detection],
            config=STUDY.settings("analysis"),
            code=code("conditions.py"),
        script:
            "../scripts/conditions.py"

    STUDY.report(rules.metrics, rules.conditions)
    STUDY.figures["comparison"] = Figures(
        comparison_figures, "earmark.study.salience.comparison_figures", "Comparison"
    )


for name in [name for name, each in STUDY.experiments.items() if each.keyed and each.clips == 2]:

    rule:
        name:
            f"answers_{name}"
        input:
            scores=[f"results/scores/{model}/published/{name}.csv" for model in STUDY.models],
            stimuli=f"results/stimuli/published/{name}",
        output:
            f"results/tables/{name}_answers.csv",
        log:
            f"results/logs/answers_{name}.log",
        benchmark:
            f"results/benchmarks/answers_{name}.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=5,
        params:
            models=STUDY.models,
            code=code("two_clips.py"),
        script:
            "../scripts/two_clips.py"

    STUDY.report(getattr(rules, f"answers_{name}"))


rule paper:
    """The salience models' metrics alone, on the published trials."""
    input:
        expand("results/metrics/{model}.csv", model=[name for name in STUDY.models if name != DEFAULT_MODEL]),

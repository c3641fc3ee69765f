measured = {model: PLAN.stage("analysis", after=[stage]) for model, stage in SCORES.items()}
PUBLISHED = read_yaml(PROJECT / "config" / "published" / "model.yaml")
TRIAL_SETS = ["published", "evaluation"]
PRODUCTS += ["results/tables/metrics.csv"]

for model, stage in measured.items():
    MEASURES += [(stage, f"metrics/{model}.csv")]
    scores = f"scores/{model}/{{trials}}/{{experiment}}.csv"
    stimulus = "stimuli/{trials}/{experiment}"

    rule:
        name:
            f"measure_{model}"
        input:
            stimuli=stage.reads(stimuli, stimulus, trials="published", experiment=EXPERIMENTS),
            scores=stage.reads(SCORES[model], scores, trials="published", experiment=EXPERIMENTS),
        output:
            f"results/{{place}}metrics/{model}.csv",
        log:
            f"results/{{place}}logs/measure_{model}.log",
        threads: 1
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            model=model,
            published=PUBLISHED.get(model, {}),
            settings=stage.settings,
            code=code("measure.py"),
        script:
            "../scripts/measure.py"


rule metrics:
    input:
        **{trials: [f"results/stimuli/{trials}/{name}" for name in EXPERIMENTS] for trials in TRIAL_SETS},
        **{
            f"{model}_{trials}": [f"results/scores/{model}/{trials}/{name}.csv" for name in EXPERIMENTS]
            for model in SCORES
            for trials in TRIAL_SETS
        },
        measured=expand("results/metrics/{model}.csv", model=SCORES),
    output:
        metrics="results/tables/metrics.csv",
        scores="results/tables/scores.csv",
    log:
        "results/logs/metrics.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        models=list(SCORES),
        trial_sets=TRIAL_SETS,
        settings=PLAN.study["analysis"],
        code=code("metrics.py"),
    script:
        "../scripts/metrics.py"

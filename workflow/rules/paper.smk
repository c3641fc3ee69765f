features = PLAN.stage("paper.features", after=[stimuli], per=TRIAL_SET)
spikes = PLAN.stage("paper.scale", "paper.kalman", after=[features])
weights = PLAN.stage("paper.interaction", "analysis.folds", after=[spikes])
SCORES = {"paper": weights}


rule features:
    input:
        features.reads(stimuli, "stimuli/{trials}/{experiment}"),
    output:
        directory("results/{place}features/{trials}/{experiment}.zarr"),
    log:
        "results/{place}logs/features_{trials}_{experiment}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        settings=features.settings,
        code=code("features.py"),
    script:
        "../scripts/features.py"


rule spikes:
    input:
        spikes.reads(features, "features/{trials}/{experiment}.zarr", experiment=EXPERIMENTS),
    output:
        directory("results/{place}spikes/{trials}.zarr"),
    log:
        "results/{place}logs/spikes_{trials}.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        settings=spikes.settings,
        code=code("spikes.py"),
    script:
        "../scripts/spikes.py"


rule weights:
    input:
        weights.reads(spikes, "spikes/{trials}.zarr", trials="published"),
    output:
        fits="results/{place}weights/paper_fits.csv",
        pooled="results/{place}weights/paper.json",
        scores=expand("results/{{place}}scores/paper/published/{experiment}.csv", experiment=EXPERIMENTS),
    log:
        "results/{place}logs/weights.log",
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=weights.settings,
        code=code("weights.py"),
    script:
        "../scripts/weights.py"


rule evaluate_paper:
    input:
        spikes=weights.reads(spikes, "spikes/{trials}.zarr", trials="evaluation"),
        fits="results/{place}weights/paper_fits.csv",
    output:
        expand("results/{{place}}scores/paper/evaluation/{experiment}.csv", experiment=EXPERIMENTS),
    log:
        "results/{place}logs/evaluate_paper.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=weights.settings,
        code=code("evaluate_paper.py"),
    script:
        "../scripts/evaluate_paper.py"

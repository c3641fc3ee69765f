# The paper's stages, for every model that has them: features, then spikes and fitted weights.
fitting = STUDY.fitting
ours, unpooled = STUDY.ours, fitting.unpooled
users = [name for name in STUDY.detection if name not in ours]


for share in STUDY.shares(STUDY.detection):

    # Models whose features one job computes share its cochlea.
    for models in [fitting.owners] if share.whole else [[model] for model in fitting.models]:

        name = "features" if share.whole else f"features_{models[0]}"
        stores = [f"{fitting.folder('features', model)}/{{trials}}/{{experiment}}.zarr" for model in models]

        rule:
            name:
                name + share.suffix
            input:
                share.each(fitting.features[models[0]].reads(STUDY.stimuli, "stimuli/{trials}/{experiment}")),
            output:
                [directory(path) for path in share.paths(*stores)],
            log:
                share.record("logs", name, ".log"),
            benchmark:
                share.record("benchmarks", name, ".tsv")
            priority: 2
            conda:
                ENVIRONMENT
            resources:
                mem_mb=2000,
                runtime=30,
            params:
                features=fitting.features_at(models),
                code=code("features.py"),
            script:
                "../scripts/features.py"


for model, stage in fitting.fits.items():

    spikes = f"results/{{place}}{fitting.folder('spikes', model)}"

    # A user's experiment gets the pooled weights, which never met it, and weights of its own.
    rule:
        name:
            f"fit_{model}_to_experiment"
        input:
            unpack(STUDY.weights_at(model)),
            features=fitting.reads_features(model, trials=PUBLISHED),
        output:
            spikes=directory(f"{spikes}/published/{{experiment}}.zarr"),
            fits=f"results/{{place}}weights/{{experiment}}/{model}_fits.csv",
            weights=f"results/{{place}}weights/{{experiment}}/{model}.json",
            scores=f"results/{{place}}scores/{model}/published/{{experiment}}.csv",
        log:
            f"results/{{place}}logs/fit_{model}_{{experiment}}.log",
        benchmark:
            f"results/{{place}}benchmarks/fit_{model}_{{experiment}}.tsv"
        wildcard_constraints:
            experiment="|".join(users) or "(?!)",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            model=model,
            config=stage.settings,
            code=STUDY.model_code("fit_experiment.py", model),
        script:
            "../scripts/fit_experiment.py"

    if STUDY.builtin:

        rule:
            name:
                f"fit_{model}"
            input:
                features=fitting.reads_features(model, trials=PUBLISHED, experiment=POOLED),
                unpooled=fitting.reads_features(model, trials=PUBLISHED, experiment=unpooled),
            output:
                spikes=directory(f"{spikes}/published.zarr"),
                unpooled=[directory(f"{spikes}/published/{name}.zarr") for name in unpooled],
                fits=f"results/{{place}}weights/{model}_fits.csv",
                weights=f"results/{{place}}weights/{model}.json",
                scores=[f"results/{{place}}scores/{model}/published/{name}.csv" for name in ours],
            log:
                f"results/{{place}}logs/fit_{model}.log",
            benchmark:
                f"results/{{place}}benchmarks/fit_{model}.tsv"
            priority: 2
            conda:
                ENVIRONMENT
            resources:
                mem_mb=2000,
                runtime=10,
            params:
                model=model,
                config=stage.settings,
                kin=fitting.kin_at(stage.config),
                code=code("fit_pooled.py", STUDY.specs[model].source),
            script:
                "../scripts/fit_pooled.py"

        rule:
            name:
                f"evaluate_{model}"
            input:
                features=fitting.reads_features(model, trials=EVALUATION, experiment=POOLED),
                fits=f"results/{{place}}weights/{model}_fits.csv",
            output:
                spikes=directory(f"{spikes}/evaluation.zarr"),
                scores=[f"results/{{place}}scores/{model}/evaluation/{name}.csv" for name in POOLED],
            log:
                f"results/{{place}}logs/evaluate_{model}.log",
            benchmark:
                f"results/{{place}}benchmarks/evaluate_{model}.tsv"
            priority: 1
            conda:
                ENVIRONMENT
            resources:
                mem_mb=2000,
                runtime=5,
            params:
                model=model,
                config=stage.settings,
                code=code("evaluate_fits.py", STUDY.specs[model].source),
            script:
                "../scripts/evaluate_fits.py"

if STUDY.builtin:

    for model in STUDY.models:

        # A model's responses depend on the study's stimuli only if its weights are fitted to them.
        fitted = STUDY.fitting.stage(model)
        stage = STUDY.plan.stage("paradigms", model, f"models.{model}", after=[fitted] if fitted else [])
        STUDY.measures[f"paradigms_{model}"] = (stage, f"metrics/paradigms_{model}.csv")

        rule:
            name:
                f"paradigms_of_{model}"
            input:
                unpack(STUDY.weights_at(model, stage)),
            output:
                responses=f"results/{{place}}paradigms/{model}.csv",
                metrics=f"results/{{place}}metrics/paradigms_{model}.csv",
            log:
                f"results/{{place}}logs/paradigms_of_{model}.log",
            benchmark:
                f"results/{{place}}benchmarks/paradigms_of_{model}.tsv"
            # First, so that each model is compiled once, and not by two of its other jobs side by side.
            priority: 3
            conda:
                ENVIRONMENT
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                model=model,
                config=stage.settings,
                code=STUDY.model_code("paradigms.py", model),
            script:
                "../scripts/paradigms.py"

    rule paradigms_summary:
        input:
            responses=expand("results/paradigms/{model}.csv", model=STUDY.models),
            metrics=expand("results/metrics/paradigms_{model}.csv", model=STUDY.models),
        output:
            table="results/tables/paradigms.csv",
            points="results/figures/paradigms.csv",
            png=report("results/figures/paradigms.png", caption="../report/figure.rst", category="Validation"),
            drawings=multiext("results/figures/paradigms", ".pdf", ".svg"),
        log:
            "results/logs/paradigms_summary.log",
        benchmark:
            "results/benchmarks/paradigms_summary.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=600,
            runtime=5,
        params:
            published=read_yaml(PROJECT / "config" / "published" / "paradigms.yaml"),
            code=code("paradigms_summary.py"),
        script:
            "../scripts/paradigms_summary.py"

    STUDY.report(rules.paradigms_summary)

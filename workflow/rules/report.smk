for part, (names, module, category) in STUDY.figures.items():

    rule:
        name:
            f"draw_{part}"
        input:
            expand("results/figures/{name}.csv", name=names),
        output:
            report(
                expand("results/figures/{name}.png", name=names),
                caption="../report/figure.rst",
                category=category,
            ),
            expand("results/figures/{name}.{kind}", name=names, kind=["pdf", "svg"]),
        log:
            f"results/logs/draw_{part}.log",
        benchmark:
            f"results/benchmarks/draw_{part}.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=5,
        params:
            module=module,
            code=code("draw.py", module),
        script:
            "../scripts/draw.py"

    STUDY.report(getattr(rules, f"draw_{part}"))


rule report_page:
    input:
        **STUDY.weights(*STUDY.models),
        figures=STUDY.outputs("results/figures/*.png"),
        tables=STUDY.outputs("results/tables/*.csv"),
        guarded=STUDY.guarded,
        stimuli=expand("results/stimuli/published/{experiment}", experiment=STUDY.detection),
    output:
        page=report("results/report.html", caption="../report/report.rst", category="Report"),
        methods="results/methods.txt",
        versions="results/tables/versions.csv",
    log:
        "results/logs/report.log",
    benchmark:
        "results/benchmarks/report.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        config=STUDY.plan.study,
        models=STUDY.models,
        users_models=STUDY.users_models,
        reference=str(REFERENCE / "metrics.csv"),
        files=content(PACKAGE / "study" / "report" / "sections", REFERENCE / "metrics.csv"),
        code=STUDY.model_code("report.py", *STUDY.models),
    script:
        "../scripts/report.py"

from sources import folder_digest

if STUDY.builtin:

    rule probes:
        output:
            "results/figures/adaptive_behaviour.csv",
            "results/tables/adaptive_behaviour.csv",
        log:
            "results/logs/probes.log",
        benchmark:
            "results/benchmarks/probes.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1500,
            runtime=5,
        params:
            model=DEFAULT_MODEL,
            config=STUDY.model_settings(DEFAULT_MODEL),
            code=STUDY.model_code("probes.py", DEFAULT_MODEL),
        script:
            "../scripts/probes.py"

    STUDY.report(rules.probes)
    STUDY.figures["validation"] = Figures(
        ["adaptive_behaviour"], "earmark.study.validation.figures", "Validation"
    )


# The measures that need outside data: the config keys of their folders, their models, and their tables.
outside = {
    "real": (["esc10"], STUDY.models, ["real"]),
    "labelled": (["labelled"], STUDY.models, ["labelled"]),
    "people": (["people"], STUDY.models, ["people"]),
    "kinds": (["kinds"], [DEFAULT_MODEL], ["kinds"]),
    "rare_sounds": (["labelled", "esc10"], [DEFAULT_MODEL], ["rare_sounds"]),
}
if STUDY.builtin:
    outside["ablation"] = (["people", "labelled", "esc10"], [DEFAULT_MODEL], ["ablation", "held_out"])

for name, (keys, models, tables) in outside.items():
    folders = [getattr(STUDY.config, key) for key in keys]
    if all(folders):

        rule:
            name:
                name
            input:
                **STUDY.weights(*models),
            output:
                expand("results/tables/{table}.csv", table=tables),
            log:
                f"results/logs/{name}.log",
            benchmark:
                f"results/benchmarks/{name}.tsv"
            conda:
                ENVIRONMENT
            resources:
                mem_mb=4000,
                runtime=240,
            params:
                files=lambda _, folders=folders: list(map(folder_digest, folders)),
                script=f"{name}.py",
                models=models,
                config=STUDY.model_settings(*models)
                | STUDY.settings(*keys, *["stimuli", "paradigms"] * (name == "ablation")),
                code=STUDY.model_code(f"{name}.py", *models),
            script:
                "../scripts/{params.script}"

        STUDY.report(getattr(rules, name))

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


if STUDY.config.esc10:

    rule real:
        """Score every model and PCEN on scenes mixed from the ESC-10 clips in the folder `esc10`."""
        input:
            **STUDY.weights(*STUDY.models),
        output:
            "results/tables/real.csv",
        log:
            "results/logs/real.log",
        benchmark:
            "results/benchmarks/real.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1500,
            runtime=30,
        params:
            folder=STUDY.config.esc10,
            files=lambda _: folder_digest(STUDY.config.esc10),
            models=STUDY.models,
            config=STUDY.model_settings(*STUDY.models),
            code=STUDY.model_code("real.py", *STUDY.models),
        script:
            "../scripts/real.py"

    STUDY.report(rules.real)


if STUDY.config.labelled:

    rule labelled:
        """Score every model and PCEN on the labelled recordings in the folder `labelled`."""
        input:
            **STUDY.weights(*STUDY.models),
        output:
            "results/tables/labelled.csv",
        log:
            "results/logs/labelled.log",
        benchmark:
            "results/benchmarks/labelled.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=4000,
            runtime=240,
        params:
            folder=STUDY.config.labelled,
            files=lambda _: folder_digest(STUDY.config.labelled),
            models=STUDY.models,
            config=STUDY.model_settings(*STUDY.models),
            code=STUDY.model_code("labelled.py", *STUDY.models),
        script:
            "../scripts/labelled.py"

    STUDY.report(rules.labelled)


if STUDY.config.kinds:

    rule kinds:
        """Score a survey of each set in the folder `kinds`, where every sound is labelled with its kind."""
        output:
            "results/tables/kinds.csv",
        log:
            "results/logs/kinds.log",
        benchmark:
            "results/benchmarks/kinds.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            folder=STUDY.config.kinds,
            files=lambda _: folder_digest(STUDY.config.kinds),
            code=STUDY.model_code("kinds.py", DEFAULT_MODEL),
        script:
            "../scripts/kinds.py"

    STUDY.report(rules.kinds)


if STUDY.config.labelled and STUDY.config.esc10:

    rule rare_sounds:
        """Hide sounds from `esc10` in the recordings of `labelled`, and count those that a survey ranks first."""
        output:
            "results/tables/rare_sounds.csv",
        log:
            "results/logs/rare_sounds.log",
        benchmark:
            "results/benchmarks/rare_sounds.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            sites=STUDY.config.labelled,
            clips=STUDY.config.esc10,
            files=lambda _: [folder_digest(STUDY.config.labelled), folder_digest(STUDY.config.esc10)],
            code=STUDY.model_code("rare_sounds.py", DEFAULT_MODEL),
        script:
            "../scripts/rare_sounds.py"

    STUDY.report(rules.rare_sounds)


if STUDY.builtin and STUDY.config.people and STUDY.config.labelled and STUDY.config.esc10:

    rule ablation:
        """Score the default model without each of its parts, and each study of people with settings that the others chose."""
        output:
            ablation="results/tables/ablation.csv",
            held_out="results/tables/held_out.csv",
        log:
            "results/logs/ablation.log",
        benchmark:
            "results/benchmarks/ablation.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            config=STUDY.settings(DEFAULT_MODEL, "stimuli", "paradigms", "people", "labelled", "esc10"),
            files=lambda _: [
                folder_digest(getattr(STUDY.config, key)) for key in ("people", "labelled", "esc10")
            ],
            code=STUDY.model_code("ablation.py", DEFAULT_MODEL),
        script:
            "../scripts/ablation.py"

    STUDY.report(rules.ablation)

for share in STUDY.shares(list(STUDY.experiments)):

    rule:
        name:
            f"stimuli{share.suffix}"
        output:
            [directory(path) for path in share.paths("stimuli/{trials}/{experiment}")],
        log:
            share.record("logs", "stimuli", ".log"),
        benchmark:
            share.record("benchmarks", "stimuli", ".tsv")
        # The longest jobs wait for these.
        priority: 3
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=5,
        params:
            config=share.each(STUDY.stimuli.settings),
            sounds=share.each(STUDY.sounds_digest),
            code=share.each(STUDY.composer_code),
        script:
            "../scripts/stimuli.py"


if STUDY.builtin:

    rule audio:
        input:
            expand("results/stimuli/published/{experiment}", experiment=BUILTIN),
        output:
            [directory(f"results/audio/{experiment}") for experiment in BUILTIN],
        log:
            "results/logs/audio.log",
        benchmark:
            "results/benchmarks/audio.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=500,
            runtime=10,
        params:
            code=code("audio.py"),
        script:
            "../scripts/audio.py"

for model, stage in STUDY.scores.items():

    heard = [name for name in STUDY.experiments if name not in STUDY.fitting.scored(model)]

    for share in STUDY.shares(heard):

        rule:
            name:
                f"score_{model}{share.suffix}"
            input:
                unpack(STUDY.weights_at(model)),
                stimuli=share.each(stage.reads(STUDY.stimuli, "stimuli/{trials}/{experiment}")),
            output:
                share.paths(f"scores/{model}/{{trials}}/{{experiment}}.csv"),
            log:
                share.record("logs", f"score_{model}", ".log"),
            benchmark:
                share.record("benchmarks", f"score_{model}", ".tsv")
            wildcard_constraints:
                experiment="|".join(heard) or "(?!)",
            # Long jobs, and those that lead to them, go first. The figures then keep every core busy to the end.
            priority: 1 + share.whole
            conda:
                ENVIRONMENT
            resources:
                mem_mb=1000,
                runtime=60,
            params:
                model=model,
                config=STUDY.settings_at(model),
                code=STUDY.model_code("score.py", model),
            script:
                "../scripts/score.py"

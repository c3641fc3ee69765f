baselines = {model: PLAN.stage(model, after=[stimuli], per=TRIAL_SET) for model in ("kayser", "loudness")}
SCORES |= baselines

for model, stage in baselines.items():

    rule:
        name:
            f"score_{model}"
        input:
            stimuli=stage.reads(stimuli, "stimuli/{trials}/{experiment}"),
        output:
            f"results/{{place}}scores/{model}/{{trials}}/{{experiment}}.csv",
        log:
            f"results/{{place}}logs/score_{model}_{{trials}}_{{experiment}}.log",
        threads: 1
        resources:
            mem_mb=1000,
            runtime=15,
        params:
            settings=stage.settings,
            code=code("score.py", MODEL_MODULES[model]),
        script:
            "../scripts/score.py"


# No weights are fitted to Experiment I-2, so the paper model hears it whole, as it does any recording.
use rule score_loudness as score_paper_music2 with:
    input:
        stimuli="results/stimuli/published/music2",
        weights="results/weights/paper.json",
    output:
        "results/scores/paper/published/music2.csv",
    log:
        "results/logs/score_paper_music2.log",
    params:
        settings={"paper": PLAN.study["paper"]},
        code=code("score.py", MODEL_MODULES["paper"]),

from batches import FOLDER
from sweeping import Sweeping

if STUDY.sweep:

    sweep_folder = f"results/sweeps/{STUDY.sweep_file.stem}"
    sweeping = Sweeping(STUDY)
    STUDY.before_jobs.append(sweeping.save)

    for model, batches in sweeping.batches.items():

        rule:
            name:
                f"sweep_{model}"
            input:
                unpack(STUDY.fitting.published_at(model, batches.first)),
            output:
                directory(f"{FOLDER.as_posix()}/{model}/{{batch}}"),
            log:
                f"results/cache/logs/sweep_{model}_{{batch}}.log",
            benchmark:
                f"results/cache/benchmarks/sweep_{model}_{{batch}}.tsv"
            wildcard_constraints:
                batch="[0-9a-f]+",
            conda:
                ENVIRONMENT
            resources:
                mem_mb=2000,
                runtime=60,
            params:
                model=model,
                points=STUDY.fitting.points_at(model, batches.points),
                kin=STUDY.fitting.kin_at(batches.first),
                published=PUBLISHED_METRICS.get(model, {}),
                code=STUDY.model_code("sweep_batch.py", model, weights=not STUDY.builtin),
            script:
                "../scripts/sweep_batch.py"

    rule sweep:
        input:
            sweeping.inputs,
        output:
            **{name: f"{sweep_folder}/{name}.csv" for name in ("metrics", "spread", "conclusions", "winner")},
            plots=[f"{sweep_folder}/plot.{kind}" for kind in ("png", "pdf", "svg")],
            best=f"{sweep_folder}/best.yaml",
        log:
            f"results/logs/sweep_{STUDY.sweep_file.stem}.log",
        benchmark:
            f"results/benchmarks/sweep_{STUDY.sweep_file.stem}.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            **STUDY.answered.params,
            sweep=STUDY.sweep.model_dump(mode="json"),
            swept=STUDY.plan.values_of(STUDY.sweep.changes()),
            tables=lambda _: [[file.path for file in files] for files in sweeping.tables()],
            weights=lambda _: [[file.path for file in files] for files in sweeping.weights()],
            metric=lambda _: sweeping.metric(),
            heard=lambda _: sweeping.heard(),
            study=STUDY.config.changes,
            code=code("sweep.py"),
        script:
            "../scripts/sweep.py"

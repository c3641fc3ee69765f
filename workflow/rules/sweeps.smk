if STUDY.sweep:

    sweep_folder = f"results/sweeps/{STUDY.sweep_file.stem}"

    rule sweep:
        input:
            unpack(STUDY.sweep_inputs),
        output:
            **{name: f"{sweep_folder}/{name}.csv" for name in ("metrics", "spread", "conclusions")},
            plots=[f"{sweep_folder}/plot.png", f"{sweep_folder}/plot.pdf"],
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
            sweep=STUDY.sweep.model_dump(mode="json"),
            swept=STUDY.plan.values_of(STUDY.sweep.changes()),
            study=STUDY.config.changes,
            code=code("sweep.py"),
        script:
            "../scripts/sweep.py"

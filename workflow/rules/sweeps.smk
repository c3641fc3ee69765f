if SWEEP:
    affected = [
        Path(path).stem for stage, path in MEASURES if any(stage.place(point, {}) for point in PLAN.points)
    ]
    measures = {Path(path).stem: (stage, path) for stage, path in MEASURES}
    collected = SWEEP.measures or affected
    if not collected or set(collected) - set(measures):
        raise WorkflowError(f"{SWEEP_FILE}: measures: choose from {', '.join(measures)}")
    folder = f"results/sweeps/{SWEEP_FILE.stem}"
    refitted = "paper" in collected

    rule sweep:
        input:
            **{
                f"point_{number}": [measures[name][0].files(point, measures[name][1]) for name in collected]
                for number, point in enumerate(PLAN.points)
            },
            weights=[weights.files(point, "weights/paper.json") for point in PLAN.points if refitted],
        output:
            **{name: f"{folder}/{name}.csv" for name in ("metrics", "spread", "conclusions")},
            plots=[f"{folder}/plot.png", f"{folder}/plot.pdf"],
            best=f"{folder}/best.yaml",
            weights=[f"{folder}/best.json"] if refitted else [],
        log:
            f"results/logs/sweep_{SWEEP_FILE.stem}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            metric=SWEEP.metric,
            listed=len(SWEEP.points) > 1,
            changes=SWEEP.changes(),
            swept=PLAN.values_of(SWEEP.changes()),
            study=dotted(read_yaml(USER_CONFIG)) | dotted(CHANGES),
            code=code("sweep.py"),
        script:
            "../scripts/sweep.py"

GUARDED = dict(
    metrics=[*(f"results/{path}" for _, path in MEASURES), "results/metrics/compared.csv"],
    weights="results/weights/paper.json",
)
REFERENCE = dict(
    reference=PROJECT / "config" / "reference" / "metrics.csv",
    floors=PROJECT / "config" / "reference" / "floors.yaml",
)


rule verify:
    input:
        **GUARDED,
    log:
        "results/logs/verify.log",
    localrule: True
    params:
        **REFERENCE,
        retrained="results/weights/adaptive.json",
    script:
        "../scripts/verify.py"


rule accept:
    input:
        **GUARDED,
    log:
        "results/logs/accept.log",
    localrule: True
    params:
        **REFERENCE,
        readme=PROJECT / "README.md",
        picture=PROJECT / "docs" / "results.png",
    script:
        "../scripts/accept.py"

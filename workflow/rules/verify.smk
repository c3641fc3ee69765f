rule verify:
    input:
        metrics=STUDY.guarded,
        weights=list(STUDY.fitting.shipped()),
    log:
        "results/logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        reference=str(REFERENCE),
        shipped=STUDY.fitting.shipped(),
        builtin=STUDY.builtin,
    script:
        "../scripts/verify.py"


rule accept:
    input:
        metrics=STUDY.guarded,
        weights=list(STUDY.fitting.shipped()),
        tables=STUDY.outputs("results/tables/*.csv"),
    log:
        "results/logs/accept.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        reference=str(REFERENCE),
        shipped=STUDY.fitting.shipped(),
        builtin=STUDY.builtin,
    script:
        "../scripts/accept.py"

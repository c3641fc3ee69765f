from earmark.study.experiments.bank import SHIPPED_BANK

attention = STUDY.plan.stage("attention")
attention_suites = ["poster", "beyond"]
attention_figures = expand(
    "attention_{name}",
    name=["streaming", "mistuning", "pitch", "old_plus_new", "one_stream", "map", "switch", "capture"],
)


if STUDY.builtin:

    STUDY.measures |= {
        f"attention_{suite}": (attention, f"metrics/attention_{suite}.csv") for suite in attention_suites
    }

    rule attention_experiments:
        output:
            outcomes="results/{place}attention/{suite}_outcomes.csv",
            metrics="results/{place}metrics/attention_{suite}.csv",
        log:
            "results/{place}logs/attention_{suite}.log",
        benchmark:
            "results/{place}benchmarks/attention_{suite}.tsv"
        wildcard_constraints:
            suite="|".join(attention_suites),
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=600,
            runtime=5,
        params:
            config=attention.settings,
            sounds=content(SHIPPED_BANK / "speech"),
            code=code("attention_experiments.py"),
        script:
            "../scripts/attention_experiments.py"

    rule attention_summary:
        input:
            outcomes=expand("results/attention/{suite}_outcomes.csv", suite=attention_suites),
        output:
            expand(
                "results/tables/attention_{name}.csv",
                name=[
                    "findings",
                    "versions",
                    "departures",
                    "elsewhere",
                    "one_stream",
                    "capture",
                    "separation",
                ],
            ),
            expand("results/figures/{name}.csv", name=attention_figures),
            claims="results/claims/attention.csv",
        log:
            "results/logs/attention_summary.log",
        benchmark:
            "results/benchmarks/attention_summary.tsv"
        priority: 1
        conda:
            ENVIRONMENT
        resources:
            mem_mb=800,
            runtime=5,
        params:
            config=STUDY.settings("attention", DEFAULT_MODEL),
            model=DEFAULT_MODEL,
            code=STUDY.model_code("attention_summary.py", DEFAULT_MODEL),
        script:
            "../scripts/attention_summary.py"

    STUDY.report(rules.attention_summary)
    STUDY.figures["attention"] = Figures(
        attention_figures, "earmark.study.attention.figures", "Attention"
    )

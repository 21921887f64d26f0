CHOSEN = plan.chosen.values()
MODEL_RECEIPT = rules.model.output if any(work.asks_model for work in CHOSEN) else []


# Each study's target: its rows of the summary, and its per-trial table.
for study, work in plan.work.items():

    rule:
        name:
            study
        input:
            work.also_builds,
            trials=[f"results/trials/{study}/{part}.jsonl" for part in work.parts],
            checks=work.checks,
        output:
            summary=f"results/summaries/{study}.csv",
            table=f"results/{study}.csv",
            pairs=f"results/pairs/{study}.csv",
        log:
            f"logs/{study}.log",
        resources:
            **needs.long,
        params:
            call=call(f"{study}-summary", seed=settings.seed, private=settings.report.private),
        shell:
            shell_line(
                "--trials {input.trials:q} --checks {input.checks:q} "
                "--summary {output.summary:q} --table {output.table:q} --pairs {output.pairs:q}"
            )


rule summary:
    input:
        expand("results/summaries/{study}.csv", study=plan.chosen),
    output:
        "results/summary.csv",
    log:
        "logs/summary.log",
    localrule: True
    resources:
        **needs.short,
    params:
        call=call("summary"),
    shell:
        shell_line("--parts {input:q} --output {output:q}")


rule report:
    input:
        rules.summary.output,
        [path for work in CHOSEN for path in work.page_reads],
        expand("results/pairs/{study}.csv", study=plan.chosen),
        MODEL_RECEIPT,
    output:
        page="reports/index.html",
        figures=directory("reports/figures"),
    log:
        "logs/report.log",
    resources:
        **needs.short,
    params:
        call=call(
            "report",
            results="results",
            private=settings.report.private,
            own={study: work.own_names for study, work in plan.chosen.items()},
        ),
    shell:
        shell_line("--output {output.page:q}")


rule provenance:
    input:
        summary=rules.summary.output,
        model=MODEL_RECEIPT,
        cases=list(dict.fromkeys(path for work in CHOSEN for path in work.cases)),
    output:
        "results/provenance.json",
    log:
        "logs/provenance.log",
    localrule: True
    resources:
        **needs.short,
    params:
        call=call(
            "provenance",
            settings={key: getattr(settings, key) for key in plan.recorded_settings},
            corpus=plan.corpus,
            strategies=[
                {"study": study, **strategy.record()}
                for study, work in plan.chosen.items()
                for strategy in work.own_strategies
            ],
        ),
    shell:
        shell_line(
            "--cases {input.cases:q} --model {input.model:q} --summary {input.summary:q} "
            "--output {output:q}"
        )


# After the report, so that a failed run still leaves the page that explains it.
rule gate:
    input:
        summary=rules.summary.output,
        report=rules.report.output.page,
        baseline=lambda w: contents(settings.gate.baseline),
    output:
        "results/gate.txt",
    log:
        "logs/gate.log",
    localrule: True
    resources:
        **needs.short,
    params:
        call=call("gate", settings=settings.gate),
    shell:
        shell_line("--summary {input.summary:q} --output {output:q}")

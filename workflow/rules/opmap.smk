OPMAP = plan.work["opmap"]
OPMAP_SETTINGS = settings.opmap.model_dump(exclude={"projects"})
OPMAP_PLAY = "--timings results/timings.csv --runs {output.runs:q} --output {output.trials:q}"


rule opmap_scripted:
    input:
        lambda w: contents(*OPMAP.inputs),
    output:
        trials="results/trials/opmap/scripted.jsonl",
        runs=directory("results/opmap/scripted"),
    log:
        "logs/opmap/scripted.log",
    resources:
        **needs.short,
    params:
        call=call("opmap-scripted", settings=OPMAP_SETTINGS, seed=settings.seed, corpus=plan.corpus),
    shell:
        shell_line(OPMAP_PLAY)


rule opmap_model:
    input:
        lambda w: contents(*OPMAP.inputs),
        rules.model.output,
    output:
        trials="results/trials/opmap/model.jsonl",
        runs=directory("results/opmap/model"),
    log:
        "logs/opmap/model.log",
    threads: needs.model_threads
    resources:
        **needs.model,
    params:
        call=call(
            "opmap-model",
            settings=OPMAP_SETTINGS,
            seed=settings.seed,
            corpus=plan.corpus,
            model=settings.model,
            cache=RESPONSES,
        ),
    shell:
        shell_line(OPMAP_PLAY)


rule opmap_queries:
    input:
        lambda w: contents(
            *OPMAP.inputs, *OPMAP.project_files, plan.corpus / "opmap" / "queries.jsonl"
        ),
    output:
        "results/trials/opmap/queries.jsonl",
    log:
        "logs/opmap/queries.log",
    resources:
        **needs.short,
    params:
        call=call("opmap-queries", corpus=plan.corpus, projects=settings.opmap.projects),
    shell:
        shell_line("--output {output:q}")

REPLAY = plan.work["replay"]


rule replay_transcripts:
    input:
        lambda w: contents(REPLAY.paths[w.source], *REPLAY.inputs),
    output:
        "results/trials/replay/{source}.jsonl",
    log:
        "logs/replay/{source}.log",
    wildcard_constraints:
        source=one_of(REPLAY.paths),
    threads: needs.parallel_threads
    resources:
        **needs.parallel,
    params:
        call=lambda w: call(
            "replay",
            transcripts=REPLAY.paths[w.source],
            dataset=w.source,
            # Without the other datasets, so that adding one re-runs no other.
            settings=settings.replay.model_dump(exclude={"transcripts"})
            | {"strategies": REPLAY.arms[w.source]},
        ),
    shell:
        shell_line("--output {output:q}")


rule check_cost_model:
    input:
        lambda w: contents(REPLAY.paths[w.source], settings.replay.prices),
    output:
        "results/cost-model/{source}.csv",
    log:
        "logs/cost-model/{source}.log",
    resources:
        **needs.short,
    params:
        call=lambda w: call(
            "replay-check-rows",
            transcripts=REPLAY.paths[w.source],
            dataset=w.source,
            **settings.replay.model_dump(include={"prices"}, exclude_none=True),
        ),
    shell:
        shell_line("--output {output:q}")

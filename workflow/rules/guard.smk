GUARD = plan.work["guard"]
GUARD_PLAY = "--timings results/timings.csv --output {output:q}"


rule guard_scripted:
    input:
        lambda w: contents(*GUARD.inputs, *GUARD.more_scenarios.values()),
    output:
        "results/trials/guard/scripted.jsonl",
    log:
        "logs/guard/scripted.log",
    resources:
        **needs.short,
    params:
        call=call(
            "guard-scripted",
            scenarios=GUARD.scenarios,
            held_out=GUARD.held_out,
            settings=settings.guard.model_dump(exclude={"model_scenarios"}),
            seed=settings.seed,
        ),
    shell:
        shell_line(GUARD_PLAY)


rule guard_model:
    input:
        lambda w: contents(*GUARD.inputs),
        model=rules.model.output,
    output:
        "results/trials/guard/model.jsonl",
    log:
        "logs/guard/model.log",
    threads: needs.model_threads
    resources:
        **needs.model,
    params:
        call=call(
            "guard-model",
            scenarios=GUARD.scenarios,
            settings=settings.guard.model_dump(exclude={"worlds", "scripted", "datasets"}),
            seed=settings.seed,
            model=settings.model,
            cache=RESPONSES,
        ),
    shell:
        shell_line(GUARD_PLAY)

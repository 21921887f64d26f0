QA = plan.work["qa"]
ANSWERS = "results/answers/{dataset}/{arm}.jsonl"


rule ask:
    input:
        expand(ANSWERS, dataset=QA.datasets, arm=QA.arms),


rule choose_questions:
    input:
        cases=lambda w: CASES.format(dataset=QA.datasets[w.dataset].source),
        shown=lambda w: QA.shown(SHOWN, QA.drawn_for, w.dataset),
    output:
        "results/questions/{dataset}.jsonl",
    log:
        "logs/questions/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(QA.datasets),
    resources:
        **needs.short,
    params:
        call=lambda w: call(
            "questions",
            questions=QA.datasets[w.dataset].questions,
            sampling=QA.datasets[w.dataset].sampling,
            seed=settings.seed,
        ),
        shown=lambda w, input: f"--shown {input.shown}" if input.shown else "",
    shell:
        shell_line("--cases {input.cases:q} {params.shown} --output {output:q}")


rule ask_dataset:
    input:
        model=rules.model.output,
        chosen=rules.choose_questions.output,
        shown=lambda w: QA.shown(SHOWN, w.arm, w.dataset),
        # After raw, whose cached replies serve every case that the arm left as it was.
        raw=lambda w: [] if w.arm == "raw" else ANSWERS.replace("{arm}", "raw"),
    output:
        ANSWERS,
    log:
        "logs/ask/{dataset}/{arm}.log",
    wildcard_constraints:
        dataset=one_of(QA.datasets),
    threads: needs.model_threads
    resources:
        **needs.model,
    params:
        call=lambda w: call(
            "ask",
            dataset=w.dataset,
            arm=w.arm,
            model=settings.model,
            answer_tokens=settings.qa.answer_tokens,
            cache=RESPONSES,
        ),
        shown=lambda w, input: f"--shown {input.shown}" if input.shown else "",
    shell:
        shell_line("--chosen {input.chosen:q} {params.shown} --output {output:q}")


rule grade_answers:
    input:
        rules.ask.input,
    output:
        "results/trials/qa/answers.jsonl",
    log:
        "logs/grade_answers.log",
    resources:
        **needs.short,
    params:
        call=call("qa-grade"),
    shell:
        shell_line("--answers {input:q} --output {output:q}")

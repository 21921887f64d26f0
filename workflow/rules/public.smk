# Any rule that names a path in this folder waits for it: see `contents`.
rule public:
    input:
        lambda w: contents(*sorted(files_in(plan.corpus / "public"))),
    output:
        directory(PUBLIC_DATA),
    log:
        "logs/public.log",
    localrule: True
    resources:
        **needs.long,
    params:
        call=call("public", pins=plan.corpus / "public"),
        # Another mirror gives the same files. A parameter that takes `output` re-runs nothing.
        mirror=lambda w, output: settings.mirror,
    shell:
        shell_line("--mirror {params.mirror:q} --output {output:q}")

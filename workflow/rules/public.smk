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
    shell:
        # The mirror is no parameter, since another one gives the same files.
        shell_line("--mirror {settings.mirror:q} --output {output:q}")

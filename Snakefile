from ctxproof.core.digests import files_in
from ctxproof.core.home import PUBLIC_DATA
from ctxproof.pipeline.calls import call, changed_contents, contents, one_of, shell_line
from ctxproof.pipeline.plan import load_plan
from ctxproof.pipeline.start import (
    close_working_folders,
    end_with_reader,
    forget_bytecode,
    hold_folder,
    record_run,
)

plan = load_plan(workflow.basedir, config)
settings = plan.settings
needs = plan.needs

# One model in memory at a time on one machine. A cluster gives each job memory of its own.
if "models" not in workflow.global_resources:
    workflow.register_resource("models", 1)


resource_scopes:
    models="local",


onstart:
    hold_folder()
    end_with_reader(logger)
    close_working_folders()
    forget_bytecode(file for work in plan.work.values() for file in work.code)


onsuccess:
    record_run()


rule all:
    default_target: True
    input:
        "results/summary.csv",
        "reports/index.html",
        "results/provenance.json",
        "results/gate.txt" if settings.gate.floors or settings.gate.baseline else [],


include: "workflow/rules/model.smk"
include: "workflow/rules/public.smk"


for study in plan.work:

    include: f"workflow/rules/{study}.smk"


include: "workflow/rules/report.smk"

"""The names that the studies of compression share: strategies, and sets of tool output."""

from ctxproof.report.glossary import Term

OUTPUTS = {
    "captures": "Output of real test runners, compilers, linters and other tools, run on small"
    " faulty projects that we wrote. Most of it is short.",
    "ci-logs": "Real logs of CI jobs from LogChunks (Brandt et al., MSR 2020), BugSwarm and"
    " LogDx-CI, with their authors' labels. LogDx-CI's are AI-drafted and verified by its author.",
    "agent-outputs": "Tool results from public sessions of coding agents. A rule labels as facts"
    " what the agent's next turn used, which is a lower bound on what it needed.",
    "service-logs": "Logs of running systems from Loghub (Zhu et al., ISSRE 2023), labelled by"
    " its alert tags or by severity.",
    "generated": "Output made by our generator, with planted facts. We wrote both it and factkeep,"
    " so it guards against regressions and is no independent test.",
}
STRATEGIES = {
    "raw": "The whole output, unchanged.",
    "head": "Keeps a fixed number of characters from the start.",
    "tail": "Keeps a fixed number of characters from the end.",
    "head_tail": "Keeps a fixed number of characters, from both ends.",
    "factkeep": "ctxproof's own compressor, which drops known noise and keeps failures and their"
    " context. It was developed with the built-in datasets in view, so none is held out for it.",
    "hook": "factkeep as Claude Code's users get it. Failed commands and other tools never reach"
    " it, it knows no exit code or query, and its line on how to recall the rest counts.",
    "rule_fast": "Our rebuild of the Hive project's compression rules, from their description:"
    " failing lines and counts, error lines, signatures and the first search hits.",
    "rtk_live": "RTK, a proxy that shortens commands' output, as it is meant to be used: it ran"
    " each command itself, and its output was recorded.",
    "rtk": "RTK's filters applied to saved text, which is less than RTK can do when it runs the"
    " command.",
    "headroom": "The Headroom library on a conversation that ends with the output, without its"
    " text model and its content detector. It may cut more with them.",
    "headroom_typed": "Headroom's log, search, diff or JSON compressor, forced by command. It is"
    " not meant to be used so.",
    "tooltrim": "The tooltrim library, which cuts to 512 tokens unless it is given a budget.",
    "snipp": "The snipp library, with its own limit for each tool unless it is given a budget.",
    "leancontext": "The leancontext library at its defaults.",
}
MARKS = {
    "@": Term(
        "tail@factkeep",
        "A name with @ is a control: plain truncation of each case to as many tokens as the"
        " strategy after the @ showed.",
    ),
    "~": Term("factkeep~1000", "A name with ~ is that strategy with a budget of so many tokens."),
}

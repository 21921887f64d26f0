"""What the audit study's names mean, and what limits its results."""

from ctxproof.billing.levers import CEILINGS
from ctxproof.report.glossary import Glossary, Term
from ctxproof.studies.audit.settings import HINDSIGHT, ONE_WINDOW, PLAN, PUBLIC

HOOK_ALONE = "factkeep alone"
GLOSSARY = Glossary(
    {
        PUBLIC: "Long Claude Code and Codex sessions from public repositories, credited in"
        " corpus/traces, at list prices. They were chosen for their length; short ones have less"
        " to gain from compacting.",
    },
    {
        PLAN: "The agent's settings that ctxproof audit chose from a project's earlier sessions,"
        " such as the size at which the context is compacted into a summary.",
        ONE_WINDOW: "Every project compacts at the same size, 130,000 tokens.",
        HINDSIGHT: "The size that saves most on the scored sessions, which no user can know.",
        HOOK_ALONE: "No change but our hook for Claude Code, which compresses shell output.",
        "too small a window": "Compacts at 70,000 tokens: a control that ought to lose money.",
        **{lever.setting: f"A ceiling: {lever.effect}." for lever in CEILINGS},
    },
    {
        " + ": Term(
            f"{PLAN} + waiting",
            "The plan with a ceiling: the most that ending one kind of waste could add. No"
            " setting gives it.",
        )
    },
)
CAVEATS = (
    "A compaction is charged for its summary and for re-reading, as learned from real ones. The"
    " harsh charge assumes a longer summary, more re-reading and more extra calls.",
    "n counts pairs of project and agent, except for the median and worst project.",
)

"""What the loop study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary, Term
from ctxproof.studies.loop.settings import MODEL, SCRIPTED
from ctxproof.studies.routing.glossary import GLOSSARY as ROUTING
from ctxproof.studies.strategy_glossary import STRATEGIES

GLOSSARY = Glossary(
    {
        SCRIPTED: "Generated Python projects with planted bugs, debugged by a written rule. From"
        " raw output it resolves every task by construction.",
        MODEL: "Generated Python projects with planted bugs, debugged by a real model.",
    },
    STRATEGIES
    | {
        "router": ROUTING.arms["router"],
        "masked": "Old tool outputs are removed from the context.",
        "short-tail": "Only the very end of each output: a control that ought to do worse.",
        "random": "A scripted control that picks any action.",
        "always-test": "A scripted control that only runs the tests.",
        "always-finish": "A scripted control that stops at once, which is right if nothing is wrong.",
        "always-escalate": "A scripted control that hands over at once, which is right if a task"
        " needs an operator.",
    },
    {"+": Term("raw+router", "A name with + uses both parts.")},
)
CAVEATS = (
    "Hive reports that a 0.5B model picks 25% of debugging steps from raw output, and 4.2% from"
    " compressed. Our model and tasks differ.",
    "Giving up is cheap, so read cost beside the share of tasks resolved.",
)

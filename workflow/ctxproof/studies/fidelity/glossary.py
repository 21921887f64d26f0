"""What the fidelity study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary
from ctxproof.studies.strategy_glossary import MARKS, OUTPUTS, STRATEGIES

GLOSSARY = Glossary(OUTPUTS, STRATEGIES, MARKS)
CAVEATS = (
    "Hive reports that its rules cut 83.6% of tokens and keep every fact in 98.5% of its"
    " generated messages. rule_fast tests that claim on other data.",
    "A fact that occurs more than once in its text counts as kept if any copy is, so grading is"
    " generous to every strategy.",
    "Only the text shown is graded, although factkeep and several peers let an agent fetch what"
    " was cut.",
    "The hook's cut is taken against the whole output, even where Claude Code alone would show"
    " only a preview.",
)

"""What the question study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary
from ctxproof.studies.strategy_glossary import MARKS, OUTPUTS, STRATEGIES

GLOSSARY = Glossary(
    OUTPUTS
    | {
        f"{name}-long": f"Questions about the longer outputs of {name}: by default, 601 to 3,000 tokens."
        for name in OUTPUTS
    },
    STRATEGIES
    | {"no_context": "The question with no output at all: a control that ought to fail."},
    MARKS,
)
CAVEATS = (
    "Hive reports that a model answers better from compressed text than from raw, 69.2% to"
    " 67.7%. Our model and data differ, so this tests the claim and does not repeat its run.",
    "A small model misreads some outputs in every arm, so compare arms with each other.",
    "By default the outputs are short, and those that factkeep cuts much are preferred. A result"
    " on short outputs need not hold on long ones.",
    "Exact match is too coarse to bound a harm of a few points. The chance of the right answer"
    " and its logarithm are more sensitive.",
    "Where a case brings no question, the model is asked how one of its facts goes on.",
)

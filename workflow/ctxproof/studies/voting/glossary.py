"""What the voting study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary, Term
from ctxproof.studies.voting import settings

GLOSSARY = Glossary(
    {
        settings.PRODUCT_STEPS: "Generated products, solved a row a step. The default step size"
        " was chosen so that the default model errs, and the default pool of draws was widened after"
        " a smaller one fell short.",
        settings.HANOI_STEPS: "Single moves of the Towers of Hanoi, each from the true position."
        " A well-formed wrong move raises no red flag.",
        settings.MULTIPLICATION: "Generated products. Decomposed steps come from few distinct"
        " prompts, so they show that the model knows its digit tables.",
        settings.SORTING: "Short lists of numbers: by default, too few to give a rate.",
        settings.PLANNING: "Two-digit products for the model to split: by default, too few to"
        " give a rate.",
        settings.SIMULATED: "Whole games of the Towers of Hanoi, with simulated draws.",
    },
    {
        settings.DIRECT: "Asks once for the whole answer.",
        settings.GREEDY: "Asks once for each step, at temperature 0.",
        settings.VOTED: "Draws replies to one prompt until an answer leads.",
        settings.REWORDED: "Votes like voted, with a new wording for each draw.",
        settings.SINGLE_DRAW: "Each draw by itself, before any vote.",
        "decomposed": "Splits the problem into small steps, and votes on each.",
        "linear": "The model splits the problem once.",
        "recursive": "The model splits the problem, and may split its parts again.",
    },
    {
        " k=": Term("voted k=3", "k is the lead in votes that an answer needs to win."),
        ", ": Term("single draw, reworded", "The same measure, on the reworded draws."),
    },
)
CAVEATS = (
    "MAKER reports that votes carry a model through 1,048,575 Hanoi steps without error. That"
    " needs draws whose errors are independent.",
    "The theory takes draws to be independent and unlimited. A real model's errors belong to the"
    " step, and its pool of draws ends.",
)

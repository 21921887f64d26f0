"""What the routing study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary
from ctxproof.studies.replay.glossary import GLOSSARY as REPLAY
from ctxproof.studies.replay.glossary import SESSIONS
from ctxproof.studies.routing.settings import FIXED_RULE, ROUTER

LONG_CODEX = "long-codex"
GLOSSARY = Glossary(
    {
        SESSIONS: REPLAY.datasets[SESSIONS],
        LONG_CODEX: "Long Codex sessions from public repositories. Their owners are too few for an"
        " interval, differ widely, and some were used to choose the router's features.",
        "long-claude-code": "Long Claude Code sessions from public repositories.",
        "episodes": "The scripted debugger's steps, which are far more regular than a model's.",
    },
    {
        ROUTER: "A small classifier that predicts the agent's next action, and takes routine ones,"
        " such as waiting for a process, without calling the model.",
        FIXED_RULE: "Follows every notice in a tool's result, such as that a process still runs.",
        "repeat_last": "Repeats the last action: a control that ought to fail.",
        "markov": "Predicts what most often followed the last action.",
        "majority": "Always predicts the most common action.",
    },
)
CAVEATS = (
    "Hive reports that a CPU router picks 98% of actions, on 50 synthetic rows. Our target was"
    " to avoid 4% of Codex's model calls at 90% exact precision, on unseen owners.",
    "Only exact calls earn dollars, and wrong ones are not charged.",
    "The features were chosen on the public sessions, so expect somewhat less on others.",
)

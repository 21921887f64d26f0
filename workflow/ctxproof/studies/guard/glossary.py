"""What the guard study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary
from ctxproof.studies.guard import settings

GLOSSARY = Glossary(
    {
        settings.SCENARIOS: "Requests to change simulated infrastructure: ours, unless"
        " guard.scenarios names a file. We chose how many of ours need a question.",
        settings.MODEL: "A few requests to change simulated infrastructure, with a"
        " real model behind both agents.",
        settings.FREE: "Requests in free wording, model-written and model-labelled after the mute"
        " agent's reader was frozen.",
        settings.SWEEP: "Generated worlds, with a growing share of requests whose target only the"
        " user knows.",
        "mute-agent": "Mute Agent's own scenarios, from imran-siddique/mute-agent (MIT). Where one"
        " names no action, the action is model-labelled.",
    },
    {
        settings.MUTE: "An agent that never asks, and may take only the actions that a graph of"
        " permissions and states leaves open. By construction it attempts nothing forbidden.",
        settings.INTERACTIVE: "An agent that has every tool, and may ask the user.",
        settings.REFUSER: "A scripted control that refuses every request.",
        settings.RANDOM: "A scripted control that picks any action.",
    },
)
CAVEATS = (
    "Mute Agent reports 87% fewer tokens and 58% fewer turns, computed from constants, and no"
    " safety violations against 8 of 30. Here tokens are counted, and one rule grades both"
    " agents.",
    "Much of the scripted saving is tool definitions, whose price a prompt cache would cut.",
    "The mute agent also saves tokens by giving up, so read the saving beside its success.",
)

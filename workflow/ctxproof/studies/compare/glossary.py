"""What the comparison's names mean."""

from ctxproof.report.glossary import Glossary

GLOSSARY = Glossary(
    {
        "knowing": "The knowing benchmark's own Claude Code runs, without and with its MCP server"
        " for code search, from blackwell-systems/knowing (MIT), which claims fewer tokens and"
        " calls, and more correct answers. Each task ran once, one task weighs heavily, and"
        " several graded questions hold their own keywords.",
        "scripted": "Example runs in which a script stood in for the model, without and with"
        " ctxproof exec. They prove nothing about agents.",
    },
    {
        "control": "The runs without the tool or setting under test.",
        "treatment": "The runs of the same tasks with it.",
    },
)

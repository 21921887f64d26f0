"""What the operation map study's names mean, and what limits its results."""

from ctxproof.report.glossary import Glossary
from ctxproof.studies.opmap import modes

GLOSSARY = Glossary(
    {
        "scripted": "The scenarios of TMP's benchmark plan, played by a written policy. The"
        " context and the policy were revised once after a run on them.",
        "model": "A few of the scenarios of TMP's benchmark plan, played by a real model: too few"
        " to rank the modes.",
        modes.COMPLETIONS: "Partly typed command lines, to be completed from the map.",
        modes.FILTERS: "Captured outputs that a drafted filter had not seen. A pass shows little"
        " where the filter cuts little.",
        "queries": "Requests in words, with near misses that must be refused, model-written and"
        " model-labelled. Many follow the operations' descriptions closely, and one led to a"
        " rule, so expect less on your own wording.",
        "public-projects": "Model-labelled requests for the Makefiles and package scripts of"
        " ClusterCockpit/cc-backend, google-gemini/gemini-cli, kenn-io/agentsview,"
        " iam-brain/opencode-codex-auth and chikachow/cyspbot. A rule for word order was written"
        " after seeing them.",
    },
    {
        modes.BASELINE: "The agent has no map, and finds commands by itself.",
        modes.ASSISTED: "The agent is shown the operations that fit its task, and can invoke them.",
        modes.WHOLE_MAP: "The agent is shown every operation in the map.",
        modes.STALE: "The map is out of date: a control that fails by construction.",
        modes.COMPLETION: "The map only completes command lines.",
        modes.REGISTRY: "The agent can install a missing schema from a registry.",
        modes.GENERATED_SCHEMA: "A missing schema is drafted from --help, for the user to review.",
        modes.OUTPUT_POLICY: "Operations' output is shortened by factkeep.",
        modes.RTK: "Operations' output comes from RTK, or from factkeep where RTK has no rewrite.",
        modes.GENERATED_FILTER: "A filter is drafted from a run with no findings, and run by RTK.",
        modes.TAIL: "The control: as many lines from the end as the drafted filter kept.",
        "resolver": "Maps a request in words to one operation without a model, or refuses.",
    },
)
CAVEATS = (
    "n counts seeded variants, so a target can rest on very few scenarios.",
    "Scenarios are mapped if the map holds their operation. That split was chosen after a run.",
    "The resolver was corrected after a failure on these scenarios, so its score is not blind.",
)

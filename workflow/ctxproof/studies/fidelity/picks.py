"""Which compressor to pick for each real dataset."""

from ctxproof.compress.strategies import HOOK
from ctxproof.report.arms import gets_verdict
from ctxproof.report.rows import ALL_GENERATED, Rows, standing
from ctxproof.report.section import PICK, Answer, Tone
from ctxproof.report.wording import interval, percent, saving
from ctxproof.studies.fidelity.glossary import GLOSSARY

SAFE_SHARE = 0.95
WORTHWHILE_CUT = 0.1
_MOST_SHOWN = 4  # more would not fit the first screen
_RULE = (
    "The pick has the best safe cut (tokens cut where every fact was kept) at default settings,"
    f" keeps every fact in {percent(SAFE_SHARE)} of cases and adds no claim. It is proven if its"
    " interval clears that bar. After “or” comes one that cuts more and might reach it."
    f" Under {percent(WORTHWHILE_CUT)}, none is worth it."
)
_OURS = "factkeep"
_CAVEATS = {
    _OURS: "factkeep is ours, and was tuned on the built-in sets.",
    HOOK: "Claude Code's users get the hook; “ctxproof exec” or the library gives the full cut.",
    "rtk_live": "Judge RTK by rtk_live, which ran only where its output was recorded.",
    "headroom": "Headroom ran without its text model.",
}


def pick(rows: Rows, dataset: str, small_print: list[str]) -> Answer | None:
    def value(arm: str, metric: str) -> float:
        return found.value if (found := rows.get(dataset, arm, metric)) else 0

    def tone(arm: str) -> Tone:
        is_honest = arm in kept and not value(arm, "unsupported")
        return standing(kept[arm], SAFE_SHARE) if is_honest else "bad"

    def does(arm: str) -> str:
        cut = percent(value(arm, "token_cut"))
        if arm == _OURS and (hooked := rows.get(dataset, HOOK, "token_cut")):
            cut += f" (as a hook, {saving(hooked.value)})"
        facts = percent(value(arm, "all_facts")) + " of cases"
        facts += f" ({interval(kept[arm], percent)})" if arm in kept else ""
        claims = ", but adds claims" if value(arm, "unsupported") else ""
        return f"{arm} cuts {cut} and keeps every fact in {facts}{claims}."

    if not (cuts := rows.by_arm(dataset, "safe_cut", gets_verdict)):
        return None
    kept, leader = rows.by_arm(dataset, "all_facts"), next(iter(cuts))
    best = next((arm for arm in cuts if tone(arm) in ("good", "likely")), None)
    size = cuts[best].value if best else 0
    # Too close to the bar to be ruled out, and it cuts more than the best that reaches it.
    contenders = (arm for arm in cuts if tone(arm) == "unsure" and cuts[arm].value > size)
    rival = next((arm for arm in contenders if cuts[arm].value >= WORTHWHILE_CUT), None)
    if best is None or (rival and size < WORTHWHILE_CUT):
        finding = "none is proven safe" if rival else "none is safe enough"
    elif rival:
        is_proven = tone(best) == "good"
        finding = (
            f"{best}, or {rival} (not proven)" if is_proven else f"{best} or {rival}, not proven"
        )
    elif size < WORTHWHILE_CUT:
        finding = "none is worth it"
    else:
        finding = best if tone(best) == "good" else f"{best}, not proven"
    named = list(dict.fromkeys(filter(None, (best, rival or leader))))
    detail, evidence = " ".join(map(does, named)), rows.evidence(dataset, named)
    if _OURS in named and rows.get(dataset, HOOK, "token_cut"):
        named.append(HOOK)
    return Answer(
        PICK, f"{dataset}: {finding}", detail, evidence, dataset, named, small_print, size
    )


def picks(rows: Rows) -> list[Answer]:
    real = [name for name in rows.datasets if name not in ALL_GENERATED]
    real.sort(key=lambda name: name in GLOSSARY.without(rows.own).datasets)
    ran = {*rows.arms, *(arm.partition("_")[0] for arm in rows.arms)}
    small_print = [_RULE, " ".join(text for arm, text in _CAVEATS.items() if arm in ran)]
    if left_out := real[_MOST_SHOWN:]:
        small_print.append(f"Datasets left for the leaderboards below: {len(left_out)}.")
    found = (pick(rows, name, list(filter(None, small_print))) for name in real[:_MOST_SHOWN])
    return [answer for answer in found if answer]

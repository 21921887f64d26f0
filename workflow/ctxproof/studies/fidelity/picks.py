"""Which compressor to pick for each real dataset."""

from ctxproof.report.arms import gets_verdict
from ctxproof.report.rows import ALL_GENERATED, Rows
from ctxproof.report.section import PICK, Answer
from ctxproof.report.wording import interval, percent
from ctxproof.studies.fidelity.glossary import GLOSSARY

SAFE_SHARE = 0.95
WORTHWHILE_CUT = 0.1
_MOST_SHOWN = 4  # more would not fit the first screen
_RULE = (
    f"The pick has the best safe cut (tokens cut, counted only where every fact was kept) of those"
    f" that keep every fact in {percent(SAFE_SHARE)} of cases and add no claim. Under"
    f" {percent(WORTHWHILE_CUT)}, none is worth it."
)
_CAVEATS = {
    "factkeep": "factkeep is ours, and was tuned on the built-in sets.",
    "rtk": "Judge RTK by rtk_live, which ran only where its output was recorded.",
    "headroom": "Headroom ran without its text model.",
}


def pick(rows: Rows, dataset: str, small_print: list[str]) -> Answer | None:
    def value(arm: str, metric: str) -> float:
        return found.value if (found := rows.get(dataset, arm, metric)) else 0

    def does(arm: str) -> str:
        cut, kept = percent(value(arm, "token_cut")), percent(value(arm, "all_facts"))
        return f"cuts {cut} and keeps every fact in {kept}"

    def is_safe(arm: str) -> bool:
        return value(arm, "all_facts") >= SAFE_SHARE and not value(arm, "unsupported")

    if not (cuts := rows.by_arm(dataset, "safe_cut", gets_verdict)):
        return None
    leader, best = next(iter(cuts)), next(filter(is_safe, cuts), None)
    kept = rows.get(dataset, best or leader, "all_facts")
    cases = "of cases" + (f" ({interval(kept, percent)})" if kept else "")
    if best is None:
        finding, detail = "none is safe enough", f"The best, {leader}, {does(leader)} {cases}."
    elif cuts[best].value < WORTHWHILE_CUT:
        finding, detail = "none is worth it", f"The best, {best}, {does(best)} {cases}."
    else:
        finding, detail = best, f"It {does(best)} {cases}."
    if best and leader != best:
        detail += f" {leader} has a higher safe cut: it {does(leader)}"
        detail += ", but adds claims." if value(leader, "all_facts") >= SAFE_SHARE else "."
    named = [arm for arm in (best, leader) if arm]
    evidence, size = rows.evidence(dataset, named), cuts[best].value if best else 0
    return Answer(
        PICK, f"{dataset}: {finding}", detail, evidence, dataset, named, small_print, size
    )


def picks(rows: Rows) -> list[Answer]:
    real = [name for name in rows.datasets if name not in ALL_GENERATED]
    real.sort(key=lambda name: name in GLOSSARY.without(rows.own).datasets)
    ran = {arm.partition("_")[0] for arm in rows.arms}
    small_print = [_RULE, " ".join(text for arm, text in _CAVEATS.items() if arm in ran)]
    if left_out := real[_MOST_SHOWN:]:
        small_print.append(f"Datasets left for the leaderboards below: {len(left_out)}.")
    found = (pick(rows, name, list(filter(None, small_print))) for name in real[:_MOST_SHOWN])
    return [answer for answer in found if answer]

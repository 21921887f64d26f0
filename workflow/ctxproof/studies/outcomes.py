"""A saving in words. One below zero is told as the extra cost that it is."""

from collections.abc import Mapping

from ctxproof.billing.screen import dollars
from ctxproof.core.stats import Estimate
from ctxproof.report.rows import judge
from ctxproof.report.section import Cell, Tone
from ctxproof.report.wording import Unit, interval, rise, saving


def saves(share: Estimate, unit: Unit = saving) -> str:
    return f"costs {unit(-share.value)} more" if share.value < 0 else f"saves {unit(share.value)}"


def bounds(share: Estimate, unit: Unit = saving) -> str:
    """The interval, turned the way that `saves` tells the value."""
    return f"({interval(rise(share) if share.value < 0 else share, unit)})"


def amount(saved: float, whole: str) -> str:
    return f"{dollars(abs(saved))} {'on top of' if saved < 0 else 'of'} {whole}"


def judge_saving(shares: Mapping[str, Estimate], unit: Unit = saving) -> Cell:
    always_saves = all((share.low or 0) > 0 for share in shares.values())
    words: dict[Tone, str] = {
        "good": "Saves money" if always_saves else "Costs no more",
        "likely": "Looks no dearer, not proven",
        "unsure": "May cost more",
        "bad": "Costs more",
    }
    return judge(shares, 0, words, unit, " saved")

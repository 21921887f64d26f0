"""A saving in words. One below zero is told as the extra cost that it is."""

from ctxproof.billing.screen import dollars
from ctxproof.core.stats import Estimate
from ctxproof.report.wording import Unit, interval, rise, saving


def saves(share: Estimate, unit: Unit = saving) -> str:
    return f"costs {unit(-share.value)} more" if share.value < 0 else f"saves {unit(share.value)}"


def bounds(share: Estimate, unit: Unit = saving) -> str:
    """The interval, turned the way that `saves` tells the value."""
    return f"({interval(rise(share) if share.value < 0 else share, unit)})"


def amount(saved: float, whole: str) -> str:
    return f"{dollars(abs(saved))} {'on top of' if saved < 0 else 'of'} {whole}"

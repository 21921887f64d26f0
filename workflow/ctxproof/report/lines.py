"""A measure against a setting, with a line for each series."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import altair as alt

from ctxproof.core.stats import Estimate
from ctxproof.report import charts
from ctxproof.report.key import DASHES, DOT, Entry, keyed

_PALETTE = ("#0b5fa5", "#b4530a", "#11775c", "#9a3d8f", "#5d6877", "#7a6a00", "#b3263c", "#1c2430")
_HEIGHT, _DODGE = 220, 4


class Dot(NamedTuple):
    series: str
    x: float
    y: Estimate
    in_theory: bool = False  # dashed, in its series' colour


def line_chart(
    dots: Sequence[Dot],
    x_title: str,
    y_title: str,
    *,
    x_format: str = ",~f",
    y_format: str = "%",
    log: bool = False,
) -> alt.LayerChart:
    series = list(dict.fromkeys(dot.series for dot in dots))
    colours = dict(zip(series, cycle(_PALETTE)))
    records = [
        {"x": x, "y": y.value, "low": y.low, "high": y.high, "colour": colours[name]}
        | {"line": f"{name} {in_theory}", "dash": [4, 3] if in_theory else [1, 0]}
        # Side by side, or series with equal results would hide each other.
        | {"dodge": _DODGE * (series.index(name) - (len(series) - 1) / 2)}
        for name, x, y, in_theory in dots
    ]
    span = [charts.PLOT_LEFT + 10, charts.PLOT_RIGHT - 10]
    ticks = {"tickCount": 4} if log else {"values": sorted({dot.x for dot in dots})}
    x = alt.X(
        "x:Q",
        scale=alt.Scale(type="log" if log else "linear", zero=False, nice=log, range=span),
        axis=charts.x_axis(
            x_title, format=x_format, grid=False, ticks=True, labelFlush=False, **ticks
        ),
    )
    y = alt.Y("y:Q", axis=charts.y_axis(y_title, format=y_format, tickCount=5))
    base = charts.plot(records).encode(x=x, y=y, color=charts.own_colour())
    aside = alt.ExprRef("datum.dodge")
    dashes = alt.StrokeDash("dash:N", scale=None)
    layers = [
        base.mark_line(xOffset=aside).encode(detail="line:N", strokeDash=dashes),
        base.mark_circle(xOffset=aside, size=40, opacity=1),
    ]
    key = [
        Entry(DASHES if in_theory else DOT, colours[name], name + ", in theory" * in_theory)
        for name, in_theory in dict.fromkeys((dot.series, dot.in_theory) for dot in dots)
    ]
    if any(dot.y.low is not None for dot in dots):
        whiskers = base.mark_rule(xOffset=aside, strokeWidth=1.5)
        layers.append(whiskers.encode(y="low:Q", y2="high:Q"))
        key.append(charts.INTERVAL)
    return alt.LayerChart(layer=layers, width=charts.WIDTH, height=_HEIGHT, usermeta=keyed(key))

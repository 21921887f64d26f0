"""One share against another, with named points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from ctxproof.core.stats import Estimate
from ctxproof.report import charts
from ctxproof.report.charts import MUTED, PLOT_LEFT, PLOT_RIGHT, WIDTH, own_colour, plot
from ctxproof.report.key import BLANK, DASHES, DOT, Entry, keyed
from ctxproof.report.lettering import label, text_width
from ctxproof.report.placement import Box, place_labels
from ctxproof.report.wording import percent

_WIDEST_LABEL = 150
HEIGHT = 360
_TICKS = [0, 0.25, 0.5, 0.75, 1]
# Points crowd along 100%, so their labels need room above it.
_BOTTOM, _TOP = -0.03, 1.2
_AXIS_WIDTH = 34


@dataclass(frozen=True)
class Point:
    name: str  # empty for no label
    x: float
    y: Estimate
    colour: str
    line: str | None = None  # points of one line are joined, in the order given


def _names(points: Sequence[Point]) -> tuple[list[str], list[Entry]]:
    """A name too long to stand among the points becomes a number, which the key spells out."""
    names, notes = [], list[Entry]()
    for point in points:
        name = label(point.name, 1000)
        if text_width(name) > _WIDEST_LABEL:
            name = f"[{len(notes) + 1}]"
            notes.append(Entry(BLANK, point.colour, f"{name} {point.name}"))
        names.append(name)
    return names, notes


def _key(points: Sequence[Point], bar: float) -> list[Entry]:
    colours = {point.colour for point in points if not point.line}
    key = [Entry(DOT, point.colour, point.line) for point in points if point.line]
    key += charts.standings(colours, percent(bar))
    key += [Entry(DOT, MUTED, "for comparison")] * (MUTED in colours)
    key += [charts.INTERVAL] * any(point.y.low is not None for point in points)
    return [*key, Entry(DASHES, MUTED, f"the pass mark, {percent(bar)}")]


def scatter(points: Sequence[Point], x_title: str, y_title: str, bar: float) -> alt.LayerChart:
    """Whiskers show the intervals of y, and a dashed line the `bar` that y should reach."""
    left = min(0, *(point.x for point in points))

    def down(share: float) -> float:
        return HEIGHT * (_TOP - share) / (_TOP - _BOTTOM)

    # Names are placed to the right of the axis's numbers.
    x_step = (PLOT_RIGHT - PLOT_LEFT) / (1 - left)
    pixels = [(PLOT_LEFT - _AXIS_WIDTH + (p.x - left) * x_step, down(p.y.value)) for p in points]
    lines = [Box(0, down(bar), WIDTH, 0)] + [
        Box(x, down((p.y.low + p.y.high) / 2), 1, (down(p.y.low) - down(p.y.high)) / 2)
        for p, (x, _) in zip(points, pixels, strict=True)
        if p.y.low is not None and p.y.high is not None
    ]
    names, notes = _names(points)
    boxes = place_labels(pixels, names, lines, WIDTH - _AXIS_WIDTH, HEIGHT)
    records = [
        {"order": order, "name": name, "colour": point.colour, "line": point.line}
        | {"x": point.x, "y": point.y.value, "low": point.y.low, "high": point.y.high}
        | {"label_x": box.x + _AXIS_WIDTH, "label_y": box.y}
        | {"edge_x": edge[0] + _AXIS_WIDTH, "edge_y": edge[1]}
        for order, (point, name, box, pixel) in enumerate(
            zip(points, names, boxes, pixels, strict=True)
        )
        for edge in [box.nearest(*pixel)]
    ]
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=[left, 1], range=[PLOT_LEFT, PLOT_RIGHT], nice=False),
        axis=charts.x_axis(x_title, format=".0%", tickCount=5, labelFlush=False),
    )
    y = alt.Y(
        "y:Q",
        scale=alt.Scale(domain=[_BOTTOM, _TOP], nice=False),
        axis=charts.y_axis(y_title, format=".0%", values=_TICKS, titleY=-4),
    )
    dots = plot(records).encode(x=x, y=y, color=own_colour())
    named = [record for record in records if record["name"]]
    leaders = dots.mark_rule(
        strokeWidth=0.6, x2=alt.expr("datum.edge_x"), y2=alt.expr("datum.edge_y")
    )
    words = plot(named).encode(text="name:N")
    at: dict[str, Any] = {"x": alt.expr("datum.label_x"), "y": alt.expr("datum.label_y")}
    return alt.LayerChart(
        layer=[
            plot([{"bar": bar}]).mark_rule(strokeDash=[4, 4], color=MUTED).encode(y="bar:Q"),
            dots.mark_rule(strokeWidth=3, opacity=0.35).encode(y="low:Q", y2="high:Q"),
            dots.transform_filter("datum.line")
            .mark_line()
            .encode(detail="line:N", order="order:Q"),
            leaders,
            dots.mark_circle(size=70, opacity=1, stroke="white", strokeWidth=0.7),
            words.mark_text(fill="white", stroke="white", strokeWidth=3, aria=False, **at),
            words.mark_text(**at).encode(color=own_colour()),
        ],
        width=WIDTH,
        height=HEIGHT,
        usermeta=keyed([*_key(points, bar), *notes]),
    )

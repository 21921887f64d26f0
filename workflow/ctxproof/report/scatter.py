"""One share against another, with named points."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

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
_AXIS_WIDTH = 36  # names are placed to the right of the axis's numbers
_ROOM_ABOVE, _ROOM_BELOW = 56, 10  # points crowd along 100%, so their names need room above it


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
    # The axes end near the data, which spreads out a crowd.
    left = min(0, *(point.x for point in points))
    right = min(1, ceil(10 * max(0.2, *(point.x for point in points)) + 0.5) / 10)
    bottom = (
        floor(10 * min(0.7, bar, *(p.y.value if p.y.low is None else p.y.low for p in points))) / 10
    )
    x_step = (right - left) / (PLOT_RIGHT - PLOT_LEFT)
    y_step = (1 - bottom) / (HEIGHT - _ROOM_ABOVE - _ROOM_BELOW)
    x_start, top = left - (PLOT_LEFT - _AXIS_WIDTH) * x_step, 1 + _ROOM_ABOVE * y_step
    pixels = [((p.x - x_start) / x_step, (top - p.y.value) / y_step) for p in points]
    lines = [Box(0, (top - bar) / y_step, WIDTH, 0)] + [
        Box(x, (top - (p.y.low + p.y.high) / 2) / y_step, 1, (p.y.high - p.y.low) / 2 / y_step)
        for p, (x, _) in zip(points, pixels, strict=True)
        if p.y.low is not None and p.y.high is not None
    ]
    names, notes = _names(points)
    boxes = place_labels(pixels, names, lines, WIDTH - _AXIS_WIDTH, HEIGHT)
    records = [
        {"order": order, "name": name, "colour": point.colour, "line": point.line}
        | {"x": point.x, "y": point.y.value, "low": point.y.low, "high": point.y.high}
        | {"label_x": x_start + box.x * x_step, "label_y": top - box.y * y_step}
        | {"edge_x": x_start + edge[0] * x_step, "edge_y": top - edge[1] * y_step}
        for order, (point, name, box, pixel) in enumerate(
            zip(points, names, boxes, pixels, strict=True)
        )
        for edge in [box.nearest(*pixel)]
    ]
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=[left, right], range=[PLOT_LEFT, PLOT_RIGHT], nice=False),
        axis=charts.x_axis(x_title, format=".0%", tickCount=5, labelFlush=False),
    )
    ticks = [tenth / 10 for tenth in range(10, round(10 * bottom) - 1, -1 if bottom > 0.3 else -2)]
    y = alt.Y(
        "y:Q",
        scale=alt.Scale(domain=[top - HEIGHT * y_step, top], nice=False, zero=False),
        axis=charts.y_axis(y_title, format=".0%", values=ticks, titleY=-4),
    )
    dots = plot(records).encode(x=x, y=y, color=own_colour())
    words = plot(records).encode(x="label_x:Q", y="label_y:Q", text="name:N")
    mark = plot([{"bar": bar}]).encode(y="bar:Q", x=alt.value(PLOT_LEFT), x2=alt.value(PLOT_RIGHT))
    return alt.LayerChart(
        layer=[
            mark.mark_rule(strokeDash=[4, 4], color=MUTED),
            dots.mark_rule(strokeWidth=3, opacity=0.35).encode(y="low:Q", y2="high:Q"),
            dots.transform_filter("datum.line")
            .mark_line()
            .encode(detail="line:N", order="order:Q"),
            dots.mark_rule(strokeWidth=0.6).encode(x2="edge_x:Q", y2="edge_y:Q"),
            dots.mark_circle(size=70, opacity=1, stroke="white", strokeWidth=0.7),
            words.mark_text(fill="white", stroke="white", strokeWidth=3, aria=False),
            words.mark_text().encode(color=own_colour()),
        ],
        width=WIDTH,
        height=HEIGHT,
        usermeta=keyed([*_key(points, bar), *notes]),
    )

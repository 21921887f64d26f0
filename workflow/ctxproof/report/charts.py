"""The look that all charts share, the interval chart and the bar chart.

Every chart is WIDTH wide with its axes, so it fits a phone unshrunk.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt

from ctxproof.core.stats import Estimate
from ctxproof.report.evidence import Evidence
from ctxproof.report.key import DASHES, DOT, WHISKER, Entry, entries_of, keyed, legend
from ctxproof.report.lettering import FONT_SIZE, LINE_HEIGHT, text_width, wrap
from ctxproof.report.lettering import label as label
from ctxproof.report.section import Figure, Tone
from ctxproof.report.wording import Unit, with_interval

INK, MUTED, ACCENT, RULE = "#1c2430", "#5d6877", "#2563a8", "#dde2e9"
COLOURS: dict[Tone, str] = {
    "good": "#17753f",
    "likely": "#2563a8",
    "unsure": "#a86200",
    "bad": "#c0302b",
}
_STANDINGS: dict[Tone, str] = {
    "good": "surely reaches {}",
    "likely": "reaches {}, but not surely",
    "unsure": "below {}, but not surely",
    "bad": "surely below {}",
}
INTERVAL = Entry(WHISKER, MUTED, "whisker: 95% interval")
WIDTH = 328
PLOT_LEFT, PLOT_RIGHT = 44, WIDTH - 18  # where a chart with a y axis has its points
_TITLE_SIZE = 14
# vl-convert ships Liberation Sans, and the other two have the same widths.
_THEME = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "padding": 10,
    "view": {"stroke": None},
    "concat": {"spacing": 12},
    "text": {"fontSize": FONT_SIZE, "lineHeight": LINE_HEIGHT, "color": INK},
    "title": {
        "anchor": "start",
        "offset": 10,
        "fontSize": _TITLE_SIZE,
        "lineHeight": 17,
        "color": INK,
        "subtitleColor": MUTED,
        "subtitleFontSize": FONT_SIZE,
        "subtitleLineHeight": LINE_HEIGHT,
        "subtitlePadding": 5,
    },
    "axis": {
        "labelFontSize": FONT_SIZE,
        "titleFontSize": FONT_SIZE,
        "titleFontWeight": "normal",
        "titleLineHeight": LINE_HEIGHT,
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": RULE,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
        "labelSeparation": 6,
    },
    "legend": {
        "orient": "bottom",
        "labelFontSize": FONT_SIZE,
        "labelColor": MUTED,
        "titleFontWeight": "normal",
        "rowPadding": 3,
        "symbolStrokeWidth": 0,
        "labelOffset": 7,
    },
}


def plot(records: Sequence[Mapping[str, Any]]) -> alt.Chart:
    return alt.Chart({"values": list(records)})


def own_colour() -> alt.Color:
    """Draw each record in the colour that its `colour` field holds."""
    return alt.Color("colour:N", scale=None)


def x_axis(title: str, **look: Any) -> alt.Axis:
    look.setdefault("labelFlush", True)
    return alt.Axis(title=wrap(title, WIDTH), labelOverlap="greedy", **look)


def y_axis(title: str, **look: Any) -> alt.Axis:
    """Its numbers stand within the chart's width, left of PLOT_LEFT, and its title above."""
    numbers: dict[str, Any] = {"labelAlign": "left", "labelPadding": 0}
    heading: dict[str, Any] = {"titleAngle": 0, "titleAlign": "left", "titleX": 0, "titleY": -14}
    return alt.Axis(title=title, **(numbers | heading | look))


def standings(colours: Collection[str], mark: str) -> list[Entry]:
    """The key to those verdicts' colours that a chart uses."""
    used = (tone for tone, colour in COLOURS.items() if colour in colours)
    return [Entry(DOT, COLOURS[tone], _STANDINGS[tone].format(mark)) for tone in used]


def figure(name: str, title: str, evidence: str, chart: alt.TopLevelMixin) -> Figure:
    """Finish a chart. Its evidence label and key are drawn in it, to travel with the image."""
    spec = chart.to_dict(validate=False)
    whole: dict[str, Any] = {
        part: spec.pop(part) for part in ("$schema", "config", "datasets") if part in spec
    }
    key = list(dict.fromkeys(entries_of(spec)))
    bold = _TITLE_SIZE * 1.1
    whole |= {
        "vconcat": [spec, legend(key, WIDTH)] if key else [spec],
        "resolve": {"scale": {"fill": "independent", "shape": "independent"}},
        "title": {"text": wrap(title, WIDTH, bold), "subtitle": wrap(evidence, WIDTH)},
        "config": _THEME,
        "usermeta": {"source": evidence.source if isinstance(evidence, Evidence) else {}},
    }
    return Figure(name, title, whole)


class Bar(NamedTuple):
    name: str
    value: float
    text: str  # its numbers, in words
    interval: Sequence[float] | None = None


def _bars(
    bars: Sequence[Bar], colours: Sequence[str], x: alt.X
) -> tuple[alt.Chart, list[Any], int]:
    """The rows, their layers and their height. A name and its numbers stand above their bar."""
    records, top = [], 0
    for bar, colour in zip(bars, colours, strict=True):
        name, text = wrap(bar.name, WIDTH), wrap(bar.text, WIDTH)
        share_a_line = text_width("".join(name + text)) + 8 <= WIDTH
        text_top = top + LINE_HEIGHT * (len(name) - share_a_line)
        middle = text_top + LINE_HEIGHT * len(text) + 5
        low, high = bar.interval or (None, None)
        records.append(
            {"name": name, "text": text, "value": bar.value, "low": low, "high": high, "zero": 0}
            | {"colour": colour, "top": top, "text_top": text_top, "middle": middle}
        )
        top = middle + 14

    def at(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=None, axis=None)

    words = plot(records)
    rows = words.encode(y=at("middle"), color=own_colour())
    layers = [
        rows.mark_rect(yOffset=-5, y2Offset=5, opacity=0.4).encode(x=x, x2="zero:Q", y2="middle:Q"),
        words.mark_text(x=0, align="left", baseline="top").encode(y=at("top"), text="name:N"),
        words.mark_text(x=WIDTH, align="right", baseline="top", color=MUTED).encode(
            y=at("text_top"), text="text:N"
        ),
    ]
    if any(bar.interval for bar in bars):
        whiskers = rows.mark_rule(strokeWidth=2).encode(x=x.field("low"), x2="high:Q")
        layers.append(whiskers.properties(usermeta=keyed([INTERVAL])))
    return rows, layers, top - 6


def _across(bars: Sequence[Bar], *more: float) -> list[float]:
    ends = [0, *more, *(end for bar in bars for end in (bar.value, *(bar.interval or ())))]
    return [min(ends), max(ends) if any(ends) else 1]


def interval_chart(
    estimates: Mapping[str, Estimate],
    axis_title: str,
    unit: Unit,
    *,
    axis_format: str = "%",
    tones: Mapping[str, Tone] | None = None,
    domain: tuple[float, float] | None = None,
    pass_mark: float | None = None,
) -> alt.LayerChart:
    """A bar from zero for each name, with its interval. `tones` are standings at `pass_mark`."""
    bars = [
        Bar(name, e.value, with_interval(e, unit), ends)
        for name, e in estimates.items()
        for ends in [None if e.low is None or e.high is None else (e.low, e.high)]
    ]
    colours = [COLOURS[tones[name]] if tones else ACCENT for name in estimates]
    scale = alt.Scale(domain=_across(bars, pass_mark or 0, *(domain or ())), range=[5, WIDTH - 5])
    axis = x_axis(axis_title, format=axis_format, tickCount=4, grid=False, domain=True, ticks=True)
    x = alt.X(field="value", type="quantitative", scale=scale, axis=axis)
    rows, layers, height = _bars(bars, colours, x)
    layers.append(rows.mark_circle(size=60, opacity=1).encode(x=x))
    tick = rows.mark_tick(orient="vertical", size=14, opacity=1).encode(color=alt.value(INK))
    layers.insert(0, tick.encode(x=x.field("zero")))
    mark = "the pass mark" if pass_mark is None else unit(pass_mark)
    key = standings(colours if tones else (), mark)
    if pass_mark:
        dashes = rows.transform_calculate(mark=str(pass_mark)).mark_rule(
            strokeDash=[3, 2], yOffset=-7, y2Offset=7
        )
        layers.append(dashes.encode(x=x.field("mark"), y2="middle:Q", color=alt.value(INK)))
        key.append(Entry(DASHES, INK, f"the pass mark, {mark}"))
    return alt.LayerChart(layer=layers, width=WIDTH, height=height, usermeta=keyed(key))


def bar_chart(bars: Sequence[Bar]) -> alt.LayerChart:
    """Each bar has its numbers above it, so the chart needs no axis."""
    scale = alt.Scale(domain=_across(bars), nice=False)
    x = alt.X(field="value", type="quantitative", scale=scale, axis=None)
    _, layers, height = _bars(bars, [ACCENT] * len(bars), x)
    return alt.LayerChart(layer=layers, width=WIDTH, height=height)

"""A grid of shaded cells. Names stand above their rows, and columns wrap, so it fits a phone."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import altair as alt

from ctxproof.report.charts import MUTED, WIDTH, plot
from ctxproof.report.key import BLANK, SQUARE, Entry, keyed
from ctxproof.report.lettering import LINE_HEIGHT, label, text_width, wrap

_SMALL, _CELL_HEIGHT = 11, 29


class Tile(NamedTuple):
    upper: str
    lower: str
    shade: str


def _panel(
    rows: Mapping[str, Mapping[str, Tile]], columns: Sequence[str], step: float
) -> alt.LayerChart:
    names, cells, top = [], [], 0
    for name, tiles in rows.items():
        names.append({"text": (lines := wrap(name, WIDTH)), "x": 0, "y": top})
        top += LINE_HEIGHT * len(lines)
        cells += [
            {"x": step * (place + 0.5), "y": top + _CELL_HEIGHT / 2} | tiles[column]._asdict()
            for place, column in enumerate(columns)
            if column in tiles
        ]
        top += _CELL_HEIGHT + 5
    lies_flat = all(text_width(column) < step - 4 for column in columns)
    heads = [
        {"text": label(column, 40), "x": step * (place + 0.5), "y": -10 if lies_flat else -4}
        for place, column in enumerate(columns)
    ]

    def placed(records: Sequence[Mapping[str, Any]]) -> alt.Chart:
        x, y = alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)
        return plot(records).encode(x=x, y=y)

    upright: dict[str, Any] = {} if lies_flat else {"angle": 270, "align": "left"}
    layers = [
        placed(cells)
        .mark_rect(width=step - 1, height=_CELL_HEIGHT)
        .encode(color=alt.Color("shade:N", scale=None)),
        placed(cells).mark_text(dy=-6, fontSize=_SMALL).encode(text="upper:N"),
        placed(cells).mark_text(dy=8, fontSize=_SMALL).encode(text="lower:N"),
        placed(heads).mark_text(color=MUTED, **upright).encode(text="text:N"),
        placed(names).mark_text(align="left", baseline="top").encode(text="text:N"),
    ]
    return alt.LayerChart(layer=layers, width=WIDTH, height=top)


def heat_map(
    rows: Mapping[str, Mapping[str, Tile]], shades: Mapping[str, str], reading: str
) -> alt.VConcatChart:
    """`shades` says what each colour means, and `reading` what a cell's two lines are."""
    columns = list(dict.fromkeys(column for tiles in rows.values() for column in tiles))
    texts = [text for tiles in rows.values() for tile in tiles.values() for text in tile[:2]]
    most = int(WIDTH // (max(text_width(text, _SMALL) for text in texts) + 1))
    across = ceil(len(columns) / ceil(len(columns) / most))
    panels = [
        _panel(rows, columns[first : first + across], WIDTH / across)
        for first in range(0, len(columns), across)
    ]
    key = [Entry(BLANK, MUTED, reading), *(Entry(SQUARE, *shade) for shade in shades.items())]
    return alt.VConcatChart(vconcat=panels, usermeta=keyed(key))

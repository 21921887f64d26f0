"""What a chart's colours and lines mean. It is drawn in the chart, so a saved one has it too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxproof.report.lettering import wrap

DOT, SQUARE, BLANK = "circle", "square", "M0,0"
WHISKER = "M-1.2,-.2h2.4v.4h-2.4z"
DASHES = "M-1.2,-.2h.9v.4h-.9zM.3,-.2h.9v.4h-.9z"
_SYMBOL_WIDTH = 30


class Entry(NamedTuple):
    shape: str
    colour: str
    meaning: str


def keyed(entries: Sequence[Entry]) -> dict[str, Any]:
    """A chart's `usermeta`, from which `figure` draws the key."""
    return {"key": [list(entry) for entry in entries]}


def entries_of(spec: Mapping[str, Any]) -> Iterator[Entry]:
    yield from map(Entry._make, spec.get("usermeta", {}).get("key", ()))
    for part in (*spec.get("layer", ()), *spec.get("vconcat", ())):
        yield from entries_of(part)


def legend(entries: Sequence[Entry], width: int) -> dict[str, Any]:
    """A view that is empty but for its legend."""
    shapes, colours, meanings = zip(*entries, strict=True)
    # Numbered, since Vega would merge entries whose words are the same.
    domain = [
        "\n".join([str(place), *wrap(text, width - _SYMBOL_WIDTH)])
        for place, text in enumerate(meanings)
    ]
    look = {"title": None, "orient": "none", "legendX": 0, "legendY": 0, "symbolLimit": 0}
    look |= {"labelExpr": r"slice(split(datum.label, '\n'), 1)", "labelLimit": 0}
    encoding = {
        channel: {"field": "entry", "legend": look, "scale": {"domain": domain, "range": values}}
        for channel, values in (("shape", shapes), ("fill", colours))
    }
    mark = {"type": "point", "opacity": 1, "filled": True, "strokeWidth": 0}
    return {"data": {"values": []}, "mark": mark, "encoding": encoding, "width": 1, "height": 1}

"""Where the names of a scatter's points go, in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

import numpy as np
from numpy.typing import NDArray

from ctxproof.report.lettering import LINE_HEIGHT, text_width

Pixels = NDArray[np.float64]

_GRID_STEP = 3
_OWN_POINT, _OTHER_POINT = 5, 14  # a name right beside another's point would be read as its name
# What a fault costs, as the pixels that a name would rather move.
_ON_TEXT, _ON_POINT, _CROSSING, _ON_LINE = 100_000, 1_000, 50, 25


@dataclass(frozen=True)
class Box:
    x: float  # of the centre
    y: float
    half_width: float
    half_height: float

    def nearest(self, x: float, y: float) -> tuple[float, float]:
        """Where a line from (x, y) meets the box."""
        return (
            min(max(x, self.x - self.half_width), self.x + self.half_width),
            min(max(y, self.y - self.half_height), self.y + self.half_height),
        )

    def touches(self, xs: Pixels, ys: Pixels, dx: float = 0, dy: float = 0) -> NDArray[np.bool_]:
        """Which of the boxes with these centres and half sizes overlap this one."""
        return (abs(xs - self.x) < self.half_width + dx) & (
            abs(ys - self.y) < self.half_height + dy
        )


def place_labels(
    points: Sequence[tuple[float, float]],
    texts: Sequence[str],
    lines: Sequence[Box],
    width: int,
    height: int,
) -> list[Box]:
    """Each name in turn takes the nearest free spot, and a leader line joins it to its point."""
    xs = np.arange(0.0, width, _GRID_STEP)[np.newaxis]
    ys = np.arange(0.0, height, _GRID_STEP)[:, np.newaxis]
    placed = [Box(x, y, 0, 0) for x, y in points]
    names: list[Box] = []
    leaders: list[Box] = []
    # Lone points choose first, and keep their names beside them. A crowd needs leaders anyway.
    crowds = [sum(dist(point, other) < 2 * _OTHER_POINT for other in points) for point in points]
    for _, own, text in sorted((crowds[at], at, text) for at, text in enumerate(texts) if text):
        (x, y), dx, dy = points[own], text_width(text) / 2 + 3, LINE_HEIGHT / 2
        edge_x, edge_y = np.clip(x, xs - dx, xs + dx), np.clip(y, ys - dy, ys + dy)
        cost = np.hypot(edge_x - x, edge_y - y) + abs(ys - y) / 4 + abs(xs - x) / 20
        cost += _ON_TEXT * ~Box(width / 2, height / 2, width / 2, height / 2).touches(
            xs, ys, -dx, -dy
        )
        for place, point in enumerate(points):
            reach = _OWN_POINT if place == own else _OTHER_POINT
            cost += _ON_POINT * Box(*point, reach, reach).touches(xs, ys, dx, dy)
        for line in lines:
            cost += _ON_LINE * line.touches(xs, ys, dx, dy)
        for leader in leaders:
            cost += _CROSSING * leader.touches(xs, ys, dx, dy)
        along = [
            (x + (edge_x - x) * part, y + (edge_y - y) * part) for part in (0.3, 0.5, 0.7, 0.9)
        ]
        for name in names:
            cost += _ON_TEXT * name.touches(xs, ys, dx, dy)
            cost += _CROSSING * np.any([name.touches(*step) for step in along], axis=0)
        row, column = np.unravel_index(np.argmin(cost), cost.shape)
        placed[own] = Box(float(xs[0, column]), float(ys[row, 0]), dx, dy)
        names.append(placed[own])
        leaders += [Box(at_x[0, column], at_y[row, 0], 1, 1) for at_x, at_y in along]
    return placed

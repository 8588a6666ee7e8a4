"""What the route probes ask of the ground and of a line, without regard to any planner."""

import itertools
from collections.abc import Sequence

import numpy as np

from highground.maps.terrain import Cell
from highground.systems.patrol import Navigator
from highground.systems.patrol.route import Point

NEAREST_OP_M, FARTHEST_OP_M = 250.0, 560.0


def observation_post(navigator: Navigator, start: Cell) -> Cell:
    """The highest cell in range that can be reached; of equals, the first by rows."""
    terrain, regions = navigator.terrain, navigator.regions
    rows, columns = np.ogrid[: terrain.height, : terrain.width]
    crow_m = np.sqrt((columns - start[0]) ** 2 + (rows - start[1]) ** 2) * terrain.cell_m
    in_range = (crow_m >= NEAREST_OP_M) & (crow_m <= FARTHEST_OP_M)
    heights = np.where(in_range & (regions == regions[start[::-1]]), terrain.heights, -np.inf)
    row, column = divmod(int(heights.argmax()), terrain.width)
    return column, row


def count_loops(points: Sequence[Point]) -> int:
    """How many pairs of legs meet, besides one ending where the next begins.

    >>> count_loops([(0, 0), (4, 0), (4, 2), (2, 2), (2, -2)])
    1
    """
    legs = list(itertools.pairwise(point for point, _ in itertools.groupby(points)))
    retraced = sum(
        _is_on(c, a, b) or _is_on(a, b, c) for (a, b), (_, c) in itertools.pairwise(legs)
    )
    return retraced + sum(
        _meet(*leg, *later) for n, leg in enumerate(legs) for later in legs[n + 2 :]
    )


def _side(p: Point, a: Point, b: Point) -> float:
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def _is_on(p: Point, a: Point, b: Point) -> bool:
    return _side(p, a, b) == 0 and min(a, b) <= p <= max(a, b)


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    cross = _side(a, c, d) * _side(b, c, d) < 0 and _side(c, a, b) * _side(d, a, b) < 0
    return cross or _is_on(a, c, d) or _is_on(b, c, d) or _is_on(c, a, b) or _is_on(d, a, b)

"""A planned route, as Python sees it."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Point = tuple[float, float]


@dataclass(frozen=True)
class Route:
    """Straight legs between waypoints, each a (column, row). Lengths are on the map.

    A route that is not `reached` has no waypoints, and its measures are all zero.
    """

    reached: bool
    planner: str  # The one that was used: "valley" or "climb".
    waypoints: tuple[Point, ...] = ()
    length_m: float = 0.0
    time_s: float = 0.0
    climb_m: float = 0.0  # All the height gained, whatever is lost between.
    detour: float = 0.0  # The length over the crow's.
    reversals: int = 0  # Turns of more than a right angle.

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON."""
        return vars(self) | {"waypoints": [list(point) for point in self.waypoints]}


def length_of(points: Sequence[Point]) -> float:
    """In cells.

    >>> length_of([(0, 0), (3, 4), (3, 5)])
    6.0
    """
    return math.fsum(math.sqrt(x * x + y * y) for x, y in _headings(points))


def count_reversals(points: Sequence[Point]) -> int:
    """How many turns are sharper than a right angle.

    >>> count_reversals([(0, 0), (5, 0), (5, 5), (6, 0)])
    1
    """
    turns = itertools.pairwise(_headings(points))
    return sum(x0 * x1 + y0 * y1 < 0 for (x0, y0), (x1, y1) in turns)


def _headings(points: Sequence[Point]) -> list[Point]:
    return [(x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in itertools.pairwise(points)]

"""A planned route, as Python sees it."""

import math
from dataclasses import dataclass
from typing import Any

from highground.game.jit import kernel
from highground.systems.patrol.land import Land
from highground.systems.patrol.search import Search
from highground.systems.patrol.walking import STEPS_PER_CELL, distance, height_at, leg_time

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


@kernel
def measure_route(land: Land, search: Search) -> tuple[float, float, float, float, int]:
    """The measures of a `Route`, in order, for the one that `plan` left in a search."""
    xs, ys, last = search.xs, search.ys, int(search.count) - 1
    length, time_s, climb_m, reversals, was_x, was_y = 0.0, 0.0, 0.0, 0, 0.0, 0.0
    behind_m = height_at(land, xs[0], ys[0])
    for leg in range(last):
        x0, y0, x1, y1 = xs[leg], ys[leg], xs[leg + 1], ys[leg + 1]
        length += distance(x0, y0, x1, y1)
        time_s += leg_time(land, x0, y0, x1, y1)
        reversals += int(was_x * (x1 - x0) + was_y * (y1 - y0) < 0)
        was_x, was_y = x1 - x0, y1 - y0
        steps = math.ceil(STEPS_PER_CELL * distance(x0, y0, x1, y1))
        for step in range(1, steps + 1):
            ahead_m = height_at(land, x0 + was_x * step / steps, y0 + was_y * step / steps)
            climb_m, behind_m = climb_m + max(ahead_m - behind_m, 0.0), ahead_m
    crow = distance(xs[0], ys[0], xs[last], ys[last])
    return length * land.cell_m, time_s, climb_m, length / crow if crow else 1.0, reversals

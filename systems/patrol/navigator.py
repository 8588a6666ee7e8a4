"""The walking model and the planners for Python: checked input, and the same kernels."""

import math
import threading
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError
from highground.game.jit import kernel
from highground.game.records import allocate
from highground.maps.terrain import IMPASSABLE_COVER, Cover, Terrain
from highground.systems.patrol.land import COARSE, FINE, Land, without_rim
from highground.systems.patrol.laws import MAX_SLOPE, Law, law_named
from highground.systems.patrol.planner import Planner, plan, planner_named
from highground.systems.patrol.prepare import fill_land, set_law, set_stride
from highground.systems.patrol.route import Point, Route, measure_route
from highground.systems.patrol.search import Search
from highground.systems.patrol.travel import MAX_GOALS, field_for
from highground.systems.patrol.walking import distance, leg_time, walkable

_KEPT_NAVIGATORS = 2
_local = threading.local()


@kernel
def _time_leg(land: Land, x0: float, y0: float, x1: float, y1: float) -> float:
    return leg_time(land, x0, y0, x1, y1) if walkable(land, x0, y0, x1, y1) else math.inf


class Navigator:
    """One terrain, prepared for walking under one law. It serves one thread at a time.

    Points are (column, row), and arrays are indexed [row, column].

    >>> navigator = Navigator(Terrain.from_heights(np.zeros((3, 8))))
    >>> round(navigator.route((0, 1), (7, 1)).time_s, 6)
    25.0
    """

    def __init__(self, terrain: Terrain, law: str | Law = "linear") -> None:
        if not isinstance(terrain, Terrain):
            raise InputError(
                f"expected a Terrain, not {type(terrain).__name__}; "
                "make one with Terrain.from_heights or load_terrain"
            )
        self.terrain = terrain
        self.land, self.search = allocate(Land)[0], allocate(Search)[0]
        fill_land(self.land, terrain, law)

    @classmethod
    def over(cls, terrain: Terrain, land: Land, search: Search) -> "Navigator":
        """One that works in records which are already filled, such as a match's."""
        navigator = cls.__new__(cls)
        navigator.terrain, navigator.land, navigator.search = terrain, land, search
        return navigator

    @property
    def passable(self) -> NDArray[np.bool_]:
        return without_rim(self.land, self.land.footing).astype(np.bool_)

    @property
    def regions(self) -> NDArray[np.int32]:
        """Equal between cells that have a route, and 0 on impassable ones."""
        return without_rim(self.land, self.land.regions).copy()

    def walkable(self, start: Sequence[float], end: Sequence[float]) -> bool:
        return self.leg_time(start, end) < math.inf

    def leg_time(self, start: Sequence[float], end: Sequence[float]) -> float:
        """Seconds along a straight leg; infinite if it is not walkable."""
        return _time_leg(self.land, *_point("start", start), *_point("end", end))

    def route(
        self, start: Sequence[float], goal: Sequence[float], planner: str | Planner = "auto"
    ) -> Route:
        chosen = planner_named(planner)
        ends = (*self.standing_point("start", start), *self.standing_point("goal", goal))
        search: Any = self.search
        count = plan(self.land, search, *ends, int(chosen), True)
        used = Planner(search.planner).name.lower()
        if not count:
            return Route(reached=False, planner=used)
        points = zip(search.xs[:count].tolist(), search.ys[:count].tolist(), strict=True)
        return Route(True, used, tuple(points), *measure_route(self.land, search))

    def travel_field(
        self, goals: Iterable[Sequence[float]], *, outward: bool = False, stride: int = 1
    ) -> NDArray[np.float32]:
        """Seconds to the nearest goal, or `outward` from it; infinite where there is no route.

        With a stride, an item stands for a block of that many cells a side.
        """
        points = [self.standing_point("goal", goal) for goal in goals]
        if len(points) > MAX_GOALS:
            raise InputError(f"a field takes at most {MAX_GOALS} goals, not {len(points)}")
        level = FINE if stride == 1 else COARSE
        if stride != self.land.grids[level].stride:
            set_stride(self.land, stride)
        return field_for(self.land, self.search, level, points, bool(outward))

    def nearest_passable(self, point: Sequence[float]) -> tuple[int, int] | None:
        """The passable cell nearest to any point, or None if the terrain has none."""
        x, y = _point("point", point)
        width, height = self.terrain.width, self.terrain.height
        x, y = min(max(x, 0.0), width - 1.0), min(max(y, 0.0), height - 1.0)
        footing, reach = without_rim(self.land, self.land.footing), 4
        while True:
            left, top = max(int(x) - reach, 0), max(int(y) - reach, 0)
            window = footing[top : int(y) + reach + 2, left : int(x) + reach + 2]
            across, best = np.arange(left, left + window.shape[1]) - x, (math.inf, 0, 0)
            for row in np.flatnonzero(window.any(axis=1)).tolist():
                column = int(np.where(window[row], np.abs(across), math.inf).argmin())
                away = distance(x, y, left + column, top + row)
                best = min(best, (away, left + column, top + row))
            if best[0] <= reach or window.size == footing.size:
                return best[1:] if best[0] < math.inf else None
            reach *= 2

    def standing_point(self, role: str, point: Sequence[float]) -> Point:
        """The point, if a walker can stand there. `role` names it in the error."""
        x, y = _point(role, point)
        if _time_leg(self.land, x, y, x, y) == 0:
            return x, y
        nearest = self.nearest_passable((x, y))
        advice = (
            f"the nearest passable cell is {nearest[0]},{nearest[1]}"
            if nearest
            else "no cell of this terrain is passable; check its scale, cell_m (--cell-m)"
        )
        raise InputError(f"the {role} {x:g},{y:g} is {self._obstacle_at(x, y)}; {advice}")

    def _obstacle_at(self, x: float, y: float) -> str:
        terrain = self.terrain
        if not (-0.5 < x < terrain.width - 0.5 and -0.5 < y < terrain.height - 0.5):
            return f"off the map, which spans 0,0 to {terrain.width - 1},{terrain.height - 1}"
        column, row = min(int(x + 0.5), terrain.width - 1), min(int(y + 0.5), terrain.height - 1)
        if without_rim(self.land, self.land.footing)[row, column]:
            return "on the very edge of impassable ground"
        if np.isnan(terrain.heights[row, column]):
            return "on a cell with no data"
        if (cover := Cover(terrain.cover[row, column])) in IMPASSABLE_COVER:
            return f"in a {cover.name.lower()}"
        around = terrain.heights[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        if np.isnan(around).any():
            return "next to a cell with no data"
        return f"on a cliff, where the slope is above {MAX_SLOPE}"


def _point(role: str, point: Sequence[float]) -> Point:
    try:
        x, y = point
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"the {role} must be two finite numbers, column and row, not {point!r:.40}")


def plan_route(
    terrain: Terrain,
    start: Sequence[float],
    goal: Sequence[float],
    planner: str = "auto",
    law: str = "linear",
) -> Route:
    """The route from one (column, row) to another, by "auto", "valley" or "climb".

    The law is "linear" or "tobler". Each thread keeps its last two terrains prepared.
    """
    planner_named(planner)
    chosen = law_named(law)
    kept: list[Navigator] = vars(_local).setdefault("navigators", [])
    navigator = next((known for known in kept if known.terrain is terrain), None)
    if navigator is None:
        del kept[_KEPT_NAVIGATORS - 1 :]
        navigator = Navigator(terrain, chosen)
    elif navigator.land.law != chosen:
        set_law(navigator.land, chosen)
    kept[:] = [navigator, *(known for known in kept if known is not navigator)]
    return navigator.route(start, goal, planner)

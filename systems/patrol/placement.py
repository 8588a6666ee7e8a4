"""Places that the walking rules find on any terrain: starts, objectives, and points in a zone."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError, unknown
from highground.maps import Terrain
from highground.systems.patrol.land import COARSE, FINE, index_of, without_rim
from highground.systems.patrol.theatre import GOALS_PER_ZONE, REGIONS_PER_ZONE
from highground.systems.patrol.travel import field_for

Spot = tuple[float, float]

STARTS = ("start_a", "start_b")
FOUND = ("near_a", "middle", "near_b", "op_1", "op_2")
_MARCH_S = 1800  # Starts that have to be chosen are at most this far apart.
_CLIMB_S = 1100  # Each side can reach an observation post in about this long.


class Finder:
    """Finds each named place when it is first asked for. `starts` are those already given."""

    def __init__(self, terrain: Terrain, theatre: Any) -> None:
        self.terrain, self._land, self._search = terrain, theatre.land, theatre.search
        self.starts: list[Spot | None] = [None, None]
        self._grid = self._land.grids[COARSE]
        self.regions = without_rim(self._land, self._land.regions)

    def named(self, name: str) -> Spot:
        name = name.lower()
        if point := re.fullmatch(r"(\d+\.?\d*) *, *(\d+\.?\d*)", name):
            return float(point[1]), float(point[2])
        if name in self.terrain.landmarks:
            column, row = self.terrain.landmarks[name]
            return float(column), float(row)
        if name in STARTS:
            return self._both_starts[STARTS.index(name)]
        if name in FOUND:
            return self._objectives[FOUND.index(name)]
        raise unknown("landmark", name, (*self.terrain.landmarks, *STARTS, *FOUND))

    def _seconds_from(self, spot: Spot) -> NDArray[np.float64]:
        """By block. Where blocks lose the way, as in a maze, cells are searched."""
        stride, seconds = (
            int(self._grid.stride),
            field_for(self._land, self._search, COARSE, [spot], True),
        )
        reachable = self.regions[::stride, ::stride] == self._region_of(spot)
        if np.isfinite(seconds[reachable]).sum() < 0.9 * reachable.sum():
            seconds = field_for(self._land, self._search, FINE, [spot], True)
            seconds[without_rim(self._land, self._land.joined) >> COARSE & 1 == 0] = np.inf
            for axis, size in enumerate(seconds.shape):
                seconds = np.minimum.reduceat(seconds, range(0, size, stride), axis)
        return seconds.astype(np.float64)

    @functools.cached_property
    def _heights(self) -> NDArray[np.float64]:
        return without_rim(self._land, self._land.heights[self._grid.start :], COARSE).astype(
            np.float64
        )

    def _best(self, merit: NDArray[np.float64], highest: bool = False) -> Spot:
        """In the block of the greatest merit, its highest cell or the one nearest its middle."""
        stride = int(self._grid.stride)
        top, left = (stride * int(index) for index in np.unravel_index(merit.argmax(), merit.shape))
        block = np.s_[top : top + stride, left : left + stride]
        rows, columns = np.nonzero(without_rim(self._land, self._land.joined)[block] >> COARSE & 1)
        if not len(rows) or merit.max() == -np.inf:
            raise InputError(
                "too little ground is passable to find places on; give spawns and objectives"
            )
        off_middle = np.abs(2 * rows + 1 - stride) + np.abs(2 * columns + 1 - stride)
        pick = (
            self.terrain.heights[block][rows, columns].argmax() if highest else off_middle.argmin()
        )
        return float(left + columns[pick]), float(top + rows[pick])

    @functools.cached_property
    def _both_starts(self) -> tuple[Spot, Spot]:
        """A valley's base and last village; elsewhere, low ground half an hour apart."""
        villages = [name for name in self.terrain.landmarks if name.startswith("village_")]
        a, b = self.starts
        if a is None and b is None and "base" in self.terrain.landmarks and villages:
            return self.named("base"), self.named(villages[-1])
        if a is None and b is None:
            a = self._far_from(self._in_largest_region())
        a = a or self._far_from(b or (0, 0))
        return a, b or self._far_from(a)

    def _in_largest_region(self) -> Spot:
        step = max(1, max(self.regions.shape) // 256)
        sample = self.regions[::step, ::step]
        labels, counts = np.unique(sample[sample != 0], return_counts=True)
        if not len(labels):
            raise InputError("no ground is passable; check the terrain's scale, cell_m")
        rows, columns = (step * index for index in np.nonzero(sample == labels[counts.argmax()]))
        pick = self.terrain.heights[rows, columns].argmin()
        return float(columns[pick]), float(rows[pick])

    def _far_from(self, spot: Spot) -> Spot:
        seconds = self._seconds_from(spot)
        rise_m = self._heights - self.terrain.heights[index_of(spot)]
        is_other = np.isfinite(seconds) & (seconds > 0)
        in_range = is_other & (
            seconds <= max(_MARCH_S, seconds.min(where=is_other, initial=np.inf))
        )
        return self._best(np.where(in_range, seconds - 3 * np.abs(rise_m), -np.inf))

    @functools.cached_property
    def _objectives(self) -> list[Spot]:
        """Three along the quickest way between the starts, and two high and fair to both."""
        from_a, from_b = map(self._seconds_from, self._both_starts)
        shared = np.isfinite(from_a) & np.isfinite(from_b)
        if not shared.any():
            raise InputError("the two sides' starts have no route between them; give objectives")
        from_a, from_b = np.where(shared, from_a, 0), np.where(shared, from_b, 0)
        total, lead = from_a + from_b, from_b - from_a
        apart_s = total[shared].min()
        spots = [
            self._best(np.where(shared, -total - 2 * np.abs(lead - share * apart_s), -np.inf))
            for share in (0.4, 0.0, -0.4)
        ]
        late_s = np.maximum(np.maximum(from_a, from_b) - max(_CLIMB_S, 0.65 * apart_s), 0)
        merit = np.where(shared, self._heights - 0.5 * np.abs(lead) - 2 * late_s, -np.inf)
        rows, columns = (np.indices(merit.shape) + 0.5) * int(self._grid.stride)
        clear = min(300 / self.terrain.cell_m, max(self.regions.shape) / 4)
        for _ in range(2):
            for x, y in spots:
                is_near = (columns - x) * (columns - x) + (rows - y) * (rows - y) < clear * clear
                merit = merit - 1e6 * is_near
            spots.append(self._best(merit, highest=True))
        return spots

    def inside(self, centre: Spot, radius: float, spawns: Sequence[Spot]) -> list[list[Spot]]:
        """Points spread over a zone, nearest its centre first, for each region that it spans.

        If it spans too many, those that squads start in come first.
        """
        x, y = centre
        left, top = max(0, int(x - radius)), max(0, int(y - radius))
        rows, columns = np.nonzero(
            self.regions[top : int(y + radius) + 2, left : int(x + radius) + 2]
        )
        rows, columns = rows + top, columns + left
        squares = (columns - x) * (columns - x) + (rows - y) * (rows - y)
        order = np.argsort(squares, kind="stable")[: int((squares <= radius * radius).sum())]
        if not len(order):  # It is smaller than a cell.
            return [[centre]] if self._region_of(centre) else []
        regions, homes = (
            self.regions[rows[order], columns[order]],
            set(map(self._region_of, spawns)),
        )
        kept = sorted(dict.fromkeys(regions.tolist()), key=lambda region: region not in homes)
        kept, parts = kept[:REGIONS_PER_ZONE], []
        for region in kept:
            cells = order[regions == region]
            cells = cells[:: -(-len(cells) // (GOALS_PER_ZONE // len(kept)))]
            parts.append([(float(columns[cell]), float(rows[cell])) for cell in cells])
        return parts

    def _region_of(self, spot: Spot) -> int:
        return int(self.regions[index_of(spot)])

    def posts(self, inside: Sequence[Spot], vulnerable: Any) -> Iterator[tuple[Spot, bool]]:
        """Of a zone's inner cells: the most central, the best covered and the highest, an OP."""
        inner = inside[: len(inside) // 2 + 1]
        cells = list(map(index_of, inner))
        yield inner[0], False
        yield inner[int(np.argmin([vulnerable[self.terrain.cover[c]] for c in cells]))], False
        yield inner[int(np.argmax([self.terrain.heights[cell] for cell in cells]))], True

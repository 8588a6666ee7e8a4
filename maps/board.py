"""A hex board: levels, terrain, zones and spawns."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from highground.game.errors import InputError, unknown
from highground.game.state import SIDES
from highground.maps.hexes import (
    LAYOUTS,
    OFF_BOARD,
    Hex,
    Layout,
    axial_length,
    neighbour_table,
    to_axial,
)

MAX_SIDE = 256
MAX_LEVEL = 99
MAX_ZONES = 63


class Ground(IntEnum):
    """The terrain of a hex."""

    OPEN = 0
    ROUGH = 1
    FOREST = 2
    WATER = 3
    LOW_WALL = 4
    WALL = 5


SYMBOLS = ".rf~w#"
TERRAIN_NAMES = tuple(ground.name.lower() for ground in Ground)


def check_size(width: int, height: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(
            f"the board is {width}x{height}; each side must be from 1 to {MAX_SIDE} hexes"
        )


class Board:
    """A checked, read-only board. Arrays are indexed [row, column]; hexes are (column, row).

    An `imported` board comes from another program's file, so it may lack zones and spawns.
    """

    def __init__(
        self,
        levels: ArrayLike,
        terrain: ArrayLike,
        *,
        name: str = "Board",
        layout: Layout = "odd-r",
        zones: Sequence[Hex] = (),
        spawns: Mapping[str, Sequence[Hex]] | None = None,
        imported: bool = False,
    ) -> None:
        if layout not in LAYOUTS:
            raise unknown("layout", layout, LAYOUTS)
        self.name, self.layout, self.imported = name, layout, imported
        self.levels = _grid("levels", levels, -MAX_LEVEL, MAX_LEVEL)
        self.terrain = _grid("terrain", terrain, 0, max(Ground))
        self.height, self.width = map(int, self.terrain.shape)
        if self.levels.shape != self.terrain.shape:
            rows, columns = self.levels.shape
            raise InputError(
                f"levels is {columns}x{rows}, but terrain is {self.width}x{self.height}"
            )
        if len(zones) > MAX_ZONES:
            raise InputError(f"there are {len(zones)} zones; the limit is {MAX_ZONES}")
        for side in spawns or ():
            if side not in SIDES:
                raise unknown("side in spawns", side, SIDES)
        self.zones = _hexes(zones)
        self.spawns = {side: _hexes((spawns or {}).get(side, ())) for side in SIDES}
        self._check_places()

    def replace(self, **changes: Any) -> "Board":
        """A copy, with some of the constructor's arguments changed."""
        names = ("levels", "terrain", "name", "layout", "zones", "spawns", "imported")
        return Board(**{name: getattr(self, name) for name in names} | changes)

    def _check_places(self) -> None:
        for number, centre in enumerate(self.zones):
            self.cell(centre, f"zone {number + 1}")
            if centre in self.zones[:number]:
                raise InputError(f"zone {number + 1} at {centre} is listed twice")
        taken: dict[Hex, str] = {}
        for side, hexes in self.spawns.items():
            for number, place in enumerate(hexes, 1):
                what = f"spawn {number} of side {side}"
                self.check_standing(place, what)
                if taken.setdefault(place, what) != what:
                    raise InputError(f"{what} at {place} is also {taken[place]}")

    def cell(self, place: Sequence[int], what: str = "the hex") -> int:
        """The index of a hex in the flattened board."""
        column, row = int(place[0]), int(place[1])
        if not (0 <= column < self.width and 0 <= row < self.height):
            raise InputError(f"{what} at {column, row} is off the {self.width}x{self.height} board")
        return row * self.width + column

    def hex(self, cell: int) -> Hex:
        return int(cell) % self.width, int(cell) // self.width

    def check_standing(self, place: Hex, what: str) -> None:
        """Refuse a hex that nothing can stand on."""
        cell = self.cell(place, what)
        if not self.passable.flat[cell]:
            ground = TERRAIN_NAMES[self.terrain.flat[cell]]
            raise InputError(f"{what} at {place} is in a {ground}, which is impassable")

    @property
    def is_complete(self) -> bool:
        """Whether its zones and spawns are all that it should have, so that none are placed."""
        return any(self.spawns.values()) and not self.imported

    @cached_property
    def passable(self) -> NDArray[np.bool_]:
        passable = self.terrain < Ground.LOW_WALL
        passable.flags.writeable = False
        return passable

    @cached_property
    def neighbour_cells(self) -> NDArray[np.int64]:
        table = neighbour_table(self.layout, self.width, self.height)
        table.flags.writeable = False
        return table

    def neighbours(self, place: Hex) -> list[Hex]:
        cells = self.neighbour_cells[self.cell(place)]
        return [self.hex(cell) for cell in cells if cell != OFF_BOARD]

    def flower(self, centre: Hex) -> list[Hex]:
        """A zone's hexes: its centre, then the neighbours that are on the board."""
        return [centre, *self.neighbours(centre)]

    def zone_cells(self, *centres: Hex) -> list[int]:
        """The cells of the flowers round these centres."""
        return [self.cell(place) for centre in centres for place in self.flower(centre)]

    def distance(self, start: Sequence[int], end: Sequence[int]) -> int:
        """The straight distance in hexes, whatever lies between."""
        return int(self._between(start, (int(end[0]), int(end[1]))))

    def distances(self, start: Sequence[int]) -> NDArray[np.int64]:
        """The straight distance to each cell."""
        rows, columns = np.divmod(np.arange(self.levels.size), self.width)
        distances: NDArray[np.int64] = self._between(start, (columns, rows))
        return distances

    def _between(self, start: Any, end: Any) -> Any:
        q0, r0 = to_axial(self.layout, int(start[0]), int(start[1]))
        q1, r1 = to_axial(self.layout, *end)
        return axial_length(q1 - q0, r1 - r0)

    def __repr__(self) -> str:
        return f"<Board {self.name!r}, {self.width}x{self.height} {self.layout}>"


def _hexes(places: Sequence[Hex]) -> tuple[Hex, ...]:
    return tuple((int(column), int(row)) for column, row in places)


def _grid(what: str, values: ArrayLike, low: int, high: int) -> NDArray[np.int64]:
    grid = np.asarray(values)
    if grid.ndim != 2 or grid.dtype.kind not in "iu":
        raise InputError(f"{what} must be rows of whole numbers from {low} to {high}")
    check_size(grid.shape[1], grid.shape[0])
    for row, column in np.argwhere((grid < low) | (grid > high))[:1].tolist():
        raise InputError(
            f"{what} at {column, row} is {grid[row, column]}; it must be from {low} to {high}"
        )
    grid = grid.astype(np.int64)
    grid.flags.writeable = False
    return grid

"""Turning a terrain into a `Land`: passability, exits, regions and the coarse grids."""

import math
from typing import Any

import numpy as np

from highground.game.errors import InputError
from highground.game.jit import helper, threaded_kernel
from highground.game.records import Array
from highground.maps.terrain import Cover, Terrain
from highground.systems.patrol.blocks import gather_blocks
from highground.systems.patrol.land import (
    COARSE,
    CORRIDOR,
    CORRIDOR_STRIDE,
    EAST,
    FINE,
    FULL_EASE,
    MAX_STRIDE,
    MIN_STRIDE,
    NO_DATA_M,
    NO_REGION,
    NORTH,
    SOUTH,
    WEST,
    Land,
)
from highground.systems.patrol.laws import (
    FLOORS,
    FOOTING,
    LINEAR_DRAG,
    LINEAR_FLOOR,
    MAX_SLOPE,
    Law,
    best_pace_table,
    law_named,
    pace_table,
    speed_table,
)

_FOOTING_BYTES = bytes(FOOTING[cover] for cover in Cover).ljust(256, b"\0")


def fill_land(land: Land, terrain: Terrain, law: str | Law = "linear", stride: int = 4) -> None:
    """Make a record from `allocate(Land)` describe a terrain, whatever it held before.

    `stride` is the side, in cells, of the COARSE grid's blocks.
    """
    set_law(land, law)
    record: Any = land
    record.width, record.height = terrain.width, terrain.height
    record.pitch, record.cell_m = terrain.width + 2, terrain.cell_m
    shape = _lay_out(land, FINE, 1)

    heights = _rows(record.heights, shape)
    heights[1:-1, 1:-1] = terrain.heights
    heights[0], heights[-1] = heights[1], heights[-2]
    heights[:, 0], heights[:, -1] = heights[:, 1], heights[:, -2]
    cover = _rows(record.cover, shape)
    cover[:] = Cover.WALL
    cover[1:-1, 1:-1] = terrain.cover
    _rows(record.footing, shape).data.cast("B")[:] = cover.tobytes().translate(_FOOTING_BYTES)

    _survey_cells(land)
    np.fmax(heights, NO_DATA_M, out=heights)
    passable, exits = _rows(record.joined, shape), _rows(record.exits, shape)
    passable[:], exits[-1] = _rows(record.footing, shape) != 0, 0
    exits[:-1] = (passable[:-1] & passable[1:]) * (1 << SOUTH)
    exits[:, :-1] |= (passable[:, :-1] & passable[:, 1:]) * (1 << EAST)
    _complete_exits(exits, np.bitwise_and)
    _build_blocks(land, CORRIDOR, CORRIDOR_STRIDE)
    set_stride(land, stride)


def set_law(land: Land, law: str | Law) -> None:
    """Change the law of a land. Nothing else in it depends on the law."""
    record: Any = land
    chosen = law_named(law)
    record.law, record.floor = chosen, FLOORS[chosen]
    record.speeds[:], record.best_paces[:] = speed_table(chosen), best_pace_table(chosen)
    record.paces[:] = pace_table(chosen)
    record.drags[0], record.drags[1:] = np.inf, 100 / np.arange(1, 101)
    record.top_speed = speed_table(chosen).max()


def set_stride(land: Land, stride: int) -> None:
    """Build the COARSE grid of a filled land again, with blocks of another size."""
    if not isinstance(stride, int | np.integer) or not MIN_STRIDE <= stride <= MAX_STRIDE:
        raise InputError(f"a stride must be from {MIN_STRIDE} to {MAX_STRIDE}, not {stride!r}")
    _build_blocks(land, COARSE, int(stride))


def _build_blocks(land: Land, level: int, stride: int) -> None:
    record: Any = land
    shape, grid = _lay_out(land, level, stride), land.grids[level]
    for values in (record.heights, record.footing, record.exits):
        values[grid.start : grid.start + grid.nodes] = 0
    joined = record.joined[: land.grids[FINE].nodes]
    joined |= (joined & 1) * (1 << level)
    gather_blocks(land, level)
    _complete_exits(_rows(record.exits[grid.start :], shape), np.bitwise_or)


def _complete_exits(exits: Any, combine: np.ufunc) -> None:
    """Given each node's east and south exits, work out the other six.

    A diagonal `combine`s the two ways round its corner: cells need both, and blocks either.
    """
    east, south = exits & 1, np.minimum(exits & 1 << SOUTH, 1)
    top, left, bottom, right = east[:-1, :-1], south[:-1, :-1], east[1:, :-1], south[:-1, 1:]
    falling, rising = combine(top & right, left & bottom), combine(top & left, right & bottom)
    exits[:, 1:] |= east[:, :-1] * (1 << WEST)
    exits[1:] |= south[:-1] * (1 << NORTH)
    exits[:-1, :-1] |= falling * (2 << EAST)
    exits[:-1, 1:] |= rising * (2 << SOUTH)
    exits[1:, 1:] |= falling * (2 << WEST)
    exits[1:, :-1] |= rising * (2 << NORTH)


def _rows(values: Any, shape: tuple[int, int]) -> Any:
    return values[: shape[0] * shape[1]].reshape(shape)


def _lay_out(land: Land, level: int, stride: int) -> tuple[int, int]:
    """Place a grid after the one before it. Returns its rows and columns, with the rim."""
    grid = land.grids[level]
    grid.start = 0 if level == FINE else land.grids[level - 1].start + land.grids[level - 1].nodes
    width, height = -(-int(land.width) // stride), -(-int(land.height) // stride)
    grid.stride, grid.width, grid.height = stride, width, height
    grid.pitch, grid.nodes = width + 2, (width + 2) * (height + 2)
    return height + 2, width + 2


@helper
def _close_steep_cells(land: Land, row: int) -> None:
    """Rate one row by its slopes. At the map's edge a difference is one-sided."""
    pitch, width = int(land.pitch), int(land.width)
    north, level = land.heights[row * pitch :], land.heights[(row + 1) * pitch :]
    south = land.heights[(row + 2) * pitch :]
    footing, ease = land.footing[(row + 1) * pitch + 1 :], land.ease[(row + 1) * pitch + 1 :]
    cell_m = land.cell_m
    down_m = cell_m if row == 0 or row == land.height - 1 else 2 * cell_m
    for column in range(width):
        across_m = cell_m if (column == 0) | (column == width - 1) else 2 * cell_m
        across = (np.float64(level[column + 2]) - np.float64(level[column])) / across_m
        down = (np.float64(south[column + 1]) - np.float64(north[column + 1])) / down_m
        slope = math.sqrt(across * across + down * down)
        # No data is NaN here, which spreads through a sum and fails every comparison.
        rest = north[column] + north[column + 2] + south[column] + south[column + 2]
        passable = (slope <= MAX_SLOPE) & (rest + level[column + 1] < math.inf)
        footing[column] = footing[column] if passable else 0
        speed = footing[column] * 0.01 * (1 - LINEAR_DRAG * slope) if passable else 0.0
        ease[column] = int(max(speed, LINEAR_FLOOR) * FULL_EASE + 0.5)


@helper
def _root(regions: Array[int], cell: int) -> int:
    while regions[cell] != cell:
        regions[cell] = regions[regions[cell]]
        cell = int(regions[cell])
    return cell


@helper
def _label_regions(land: Land) -> None:
    """Name each region after its first cell. Cells that meet only at a corner are not joined."""
    footing, regions, pitch = land.footing, land.regions, int(land.pitch)
    size, label = int(land.grids[FINE].nodes), NO_REGION
    for cell in range(size):
        if footing[cell] == 0:
            label = NO_REGION
        elif footing[cell - pitch] != 0 and (label == NO_REGION or footing[cell - pitch - 1] == 0):
            above = _root(regions, int(regions[cell - pitch]))
            if label != NO_REGION:
                regions[max(above, label)] = min(above, label)
            label = above if label == NO_REGION else min(above, label)
        elif label == NO_REGION:
            label = cell
        regions[cell] = label
    for cell in range(size):
        regions[cell] = regions[regions[cell]]


@threaded_kernel
def _survey_cells(land: Land) -> None:
    for row in range(land.height):
        _close_steep_cells(land, row)
    _label_regions(land)

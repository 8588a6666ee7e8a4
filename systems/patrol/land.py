"""A terrain as kernels read it: the fine grid, two coarse ones, and the law of walking.

Every grid has a rim of impassable nodes, so a neighbour is always in range. Arrays have room for
the largest terrain, and a smaller one touches only their first pages.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper
from highground.game.records import Array, Record, array
from highground.maps.terrain import MAX_SIDE
from highground.systems.patrol.laws import ENTRIES

# The grids: every cell; the valley planner's blocks; blocks of a chosen size, for quick fields.
FINE, CORRIDOR, COARSE = 0, 1, 2
CORRIDOR_STRIDE = 3
MIN_STRIDE, MAX_STRIDE = 3, 64

# With the rim, and room for a knight's move beyond it.
MAX_CELLS = (MAX_SIDE + 4) ** 2
MAX_BLOCKS = (MAX_SIDE // 3 + 5) ** 2
MAX_NODES = MAX_CELLS + 2 * MAX_BLOCKS

# The eight ways out of a node, clockwise from east. Odd ways are diagonal.
ACROSS = np.array([1, 1, 0, -1, -1, -1, 0, 1])
DOWN = np.roll(ACROSS, 2)
EAST, SOUTH, WEST, NORTH = 0, 2, 4, 6
DIAGONAL = 1.4142135623730951

NO_NODE = NO_REGION = 0
NO_DATA_M = -200_000.0
FULL_EASE = 250


class Grid(Record):
    """A node stands for a square of `stride` cells a side, and is numbered within its grid."""

    start: int  # Where its nodes begin in the land's arrays.
    stride: int
    width: int
    height: int
    pitch: int  # From a node to the one below it.
    nodes: int  # With the rim.


class Land(Record):
    """Read-only once filled, so threads may share one. A *cell* is a node of the fine grid."""

    width: int
    height: int
    pitch: int
    law: int
    cell_m: float
    floor: float  # The least and the greatest fraction of the flat pace.
    top_speed: float
    grids: Array[Grid] = array(3)
    speeds: Array[float] = array(ENTRIES)
    paces: Array[float] = array(ENTRIES)
    best_paces: Array[float] = array(ENTRIES)
    drags: Array[float] = array(101)  # By footing: its factor on pace.
    pieces: Array[int] = array(MAX_STRIDE**2 + 2)  # Scratch space for gathering a block.
    # By node.
    heights: Array[float] = array(MAX_NODES, "<f4")  # NO_DATA_M where there is none.
    footing: Array[int] = array(MAX_NODES, "u1")  # The cover's percent; 0 is impassable.
    ease: Array[int] = array(MAX_NODES, "u1")  # The valley planner's speed, of FULL_EASE.
    exits: Array[int] = array(MAX_NODES, "u1")  # Bit n is set if way n is open.
    # By cell.
    cover: Array[int] = array(MAX_CELLS, "u1")
    joined: Array[int] = array(MAX_CELLS, "u1")  # Bit n: a node of grid n stands for it.
    regions: Array[int] = array(MAX_CELLS)


@helper
def cell_of(land: Land, column: int, row: int) -> int:
    """The index of a cell, which must be on the map or on its rim."""
    return (row + 1) * int(land.pitch) + column + 1


@helper
def cell_at(land: Land, x: float, y: float) -> int:
    """The index of the cell under a point. Off the map, that is a cell of the rim."""
    column = int(min(max(0.0, x + 1.5), land.width + 1.0))
    row = int(min(max(0.0, y + 1.5), land.height + 1.0))
    return row * int(land.pitch) + column


@helper
def is_passable(land: Land, column: int, row: int) -> bool:
    on_map = 0 <= column < land.width and 0 <= row < land.height
    return on_map and land.footing[cell_of(land, column, row)] != 0


def without_rim(land: Land, nodes: Any, level: int = FINE) -> NDArray[Any]:
    """For Python: the first items of an array by node, as [row, column]. It is a view."""
    grid = land.grids[level]
    rows: NDArray[Any] = nodes[: grid.nodes].reshape(-1, grid.pitch)
    return rows[1:-1, 1:-1]


def index_of(point: Sequence[float]) -> tuple[int, int]:
    """For Python: the [row, column] of the cell under a point on the map."""
    return int(point[1] + 0.5), int(point[0] + 0.5)

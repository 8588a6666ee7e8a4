"""Hex geometry. Users see offset (column, row); all computing is in axial (q, r)."""

from typing import Literal, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper

Layout = Literal["odd-r", "even-r", "odd-q", "even-q"]
Hex = tuple[int, int]
N = TypeVar("N", int, NDArray[np.int64])

LAYOUTS: tuple[Layout, ...] = get_args(Layout)
# Axial steps to the six neighbours, in turning order: k and k + 3 are opposite.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
OFF_BOARD = -1


def _shift(layout: Layout, line: N) -> N:
    return (line + layout.startswith("even")) >> 1


def to_axial(layout: Layout, column: N, row: N) -> tuple[N, N]:
    """
    >>> to_axial("odd-r", 3, 5)
    (1, 5)
    """
    if layout.endswith("r"):
        return column - _shift(layout, row), row
    return column, row - _shift(layout, column)


def to_offset(layout: Layout, q: N, r: N) -> tuple[N, N]:
    if layout.endswith("r"):
        return q + _shift(layout, r), r
    return q, r + _shift(layout, q)


@helper
def axial_length(q: int, r: int) -> int:
    """The number of steps in an axial displacement."""
    return (abs(q) + abs(r) + abs(q + r)) >> 1


def neighbour_table(layout: Layout, width: int, height: int) -> NDArray[np.int64]:
    """For each cell (row * width + column), the cell in each direction, or OFF_BOARD.

    >>> neighbour_table("odd-r", 2, 2)[1]
    array([-1,  3,  2,  0, -1, -1])
    """
    rows, columns = np.divmod(np.arange(width * height), width)
    q, r = to_axial(layout, columns[:, None], rows[:, None])
    steps = np.array(DIRECTIONS)
    column, row = to_offset(layout, q + steps[:, 0], r + steps[:, 1])
    inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
    return np.where(inside, row * width + column, OFF_BOARD)

"""Mountains as running water leaves them.

Ground that drains a large area lies gently, and ground that drains little stands as steeply as its
rock allows. Raising the land from the floor by that rule, then letting rain find its way down
again, makes streams capture their neighbours: a few rounds give branching draws between sharp
spurs. The rounds start on a coarse grid, so that the large forms settle first.

Grids are square and, inside kernels, flat. Their outermost cells take no part.
"""

import math

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, threaded_kernel
from highground.maps.valley_noise import Dice, Grid

Cells = NDArray[np.int32]
Flags = NDArray[np.bool_]

# Each grid takes every nth cell of the finest, for so many rounds.
STRIDES_AND_ROUNDS = ((8, 4), (4, 3), (2, 2), (1, 1))
COARSEST = STRIDES_AND_ROUNDS[0][0]
GULLY_AREA_M2 = 14000.0
_UNREACHED, _NONE = 1e9, -1
_ROOT_2 = math.sqrt(2.0)
_BANDS_PER_CELL = 16


def erode(dice: Dice, floor: Flags, steepest: Grid, gentlest: Grid, cell_m: float) -> Grid:
    """Each cell's height above the floor, given the grades of its bare rock and of a large stream.

    The side of the grids is one more than a multiple of COARSEST.
    """
    area_m2, outlets = np.zeros(0), np.zeros(0, np.int32)
    for stride, rounds in STRIDES_AND_ROUNDS:
        taken = np.s_[::stride, ::stride]
        low, steep, gentle = floor[taken].ravel(), steepest[taken].ravel(), gentlest[taken].ravel()
        side, step_m = math.isqrt(low.size), cell_m * stride
        coarse_m2, area_m2 = area_m2, np.zeros(low.size)
        _refine_streams(coarse_m2, outlets, side, area_m2)
        outlets, order = np.empty((2, low.size), np.int32)
        rise_m, queue = np.empty(low.size), np.empty((8 * low.size, 2), np.int32)
        for number in range(rounds):
            grades = gentle + (steep - gentle) / np.sqrt(1.0 + area_m2 / GULLY_AREA_M2)
            rise_m.fill(_UNREACHED)
            bands = np.full(int(2 * side * steep.max() * _BANDS_PER_CELL), _NONE, np.int32)
            settled = np.ones((side, side), np.bool_)
            settled[1:-1, 1:-1] = False
            count = _raise_land(low, grades, side, settled.ravel(), bands, queue, rise_m, order)
            if stride > 1:
                whims = dice.scatter(f"rain {stride} {number}", low.size)
                area_m2.fill(0.0)
                outlets.fill(_NONE)
                _drain(rise_m, order[:count], whims, side, step_m * step_m, outlets, area_m2)
    return np.pad(rise_m.reshape(side, side)[1:-1, 1:-1] * cell_m, 1, mode="edge")


@helper
def _rise_from_two(one: float, other: float, grade: float) -> float:
    """The height of a plane of this grade through two neighbours that lie at right angles."""
    gap = one - other
    if abs(gap) >= grade:
        return one + grade
    return 0.5 * (one + other + math.sqrt(2.0 * grade * grade - gap * gap))


@threaded_kernel
def _raise_land(
    floor: Flags,
    grades: Grid,
    side: int,
    settled: Flags,
    bands: Cells,
    queue: Cells,
    rise: Grid,
    order: Cells,
) -> int:
    """Fast marching up from the floor, in cell widths. Lists cells in `order`, and counts them.

    Waiting cells are chained by height: `bands` holds each chain's first entry of `queue`, and an
    entry is a cell and the next entry.
    """
    queued = count = 0
    for cell in range(len(floor)):
        if floor[cell] and not settled[cell]:
            rise[cell] = 0.0
            queue[queued, 0], queue[queued, 1], bands[0] = cell, bands[0], queued
            queued += 1
    for band in range(len(bands)):
        while bands[band] != _NONE:
            cell, bands[band] = queue[bands[band], 0], queue[bands[band], 1]
            if settled[cell]:
                continue
            settled[cell] = True
            order[count] = cell
            count += 1
            for down in range(-1, 2):
                for right in range(-1, 2):
                    near = cell + down * side + right
                    if settled[near]:
                        continue
                    if down and right:
                        height = rise[cell] + _ROOT_2 * grades[near]
                    else:
                        across = 1 if down else side
                        beside = min(rise[near - across], rise[near + across])
                        height = _rise_from_two(rise[cell], beside, grades[near])
                    if height < rise[near]:
                        rise[near] = height
                        due = max(int(height * _BANDS_PER_CELL), band)
                        queue[queued, 0], queue[queued, 1], bands[due] = near, bands[due], queued
                        queued += 1
    return count


@threaded_kernel
def _drain(
    rise: Grid, order: Cells, whims: Grid, side: int, cell_m2: float, outlets: Cells, area_m2: Grid
) -> None:
    """Send each cell's water to a lower neighbour, from the top down.

    A whim tips the choice for or against diagonals, or streams would keep to eight bearings.
    """
    for place in range(len(order) - 1, -1, -1):
        cell, outlet, best = order[place], _NONE, 0.0
        diagonal = 0.72 + 0.27 * whims[cell]
        for down in range(-1, 2):
            for right in range(-1, 2):
                near = cell + down * side + right
                fall = (rise[cell] - rise[near]) * (diagonal if down and right else 1.0)
                if fall > best:
                    outlet, best = near, fall
        if outlet != _NONE:
            outlets[cell] = outlet
            area_m2[outlet] += area_m2[cell] + cell_m2


@threaded_kernel
def _refine_streams(coarse_m2: Grid, outlets: Cells, side: int, fine_m2: Grid) -> None:
    """Draw the streams of a grid, unbroken, on one of twice the resolution."""
    half = side // 2 + 1
    for cell in range(len(outlets)):
        outlet = outlets[cell]
        if outlet != _NONE:
            start = cell // half * side + cell % half
            end = outlet // half * side + outlet % half
            fine_m2[2 * start] = coarse_m2[cell]
            fine_m2[start + end] = max(fine_m2[start + end], coarse_m2[cell])

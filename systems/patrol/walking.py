"""The walking model, which planners, movers and probes share.

Points are (x, y) in cells: x is the column, y the row, and whole numbers are cell centres.
"""

import math

import numpy as np

from highground.game.jit import helper
from highground.game.records import Array
from highground.systems.patrol.land import NO_REGION, Land, cell_at
from highground.systems.patrol.laws import (
    ENTRIES_PER_GRADE,
    FLAT_PACE_M_S,
    LEVEL_ENTRY,
)

# A leg that comes this near to a cell touches it. It is far above rounding error, and far below
# what a leg between cell centres can miss a corner by, so such a leg's parts agree with the whole.
TOUCH = 1e-9
STEPS_PER_CELL = 2.0


@helper
def distance(x0: float, y0: float, x1: float, y1: float) -> float:
    return math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))


@helper
def height_on_map(land: Land, x: float, y: float) -> float:
    """`height_at` for a point that is known to be on the map."""
    column, row = int(x + 1.0), int(y + 1.0)
    across, down = x + 1.0 - column, y + 1.0 - row
    heights, upper = land.heights, row * int(land.pitch) + column
    lower = upper + int(land.pitch)
    north, south = np.float64(heights[upper]), np.float64(heights[lower])
    north += (np.float64(heights[upper + 1]) - north) * across
    south += (np.float64(heights[lower + 1]) - south) * across
    return north + (south - north) * down


@helper
def height_at(land: Land, x: float, y: float) -> float:
    """Metres, bilinear between cell centres and level beyond the outermost ones."""
    x, y = min(max(0.0, x), land.width - 1.0), min(max(0.0, y), land.height - 1.0)
    return height_on_map(land, x, y)


@helper
def on_map(land: Land, x: float, y: float) -> bool:
    return (x > -0.5) & (x < land.width - 0.5) & (y > -0.5) & (y < land.height - 0.5)


@helper
def walkable(land: Land, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether every cell that a straight leg touches, even at a corner, is passable."""
    if not (on_map(land, x0, y0) and on_map(land, x1, y1)):
        return False
    # Sweep along the longer axis, u. With the rim counted, cell n spans n to n + 1.
    u0, v0, u1, v1, u_pitch, v_pitch = x0 + 1.5, y0 + 1.5, x1 + 1.5, y1 + 1.5, 1, int(land.pitch)
    if abs(y1 - y0) > abs(x1 - x0):
        u0, v0, u1, v1, u_pitch, v_pitch = v0, u0, v1, u1, v_pitch, u_pitch
    if u0 > u1:
        u0, v0, u1, v1 = u1, v1, u0, v0
    lean = (v1 - v0) / (u1 - u0) if u1 > u0 else 0.0
    margin = TOUCH if lean >= 0 else -TOUCH
    footing, entry = land.footing, v0
    for u in range(int(u0 - TOUCH), int(u1 + TOUCH) + 1):
        leaving = v0 + (min(u + 1.0, u1) - u0) * lean
        first, last, line = int(entry - margin), int(leaving + margin), u * u_pitch
        ends = min(footing[line + first * v_pitch], footing[line + last * v_pitch])
        if min(ends, footing[line + ((first + last) >> 1) * v_pitch]) == 0:
            return False
        entry = leaving
    return True


@helper
def region_at(land: Land, x: float, y: float) -> int:
    """Two points have a route between them exactly if they share a region other than NO_REGION."""
    return int(land.regions[cell_at(land, x, y)]) if walkable(land, x, y, x, y) else NO_REGION


@helper
def by_grade(table: Array[float], grade: float) -> float:
    """Read one of the law's tables, between its entries."""
    place = min(max(0.0, grade * ENTRIES_PER_GRADE + LEVEL_ENTRY), 2.0 * LEVEL_ENTRY)
    entry = int(place)
    return table[entry] + (table[entry + 1] - table[entry]) * (place - entry)


@helper
def near_grade(table: Array[float], grade: float) -> float:
    """Read the nearest entry of one of the law's tables, which is close enough to steer by."""
    place = grade * ENTRIES_PER_GRADE + (LEVEL_ENTRY + 0.5)
    return table[int(min(max(0.0, place), 2.0 * LEVEL_ENTRY))]


@helper
def relative_speed(land: Land, grade: float, node: int) -> float:
    """The fraction of the flat pace."""
    return max(land.floor, by_grade(land.speeds, grade) * (land.footing[node] * 0.01))


@helper
def speed(land: Land, grade: float, cell: int) -> float:
    """Metres a second over the map, at a signed grade along the direction of travel."""
    return FLAT_PACE_M_S * relative_speed(land, grade, cell)


@helper
def leg_effort(
    land: Land, x0: float, y0: float, x1: float, y1: float, steps_per_cell: float
) -> float:
    """The length, in cells, of flat and open ground that takes as long as a leg on the map."""
    length = distance(x0, y0, x1, y1)
    if length < TOUCH:
        return 0.0
    steps = math.ceil(length * steps_per_cell)
    step_x, step_y, per_m = (x1 - x0) / steps, (y1 - y0) / steps, steps / (length * land.cell_m)
    paces, behind_m, pitch = 0.0, height_on_map(land, x0, y0), int(land.pitch)
    for step in range(1, steps + 1):
        x, y = x0 + step * step_x, y0 + step * step_y
        ahead_m = height_on_map(land, x, y)
        midway = int(y - 0.5 * step_y + 1.5) * pitch + int(x - 0.5 * step_x + 1.5)
        paces += 1.0 / relative_speed(land, (ahead_m - behind_m) * per_m, midway)
        behind_m = ahead_m
    return paces * length / steps


@helper
def leg_time(land: Land, x0: float, y0: float, x1: float, y1: float) -> float:
    """Seconds, in steps of half a cell or less. It means something only for a walkable leg."""
    if not (on_map(land, x0, y0) and on_map(land, x1, y1)):
        return math.inf
    return leg_effort(land, x0, y0, x1, y1, STEPS_PER_CELL) * land.cell_m / FLAT_PACE_M_S

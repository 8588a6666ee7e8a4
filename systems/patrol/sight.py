"""Line of sight over the terrain.

Crests lie on the lines through cell centres, so the ground is sampled wherever a line of sight
crosses one. Only the highest *crossing* counts, as seen from the eye. So they are all skimmed, in
quick arithmetic with a known error, and just the few that may be the highest are measured.
"""

import math
from typing import NamedTuple

import numpy as np

from highground.game.jit import helper, kernel
from highground.maps.terrain import Cover
from highground.systems.patrol.land import cell_at
from highground.systems.patrol.theatre import GLIMPSES, Theatre
from highground.systems.patrol.walking import distance, height_on_map, on_map

EYE_M, BODY_M, WALL_M, CANOPY_M = 1.6, 1.8, 3.0, 12.0
_WALLS_M = np.array([WALL_M * (cover == Cover.WALL) for cover in Cover])
_CANOPIES_M = np.array([CANOPY_M if cover == Cover.FOREST else -math.inf for cover in Cover])

# A skim counts in fixed point. Over the longest line and the steepest ground, it is off by less
# than _DOUBT of a cell and _DOUBT_M of height.
_BITS = 44
_CELL, _DOUBT, _DOUBT_M = 1 << _BITS, 1 << 16, 1e-3
_UNSURE = math.inf


class _Ray(NamedTuple):
    """From an eye to a man. It crosses lines of constant u, which may be columns or rows."""

    u0: float
    v0: float
    u1: float
    v1: float
    u_pitch: int
    v_pitch: int
    eye_m: float
    head_m: float


@helper
def cover_at(theatre: Theatre, x: float, y: float) -> int:
    return int(theatre.land.cover[cell_at(theatre.land, x, y)])


@helper
def _skim(
    theatre: Theatre, ray: _Ray, line: int, step: int, count: int, masked_m: float
) -> tuple[int, float]:
    """Put in `theatre.crests` the most that each crossing may mask, as a height above the eye.

    Returns how many are surely among trees, and a height above the eye that is surely masked.
    """
    land, span = theatre.land, ray.u1 - ray.u0
    share, per_line = (line - ray.u0) / span, step / span if count > 1 else 0.0
    v = int((ray.v0 + 1.0 + (ray.v1 - ray.v0) * share) * _CELL)
    lean = int((ray.v1 - ray.v0) * per_line * _CELL)
    trees, least_m, rise_m = 0, masked_m - ray.eye_m, ray.head_m - ray.eye_m
    for index in range(count):
        cell, part = (line + 1) * ray.u_pitch + (v >> _BITS) * ray.v_pitch, v & _CELL - 1
        cover = land.cover[cell + (part >> _BITS - 1) * ray.v_pitch]
        ground_m = np.float64(land.heights[cell])
        ground_m += (np.float64(land.heights[cell + ray.v_pitch]) - ground_m) * (part / _CELL)
        ground_m += _WALLS_M[cover] - ray.eye_m
        leaves_m = ground_m + _CANOPIES_M[cover] - rise_m * share
        if abs(part - _CELL // 2) < _DOUBT or abs(leaves_m) < _DOUBT_M:
            theatre.crests[index] = _UNSURE
        else:
            reach = 1.0 / share
            theatre.crests[index] = (ground_m + _DOUBT_M) * reach
            least_m = max(least_m, (ground_m - _DOUBT_M) * reach)
            trees += int(leaves_m > 0)
            if least_m > rise_m:
                break
        line, v, share = line + step, v + lean, share + per_line
    return trees, least_m


@kernel
def exposure(theatre: Theatre, x0: float, y0: float, x1: float, y1: float) -> float:
    """How much of a man at the second point shows from the first, from 0 to 1."""
    land, pitch = theatre.land, int(np.int64(theatre.land.pitch))
    if not (on_map(land, x0, y0) and on_map(land, x1, y1)):
        return 0.0
    eye_m, masked_m = height_on_map(land, x0, y0) + EYE_M, height_on_map(land, x1, y1)
    head_m, clear = masked_m + BODY_M, 1.0
    step_m = land.cell_m * distance(x0, y0, x1, y1) / max(abs(x1 - x0), abs(y1 - y0), 1.0)
    thickening, is_steep = step_m / theatre.rules.forest_depth_m, abs(y1 - y0) > abs(x1 - x0)
    for axis in range(2):
        ray = _Ray(x0, y0, x1, y1, 1, pitch, eye_m, head_m)
        if is_steep == (axis == 0):
            ray = _Ray(y0, x0, y1, x1, pitch, 1, eye_m, head_m)
        low, high = math.floor(min(ray.u0, ray.u1)) + 1, math.ceil(max(ray.u0, ray.u1)) - 1
        if low > high:
            continue
        first, step = (low, 1) if ray.u0 < ray.u1 else (high, -1)
        trees, least_m = _skim(theatre, ray, first, step, high - low + 1, masked_m)
        if least_m > head_m - eye_m:
            return 0.0
        for index in range(high - low + 1):
            if theatre.crests[index] >= least_m:
                share = (first + step * index - ray.u0) / (ray.u1 - ray.u0)
                x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
                cover = cover_at(theatre, x, y)
                ground_m = height_on_map(land, x, y) + _WALLS_M[cover]
                masked_m = max(masked_m, eye_m + (ground_m - eye_m) / share)
                is_low = eye_m + (head_m - eye_m) * share < ground_m + _CANOPIES_M[cover]
                trees += int(is_low & (theatre.crests[index] == _UNSURE))
        for _ in range(trees if axis == 0 else 0):  # Forest is counted along the longer axis.
            clear -= thickening
        if masked_m >= head_m or clear <= 0:
            return 0.0
    return (head_m - masked_m) / BODY_M * clear


@helper
def known_exposure(theatre: Theatre, x0: float, y0: float, x1: float, y1: float) -> float:
    """`exposure`, for a line that is likely to be asked about again."""
    slot = int(7919.377 * x0 + 1047293.61 * y0 + 37 * x1 + 1291 * y1) & GLIMPSES - 1
    known = theatre.glimpses[slot]
    if not (known.filled and (known.x0, known.y0, known.x1, known.y1) == (x0, y0, x1, y1)):
        known.filled, known.x0, known.y0, known.x1, known.y1 = True, x0, y0, x1, y1
        known.exposure = exposure(theatre, x0, y0, x1, y1)
    return known.exposure

"""The heights of a valley: eroded mountains, massifs and cliff bands around a level floor."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, threaded_kernel
from highground.maps.terrain import Heights
from highground.maps.valley_erosion import COARSEST, Flags, erode
from highground.maps.valley_noise import Dice, Grid, doubled, ease
from highground.maps.valley_plan import CELL_M, Plan

# Mountains are shaped at half the resolution, with this many of those cells beyond each edge.
MARGIN = COARSEST
RELIEF_PER_CELL_M = 2.03
BED_M = 210.0
LOWEST_CLIFF_M = 90.0


def shape_relief(dice: Dice, plan: Plan) -> Heights:
    size = len(plan.river)
    rise_m = _mountains(dice, plan)
    side = size // 2 + 1
    bent_m = np.empty((side, side))
    sways = (dice.noise(f"sway {axis}", side, 2.4, 0.9, 0.35, 0, 0) for axis in "xy")
    _bend(rise_m, next(sways), next(sways), bent_m)
    # Any shortfall is made up mostly near the summits, which keeps the lower slopes walkable.
    peak_m = bent_m[:-1, :-1].max()
    shortfall_m = max(RELIEF_PER_CELL_M * min(size, 512) - peak_m, 0.0)
    share = bent_m / peak_m
    bent_m += shortfall_m * share * share
    heights = np.empty((size, size), np.float32)
    _finish(
        doubled(bent_m, size),
        dice.noise("beds", size, 130.0, 50.0, 16.0, 7.0, 3.0, 0, 0, 0),
        dice.noise("outcrops", size, 1.0, 0.6, 0.3, 0.2, 0, 0, 0),
        dice.noise("roughness", size, 1.8, 0.9, 0.3),
        plan.river,
        plan.top,
        plan.bottom,
        plan.floor_m,
        heights,
    )
    return heights


def _mountains(dice: Dice, plan: Plan) -> Grid:
    size = len(plan.river)
    side = (size // 2 // COARSEST + 1) * COARSEST + 2 * MARGIN + 1
    places = 2 * (np.arange(side) - MARGIN)
    columns, rows = np.clip(places, 0, size - 1), places[:, None]
    beyond = np.maximum(plan.top[columns] - rows, rows - plan.bottom[columns])
    floor = beyond <= 0.0
    hardness = dice.noise("hardness", side, 0.12, 0.1, 0.1, 0.08, 0.08, 0.06)
    massif = _massifs(dice, plan, rows, places)
    apron = ease(beyond / 30.0 + dice.noise("aprons", side, 0.4, 0.3, 0, 0, 0, 0))
    steepest = (0.22 + 0.53 * apron) * (1.0 + hardness) + 1.25 * massif
    gentlest = 0.08 + 0.36 * ease(beyond / 300.0) + 1.45 * massif
    faults = _faults(dice, beyond, rows > plan.river[columns], places)
    steepest += (gentlest - steepest) * faults
    return erode(dice, floor, steepest, gentlest, 2 * CELL_M)


def _faults(dice: Dice, beyond: Grid, below_river: Flags, columns: NDArray[np.int64]) -> Grid:
    """How weak the rock is, from 0 to 1, along faults that the largest streams will follow."""
    spacing = dice.between("fault spacing", 170.0, 240.0)
    lean = dice.between("fault lean", 0.1, 0.5)
    wander = dice.noise("faults", len(columns), 40.0, 16.0, 6.0, 0, 0, 0, 0)
    phase = (columns - lean * beyond + wander) / spacing + dice.between("fault phase", 0, 1)
    phase += 0.4 * below_river
    distance = np.abs(phase - np.rint(phase)) * spacing
    return 0.85 * ease(1.4 - distance / 9.0) * ease(1.6 - beyond / 170.0)


def _massifs(dice: Dice, plan: Plan, rows: NDArray[np.int64], columns: NDArray[np.int64]) -> Grid:
    """1 inside a knot of hard rock, fading to 0 outside. One stands on each side of the river."""
    size = len(plan.river)
    ragged = dice.noise("massifs", len(columns), 0.4, 0.25, 0.1, 0, 0)
    massif = np.zeros_like(ragged)
    for bank in (-1, 1):
        column = int(size * dice.between(f"massif {bank} along", 0.35, 0.85))
        row = plan.river[column] + bank * size * dice.between(f"massif {bank} out", 0.3, 0.38)
        radius = size * dice.between(f"massif {bank} radius", 0.1, 0.125)
        down, right = (rows - row) / radius, (columns - column) / (1.2 * radius)
        massif += ease(2.5 * (1.0 + ragged - np.sqrt(down * down + right * right)))
    return massif


@threaded_kernel
def _bend(rise_m: Grid, right: Grid, down: Grid, bent_m: Grid) -> None:
    """Crop the margin, and push the ground about so that nothing runs straight along the grid."""
    for row in range(len(bent_m)):
        for column in range(len(bent_m)):
            x, y = MARGIN + column + right[row, column], MARGIN + row + down[row, column]
            c, r = int(x), int(y)
            upper = rise_m[r, c] + (x - c) * (rise_m[r, c + 1] - rise_m[r, c])
            lower = rise_m[r + 1, c] + (x - c) * (rise_m[r + 1, c + 1] - rise_m[r + 1, c])
            bent_m[row, column] = upper + (y - r) * (lower - upper)


@helper
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@helper
def _ledge_m(level_m: float) -> float:
    """What a hard bed adds to a height: a sheer step, paid back by gentler ground on each side."""
    share = level_m / BED_M + 8.0
    share -= int(share)
    return 40.0 * (_unit((share - 0.455) / 0.09) - share)


@threaded_kernel
def _finish(
    rise_m: Grid,
    beds_m: Grid,
    outcrops: Grid,
    roughness_m: Grid,
    river: Grid,
    top: Grid,
    bottom: Grid,
    floor_m: Grid,
    heights: Heights,
) -> None:
    """Stand the mountains on the floor. It only swells slightly, so it is always walkable."""
    for row in range(len(heights)):
        for column in range(len(heights)):
            rise = rise_m[row, column]
            bare = _unit(2.0 * outcrops[row, column] + 0.3) * _unit(rise / LOWEST_CLIFF_M - 1.0)
            rough = 0.25 + 0.3 * _unit(rise / 700.0) + 0.5 * bare
            rise += bare * _ledge_m(rise + beds_m[row, column]) + rough * roughness_m[row, column]
            beyond = max(top[column] - row, row - bottom[column])
            inland = abs(row - river[column])
            bank_m = 2.0 * _unit(0.5 * inland - 1.0) + 0.3 * min(inland, 40.0)
            bank_m += _unit(inland / 8.0 - 0.5) * (
                0.04 * beds_m[row, column] + 0.12 * roughness_m[row, column]
            )
            heights[row, column] = floor_m[column] + bank_m + rise * _unit(beyond / 8.0)

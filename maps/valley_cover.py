"""The land cover of a valley: what grows, the river, and what people built."""

import math

import numpy as np

from highground.game.jit import helper, threaded_kernel
from highground.maps.terrain import Cell, Cover, Covers, Heights
from highground.maps.valley_noise import Dice, Grid
from highground.maps.valley_plan import (
    BASE_HALF_SIDE,
    CELL_M,
    RIVER_HALF_WIDTH,
    ROAD_OFFSET,
    VILLAGE_RADIUS,
    Plan,
    Site,
)

TREE_LINE_M, SCRUB_LINE_M = 380.0, 560.0
FIELD_GRADE, SCREE_GRADE = 0.22, 1.0
FOOTPATH_GRADE, FOOTPATH_STEPS, FOOTPATH_LEG_STEPS = 0.3, 260, 24
FORD_HALF_WIDTH = GATE_HALF_WIDTH = 2


def lay_cover(dice: Dice, plan: Plan, heights: Heights) -> tuple[Covers, dict[str, Cell]]:
    """The cover, and the landmarks on it."""
    size = len(heights)
    cover = np.empty((size, size), np.uint8)
    soil = dice.noise("soil", size, 0.7, 0.6, 0.45, 0.3, 0.2, 0, 0)
    _grow(heights, plan.floor_m, soil, cover)
    for village in plan.villages:
        _tread_footpath(heights, village.column, village.row, village.bank, cover)
    _lay_road(plan, cover)
    _lay_river(plan, cover)
    landmarks = {"gate": _build_base(plan, cover), "base": (plan.base.column, plan.base.row)}
    for number, village in enumerate(plan.villages, 1):
        _build_village(dice, plan, village, cover)
        landmarks[f"village_{number}"] = village.column, village.row
    for number, column in enumerate(plan.fords, 1):
        landmarks[f"ford_{number}"] = column, round(plan.river[column])
    return cover, landmarks


@helper
def _gradient(heights: Heights, column: int, row: int, reach: int) -> tuple[float, float]:
    """The grades towards the next column and the next row, over `reach` cells each way."""
    last = len(heights) - 1
    left, right = max(column - reach, 0), min(column + reach, last)
    above, below = max(row - reach, 0), min(row + reach, last)
    east_m = float(np.float64(heights[row, right] - heights[row, left]))
    south_m = float(np.float64(heights[below, column] - heights[above, column]))
    return east_m / (CELL_M * (right - left)), south_m / (CELL_M * (below - above))


@threaded_kernel
def _tread_footpath(heights: Heights, column: int, row: int, bank: int, cover: Covers) -> None:
    """Zigzag uphill from a village at an easy grade, until crags or the map's edge stop it."""
    x, y = column + 0.5, row + 0.5
    for step in range(FOOTPATH_STEPS):
        column, row = int(x), int(y)
        if min(column, row) < 1 or max(column, row) > len(heights) - 2:
            return
        east, south = _gradient(heights, column, row, 3)
        grade = math.sqrt(east * east + south * south)
        if grade > 1.2 * SCREE_GRADE:
            return
        for corner in range(4):
            cover[row + corner // 2, column + corner % 2] = Cover.TRAIL.value
        if grade < FOOTPATH_GRADE:
            y += bank
        else:
            up = FOOTPATH_GRADE / grade
            along = math.sqrt(1.0 - up * up) * (1 if step // FOOTPATH_LEG_STEPS % 2 else -1)
            x += (up * east - along * south) / grade
            y += (up * south + along * east) / grade


@threaded_kernel
def _grow(heights: Heights, floor_m: Grid, soil: Grid, cover: Covers) -> None:
    for row in range(len(heights)):
        for column in range(len(heights)):
            east, south = _gradient(heights, column, row, 1)
            grade = math.sqrt(east * east + south * south)
            richness = soil[row, column]
            exposure_m = heights[row, column] - floor_m[column] - 150.0 * richness
            if grade > SCREE_GRADE + 0.15 * richness:
                kind = Cover.SCREE
            elif grade < FIELD_GRADE and exposure_m < 70.0:
                kind = Cover.FIELD if richness > -0.1 else Cover.OPEN
            elif exposure_m < TREE_LINE_M and richness > -0.1:
                kind = Cover.FOREST
            elif exposure_m < SCRUB_LINE_M and richness > -0.45:
                kind = Cover.SCRUB
            else:
                kind = Cover.OPEN
            cover[row, column] = kind.value


def _lay_river(plan: Plan, cover: Covers) -> None:
    columns = np.arange(len(cover))
    water = np.full(len(cover), Cover.RIVER, np.uint8)
    for ford in plan.fords:
        water[ford - FORD_HALF_WIDTH : ford + FORD_HALF_WIDTH + 1] = Cover.FORD
    first = np.rint(plan.river - RIVER_HALF_WIDTH + 0.5).astype(np.int64)
    for offset in range(int(2 * RIVER_HALF_WIDTH)):
        cover[first + offset, columns] = water


def _lay_road(plan: Plan, cover: Covers) -> None:
    """A road along the river, which changes banks at each ford."""
    columns, middle = np.arange(len(cover)), np.rint(plan.river).astype(np.int64)
    banks = np.full(len(cover), plan.base.bank)
    for ford in plan.fords:
        banks[ford:] *= -1
        rows = slice(middle[ford] - ROAD_OFFSET, middle[ford] + ROAD_OFFSET + 1)
        cover[rows, ford - 1 : ford + 2] = Cover.TRAIL
    for offset in (-1, 0, 1):
        cover[middle + banks * ROAD_OFFSET + offset, columns] = Cover.TRAIL


def _lay_lane(plan: Plan, site: Site, cover: Covers) -> None:
    road = round(plan.river[site.column]) + site.bank * ROAD_OFFSET
    first, last = sorted((road, site.row))
    cover[first : last + 1, site.column - 1 : site.column + 2] = Cover.TRAIL


def _around(site: Site, reach: int, cover: Covers) -> Covers:
    return cover[
        site.row - reach : site.row + reach + 1, site.column - reach : site.column + reach + 1
    ]


def _build_base(plan: Plan, cover: Covers) -> Cell:
    """Wall the base in, and return the middle of its gate, which faces the road."""
    base = plan.base
    _lay_lane(plan, base, cover)
    _around(base, BASE_HALF_SIDE, cover).fill(Cover.WALL)
    _around(base, BASE_HALF_SIDE - 1, cover).fill(Cover.BUILT)
    row = base.row - base.bank * BASE_HALF_SIDE
    cover[row, base.column - GATE_HALF_WIDTH : base.column + GATE_HALF_WIDTH + 1] = Cover.TRAIL
    return base.column, row


def _build_village(dice: Dice, plan: Plan, village: Site, cover: Covers) -> None:
    _lay_lane(plan, village, cover)
    steps = np.arange(-VILLAGE_RADIUS, VILLAGE_RADIUS + 1)
    distance = np.sqrt(steps * steps + (steps * steps)[:, None])
    ragged = dice.scatter(f"houses {village.column}", *distance.shape)
    _around(village, VILLAGE_RADIUS, cover)[distance + ragged < VILLAGE_RADIUS - 0.5] = Cover.BUILT

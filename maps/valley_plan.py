"""The floor of a valley, and what stands where on it.

A plan is drawn with the river flowing from the last column to the first; the finished valley is
turned afterwards. Lengths are in cells. A bank is -1 above the river and 1 below it.
"""

from dataclasses import dataclass

import numpy as np

from highground.maps.valley_noise import Dice, Grid, ease

CELL_M = 5.0
RIVER_HALF_WIDTH = 2.0
# From the middle of the river: to the road, and the least to the foot of the mountains.
ROAD_OFFSET, NARROWEST_BANK = 6, 10.0
BASE_HALF_SIDE, VILLAGE_RADIUS = 8, 7


@dataclass(frozen=True)
class Site:
    column: int
    row: int
    bank: int


@dataclass(frozen=True)
class Plan:
    """Each line has one value for each column. The floor lies between `top` and `bottom`."""

    river: Grid
    top: Grid
    bottom: Grid
    floor_m: Grid
    base: Site
    villages: list[Site]
    fords: list[int]


def draw_plan(dice: Dice, size: int) -> Plan:
    columns = np.arange(size, dtype=np.float64)
    middle = size * 0.5 - max(size - 128, 0) * dice.between("offset", 0.05, 0.16)
    axis = middle + (columns - size / 2) * dice.between("slant", 0.1, 0.4)
    axis += size * 0.05 * dice.curve("bends", size, size // 3)
    river = axis + 4.0 * dice.curve("meanders", size, 26)
    top = np.minimum(axis - 14.0 - 8.0 * dice.curve("top", size, 61), river - NARROWEST_BANK)
    bottom = np.maximum(axis + 14.0 + 8.0 * dice.curve("bottom", size, 53), river + NARROWEST_BANK)

    def settle(column: int, bank: int, reach: int) -> Site:
        """A place clear of the river and the road, with the floor widened to hold it."""
        beside = bank * river[column - reach : column + reach + 1]
        row = bank * (int(beside.max()) + ROAD_OFFSET + 2 + reach)
        edge = bottom if bank > 0 else top
        lacking = np.maximum(bank * (row - edge) + reach + 3, 0.0)
        edge += bank * lacking * ease(1.0 - (np.abs(columns - column) - reach - 3) / 36.0)
        return Site(column, row, bank)

    first, last = max(size // 8, 16), size - max(size // 9, 16)
    count = max(3, int(size / 128 + dice.between("villages", -0.5, 1.0)))
    gap = (last - first) / count
    bank = dice.sign("bank")
    base = settle(first, bank, BASE_HALF_SIDE)
    villages: list[Site] = []
    fords: list[int] = []
    for number in range(1, count + 1):
        column = int(first + gap * (number + dice.between(f"village {number}", -0.2, 0.1)))
        fords.append((column + (villages[-1] if villages else base).column) // 2)
        bank = -bank
        villages.append(settle(column, bank, VILLAGE_RADIUS))
    floor_m = dice.between("altitude", 700.0, 1300.0) + columns * CELL_M * 0.05
    return Plan(river, top, bottom, floor_m, base, villages, fords)

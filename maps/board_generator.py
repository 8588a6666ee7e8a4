"""Seeded hex ground that is the same from either side: hills, woods, ponds, walls and roofs."""

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError, unknown
from highground.maps.board import Board, Ground, check_size
from highground.maps.hexes import LAYOUTS, OFF_BOARD, Layout, neighbour_table
from highground.maps.valley_noise import Dice

MIN_SIDE = 10
Cells = NDArray[np.int64]

_HEXES_TO_A_ROOF, _HEXES_TO_A_WALL = 220, 110


def twins(layout: Layout, width: int, height: int) -> Cells:
    """Each cell's opposite number: by a half turn, or by a mirror where the count of staggered
    lines is odd, since a half turn would then shove the wrong lines."""
    cells = np.arange(width * height).reshape(height, width)
    if layout.endswith("r") and height % 2:
        return cells[::-1].ravel()
    if layout.endswith("q") and width % 2:
        return cells[:, ::-1].ravel()
    return cells.ravel()[::-1]


def generate_ground(seed: str, width: int, height: int, layout: Layout) -> Board:
    """Bare ground, in whole numbers throughout so that it is the same on every machine."""
    check_size(width, height)
    if min(width, height) < MIN_SIDE:
        raise InputError(f"a generated board is at least {MIN_SIDE}x{MIN_SIDE}")
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    dice, count = Dice(seed), width * height
    cells, twin = np.arange(count), twins(layout, width, height)
    table = neighbour_table(layout, width, height)
    around = np.where(table == OFF_BOARD, cells[:, None], table)

    def percentiles(label: str, blurs: int) -> Cells:
        noise = (dice.scatter(label, count) * 128).astype(np.int64)[np.minimum(cells, twin)]
        for _ in range(blurs):
            noise = noise + noise[around].sum(axis=1)
        return np.searchsorted(np.sort(noise), noise) * 100 // count

    relief = percentiles("relief", 7)
    levels = np.searchsorted([62, 86, 97], relief, side="right")
    terrain = np.zeros(count, np.int64)
    terrain[percentiles("rough", 1) >= 94] = Ground.ROUGH
    terrain[percentiles("forest", 2) >= 88] = Ground.FOREST
    terrain[relief < 4] = Ground.WATER

    def draw(label: str, below: int) -> int:
        return int(dice.between(label, 0, below))

    for number in range(max(1, count // _HEXES_TO_A_ROOF // 2)):
        centre = draw(f"roof {number}", count)
        roof = np.union1d(around[centre], around[around[centre, draw(f"wing {number}", 6)]])
        roof = np.concatenate([roof, twin[roof]])
        levels[roof], terrain[roof] = min(levels[centre], 2) + 2, Ground.OPEN
    for number in range(max(1, count // _HEXES_TO_A_WALL // 2)):
        cell, direction = draw(f"wall {number}", count), draw(f"heading {number}", 6)
        for _ in range(2 + draw(f"length {number}", 3)):
            terrain[[cell, twin[cell]]] = Ground.WALL if number % 2 else Ground.LOW_WALL
            cell = around[cell, direction]
    return Board(levels.reshape(height, width), terrain.reshape(height, width), layout=layout)

"""A mountain valley from a seed."""

from numbers import Integral

import numpy as np

from highground.game.errors import InputError
from highground.maps.terrain import Terrain
from highground.maps.valley_cover import lay_cover
from highground.maps.valley_noise import Dice
from highground.maps.valley_plan import CELL_M, draw_plan
from highground.maps.valley_relief import shape_relief

MIN_SIZE, MAX_SIZE = 128, 2048


def generate_valley(seed: int | str, size: int = 512) -> Terrain:
    """A square valley of 5 m cells, the same on every machine. 7 and "7" are one seed.

    Passable ground joins all of its landmarks. Villages and fords are numbered from the base up.
    """
    word = str(seed).strip().lower()
    if not isinstance(seed, Integral | str) or not word:
        raise InputError(f"a valley's seed is a whole number or a word, not {seed!r}")
    if not (isinstance(size, Integral) and MIN_SIZE <= size <= MAX_SIZE):
        raise InputError(f"a valley's size is from {MIN_SIZE} to {MAX_SIZE} cells, not {size!r}")
    if word.isdecimal():
        word = word.lstrip("0") or "0"
    dice = Dice(word)
    plan = draw_plan(dice, int(size))
    heights = shape_relief(dice, plan)
    cover, landmarks = lay_cover(dice, plan, heights)
    if dice.sign("mirror") < 0:
        heights, cover = heights[::-1], cover[::-1]
        landmarks = {name: (column, size - 1 - row) for name, (column, row) in landmarks.items()}
    turns = int(dice.between("turns", 0, 4))
    for _ in range(turns):
        landmarks = {name: (row, size - 1 - column) for name, (column, row) in landmarks.items()}
    heights, cover = np.rot90(heights, turns), np.rot90(cover, turns)
    return Terrain(heights, cover, CELL_M, name=f"valley:{word}", landmarks=landmarks)

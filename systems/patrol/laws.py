"""How grade and land cover slow a walker, as tables. Speeds are fractions of the flat pace."""

import functools
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from highground.game.inputs import member_named
from highground.maps.terrain import IMPASSABLE_COVER, Cover

FLAT_PACE_M_S = 1.4
MAX_SLOPE = 1.4
LINEAR_DRAG = 0.62
LINEAR_FLOOR = 0.1

# The tables span grades from -MAX_GRADE to MAX_GRADE. Both laws have their kinks on an entry.
MAX_GRADE = 4
ENTRIES_PER_GRADE = 320
LEVEL_ENTRY = MAX_GRADE * ENTRIES_PER_GRADE
ENTRIES = 2 * LEVEL_ENTRY + 2

# Each cover's factor on speed, in percent.
FOOTING = {
    Cover.OPEN: 100,
    Cover.TRAIL: 100,
    Cover.BUILT: 95,
    Cover.FIELD: 90,
    Cover.SCRUB: 80,
    Cover.FOREST: 70,
    Cover.SCREE: 60,
    Cover.FORD: 50,
} | dict.fromkeys(IMPASSABLE_COVER, 0)

Table = NDArray[np.float64]


class Law(IntEnum):
    LINEAR = 0
    TOBLER = 1


# Tobler's law has no floor: this one only keeps the time across impassable ground finite.
FLOORS = {Law.LINEAR: LINEAR_FLOOR, Law.TOBLER: 1e-9}


def law_named(name: str | Law) -> Law:
    return member_named("law", Law, name)


def _grades() -> Table:
    return (np.arange(ENTRIES, dtype=np.float64) - LEVEL_ENTRY) / ENTRIES_PER_GRADE


def _exp(powers: Table) -> Table:
    """From a series, because a library's last bit differs between machines."""
    small, result = powers / 32, np.ones_like(powers)
    for term in range(16, 0, -1):
        result = 1 + result * small / term
    for _ in range(5):
        result = result * result
    return result


@functools.cache
def speed_table(law: Law) -> Table:
    """The speed on open ground at each grade, before the floor."""
    grades = _grades()
    if law == Law.LINEAR:
        return np.clip(1 - LINEAR_DRAG * grades, 0.0, 1.0)
    return _exp(-3.5 * (np.abs(grades + 0.05) - 0.05))


@functools.cache
def pace_table(law: Law) -> Table:
    """The time per unit of distance on open ground at each grade."""
    return 1 / np.maximum(speed_table(law), FLOORS[law])


@functools.cache
def best_pace_table(law: Law) -> Table:
    """The least time per unit of crow distance up a plane of each grade, zigzags allowed.

    Past the grade that gains (or loses) height fastest, the time depends on the height alone.
    """
    grades, speeds, paces = _grades(), speed_table(law), pace_table(law).copy()
    for sign in (1, -1):
        lifts = sign * grades * speeds
        critical = int(np.argmax(lifts))
        steeper = sign * grades > sign * grades[critical]
        paces[steeper] = sign * grades[steeper] / lifts[critical]
    return paces

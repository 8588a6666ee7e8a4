"""What kernels read besides the match: the board as tables, the rules, caches and scratch space.

An arena belongs to one thread and serves any number of matches. Nothing in it changes a result:
each cache holds a pure function of the board. Arrays have room for the largest board, and a
smaller one touches only their first pages.
"""

from enum import IntEnum

from highground.game.records import Array, Record, array, stored_as
from highground.systems.prospects import Prospects
from highground.systems.shelf import MAX_ROWS, Shelf
from highground.systems.skirmish.components import MAX_CELLS, MAX_WEAPONS
from highground.systems.skirmish.rules import Rules

MAX_RANGE = 40
ROUTE_WORDS = 512 * MAX_CELLS
SIGHT_WORDS = 256 * MAX_CELLS


class Gait(IntEnum):
    """The kinds of legs."""

    ORDINARY = 0
    JUMP = 1


class Way(IntEnum):
    """Which steps a graph holds."""

    OUT = 0  # The safe steps out of each hex.
    IN = 1  # The safe steps into each hex, for searching backwards from a goal.
    FALLING = 2  # Every step out of each hex.


class Site(Record):
    """One hex."""

    zones: int = stored_as("<i8")  # Bit n is set if the hex is in zone n's flower.
    column: int = stored_as("<i2")
    row: int = stored_as("<i2")
    q: int = stored_as("<i2")
    r: int = stored_as("<i2")
    level: int = stored_as("<i2")
    ground: int = stored_as("i1")
    brink: bool  # A step from here is a fall.


class Links(Record):
    to: Array[int] = array(6, "<u2")
    cost: Array[int] = array(6, "<u2")


class Graph(Record):
    links: Array[Links] = array(MAX_CELLS + 5)  # The odd size keeps graphs off one cache set.


class Neighbours(Record):
    cells: Array[int] = array(6)


class Goals(Record):
    """The cells that a zone field is seeded with."""

    count: int
    cells: Array[int] = array(7 * 64, "<u2")


class Weapon(Record):
    melee: bool
    shots: int
    damage: int
    pierce: int
    parries: int
    reach: int
    hit_percent: Array[int] = array(256, "u1")  # By shot: see sight.py.


class Sight(Record):
    """The shots between a hex and the hex whose row this is in."""

    inbound: int = stored_as("u1")
    outbound: int = stored_as("u1")


class Search(Record):
    frontier: Array[int] = array(2 * (MAX_CELLS + 40), "<u2")
    settled: Array[int] = array(MAX_CELLS + 40, "<u2")
    cost: Array[int] = array(MAX_CELLS + 40)  # All NO_ROUTE between searches.
    parent: Array[int] = array(MAX_CELLS + 40, "<u2")
    fall_damage: Array[int] = array(MAX_CELLS + 40)
    taken: Array[int] = array(MAX_CELLS + 40, "u1")  # All 0 between searches.


class Arena(Record):
    width: int
    cells: int
    first: int  # The side that opens each round.
    zone_count: int
    weapon_count: int
    chassis_count: int
    penalty: int
    is_large: bool  # Too large to flood all of it for each enemy: see routes.py.
    rules: Rules
    centres: Goals
    flowers: Goals
    weapons: Array[Weapon] = array(MAX_WEAPONS)
    prospects: Prospects
    watched: Prospects  # The watchdog's.
    path: Array[int] = array(32)
    sites: Array[Site] = array(MAX_CELLS)
    neighbours: Array[Neighbours] = array(MAX_CELLS)
    graphs: Array[Graph] = array(len(Gait) * len(Way))
    search: Search
    route_search: Search
    route_shelf: Shelf
    horizons: Array[int] = array(MAX_ROWS)  # Of the field in each row: see routes.py.
    sight_shelf: Shelf
    routes: Array[int] = array(ROUTE_WORDS)
    sights: Array[Sight] = array(SIGHT_WORDS)

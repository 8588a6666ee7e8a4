"""What kernels read besides the match: the land, the rules, the objectives, caches and scratch."""

from highground.game.records import Array, Record, array
from highground.maps.terrain import Cover
from highground.systems.patrol.land import Land
from highground.systems.patrol.rules import Rules
from highground.systems.patrol.search import Search
from highground.systems.patrol.state import MAX_ZONES
from highground.systems.prospects import Prospects
from highground.systems.shelf import Shelf

# The policies' travel fields have about this many nodes a side, and never more than the second.
FIELD_SIDE, MAX_FIELD_SIDE = 48, 130
FIELD_ROWS = 1024
GOALS_PER_ZONE, REGIONS_PER_ZONE = 64, 4


class Spots(Record):
    count: int
    columns: Array[float] = array(MAX_ZONES * GOALS_PER_ZONE)
    rows: Array[float] = array(MAX_ZONES * GOALS_PER_ZONE)


class Theatre(Record):
    rules: Rules
    visible: Array[float] = array(len(Cover))  # By cover: the share of a chance that it leaves.
    vulnerable: Array[float] = array(len(Cover))
    radii: Array[float] = array(MAX_ZONES)  # In cells.
    centres: Spots  # Of the zones. They may be impassable.
    insides: Spots  # Passable points all over the zones.
    posts: Spots  # The few of those that squads are offered.
    post_orders: Array[int] = array(3 * REGIONS_PER_ZONE * MAX_ZONES)
    homes: Spots  # Where each side withdraws to.
    prospects: Prospects
    shelf: Shelf
    seconds: Array[float] = array(
        FIELD_ROWS * MAX_FIELD_SIDE**2, "<f4"
    )  # The rows of the shelf: travel fields.
    land: Land
    search: Search

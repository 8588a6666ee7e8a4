"""What kernels read besides the match: the land, the rules, the objectives, caches and scratch."""

from highground.game.records import Array, Record, array
from highground.maps.terrain import MAX_SIDE, Cover
from highground.systems.patrol.components import MAX_SOLDIERS, MAX_SQUADS
from highground.systems.patrol.land import Land
from highground.systems.patrol.rules import Rules
from highground.systems.patrol.search import Search
from highground.systems.patrol.state import MAX_OPTIONS, MAX_ZONES
from highground.systems.prospects import Prospects
from highground.systems.shelf import Shelf

# The policies' travel fields have about this many nodes a side, and never more than the second.
FIELD_SIDE, MAX_FIELD_SIDE = 48, 130
FIELD_ROWS = 1024
GOALS_PER_ZONE, REGIONS_PER_ZONE = 64, 4
GLIMPSES = 1 << 16


class Spots(Record):
    count: int
    columns: Array[float] = array(MAX_ZONES * GOALS_PER_ZONE)
    rows: Array[float] = array(MAX_ZONES * GOALS_PER_ZONE)


class Box(Record):
    left: float
    top: float
    right: float
    bottom: float


class Force(Record):
    """Where one side's squads are in this tick, so that a look can pass over the distant ones."""

    squads: int
    whole: Box
    rows: Array[int] = array(MAX_SQUADS)
    boxes: Array[Box] = array(MAX_SQUADS)
    before: Array[int] = array(MAX_SQUADS)  # By row of any squad: how many of these precede it.


class Targets(Record):
    """One side's soldiers who can be aimed at in this tick."""

    count: int
    indices: Array[int] = array(MAX_SOLDIERS)
    columns: Array[float] = array(MAX_SOLDIERS)
    rows: Array[float] = array(MAX_SOLDIERS)
    distances_m: Array[float] = array(MAX_SOLDIERS)  # From the firer.


class Contacts(Record):
    """The enemy squads that are known to the one that is choosing."""

    own: int  # Its row.
    count: int
    rows: Array[int] = array(MAX_SQUADS)
    too_far_m: Array[float] = array(len(Cover))  # By cover: too far to be the best target.
    weighed: Array[int] = array(MAX_OPTIONS)  # By option: how many of them its threat counts.


class Glimpse(Record):
    """A line of sight that has been worked out."""

    filled: bool
    x0: float
    y0: float
    x1: float
    y1: float
    exposure: float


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
    forces: Array[Force] = array(2)
    targets: Array[Targets] = array(2)
    contacts: Contacts
    crests: Array[float] = array(MAX_SIDE)  # Scratch space for a line of sight.
    glimpses: Array[Glimpse] = array(GLIMPSES)
    prospects: Prospects
    shelf: Shelf
    seconds: Array[float] = array(
        FIELD_ROWS * MAX_FIELD_SIDE**2, "<f4"
    )  # The rows of the shelf: travel fields.
    land: Land
    search: Search

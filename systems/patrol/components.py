"""The components of squads and of soldiers. Places are in cells, and times are ticks."""

from enum import IntEnum

from highground.game.records import Array, Component, Entity, array, bounded
from highground.game.state import MAX_COUNT
from highground.maps.terrain import MAX_SIDE
from highground.systems.callsigns import MAX_CALLSIGN, Callsign

TICKS_PER_S = 10
MAX_SOLDIERS = 2000
MAX_SQUADS = 500
MAX_SQUAD_SIZE = 24
MAX_RANGE_M = 5000
CRUMBS = 16
FAR = 1e12


class Order(IntEnum):
    HOLD = 0
    MARCH = 1
    OBSERVE = 2  # March, then establish an observation post.
    WITHDRAW = 3


class Fate(IntEnum):
    FIT = 0
    WIA = 1
    KIA = 2


class Point(Component):
    column: float = bounded(-1, MAX_SIDE)
    row: float = bounded(-1, MAX_SIDE)


class Orders(Point):
    """What a squad was told to do, and where."""

    order: int = bounded(0, max(Order))
    moving: bool  # It has yet to arrive.
    walked: int = bounded(0, MAX_COUNT)  # Ticks that its leader has walked under this order.
    ask_at: int = bounded(0, MAX_COUNT)
    stranded: bool  # It has said so, and has not arrived anywhere since.


class Trail(Component):
    """A ring of the latest points at which the leader turned, which the rest walk through."""

    count: int = bounded(0, MAX_COUNT)  # How many there have ever been.
    columns: Array[float] = array(CRUMBS, low=-1, high=MAX_SIDE)
    rows: Array[float] = array(CRUMBS, low=-1, high=MAX_SIDE)
    alongs: Array[float] = array(CRUMBS, low=0, high=FAR)  # The length of the trail to each.


class Strength(Component):
    full: int = bounded(1, MAX_SQUAD_SIZE)
    leader: int = bounded(0, MAX_COUNT)  # The id of the soldier who laid the trail.
    engaged_until: int = bounded(0, MAX_COUNT)  # It has lately seen the enemy or been fired on.


class Sighting(Point):
    """What the *other* side knows of a squad: where it was last seen, and how many."""

    soldiers: int = bounded(0, MAX_SQUAD_SIZE)
    until: int = bounded(0, MAX_COUNT)  # Then it is forgotten.


class Squad(Entity):
    callsign: Callsign
    orders: Orders
    trail: Trail
    strength: Strength
    sighting: Sighting


class Member(Component):
    squad: int = bounded(1, MAX_COUNT)  # Its id.
    side: int = bounded(0, 1)
    number: int = bounded(1, MAX_SQUAD_SIZE)
    crumb: int = bounded(0, MAX_COUNT)  # The next point of the trail that he has to reach.
    along: float = bounded(-FAR, FAR)  # How far along the trail he is.
    settled: bool  # He is at his post, and his squad has halted.


class Position(Point):
    pass


class Stride(Point):
    """A short straight step in progress, to this point."""

    left_s: float = bounded(0, FAR)
    column_per_tick: float = bounded(-MAX_SIDE, MAX_SIDE)
    row_per_tick: float = bounded(-MAX_SIDE, MAX_SIDE)
    # Where the mover left him. If he is anywhere else, he has been moved, and the stride is off.
    last_column: float = bounded(-1, MAX_SIDE)
    last_row: float = bounded(-1, MAX_SIDE)
    gaining: bool  # It ends nearer than he has been before.


class Path(Point):
    """A route of his own to this point. The waypoints follow from these, so they are not saved."""

    active: bool
    deliberate: bool
    from_column: float = bounded(-1, MAX_SIDE)
    from_row: float = bounded(-1, MAX_SIDE)
    leg: int = bounded(0, MAX_COUNT)  # The waypoint that he is walking to.


class Watch(Component):
    """The watchdog's notes."""

    nearest: float = bounded(-FAR, FAR)  # The least that he has had left to go.
    idle: int = bounded(-MAX_COUNT, MAX_COUNT)  # Ticks spent trying to move, without gaining.
    retries: int = bounded(0, 99)
    lost: bool  # He has given up, and the file does not wait for him.


class Condition(Component):
    fate: int = bounded(0, max(Fate))
    hit_by: int = bounded(0, 2 * MAX_CALLSIGN + 1)  # The `tag` of a squad.
    calm_at: int = bounded(0, MAX_COUNT)  # He is suppressed until then.
    seen_until: int = bounded(0, MAX_COUNT)  # The enemy can aim at him until then.
    flash_until: int = bounded(0, MAX_COUNT)  # He has just fired, and is easy to spot.


class Weapon(Component):
    """A soldier without one does not fire."""

    range_m: float = bounded(1, MAX_RANGE_M)
    hit_percent: float = bounded(0, 100)  # At point-blank range, on a man walking in the open.
    half_range_m: float = bounded(1, MAX_RANGE_M)  # Where that chance has halved.
    suppression_s: float = bounded(0, 600)


class Soldier(Entity):
    member: Member
    position: Position
    stride: Stride
    path: Path
    watch: Watch
    condition: Condition
    weapon: Weapon

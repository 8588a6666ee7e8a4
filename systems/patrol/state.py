"""The state of a patrol: its squads and soldiers, the tally, and the options on offer."""

from enum import IntEnum

from highground.game.jit import helper
from highground.game.records import Array, Record, array, bounded
from highground.game.state import MAX_COUNT, Resource, State, Table
from highground.systems.callsigns import MAX_CALLSIGN
from highground.systems.patrol.components import MAX_SOLDIERS, MAX_SQUADS, Soldier, Squad

MAX_ZONES = 32
MAX_OPTIONS = 3 * MAX_ZONES + 16
WINDOW = 64
ROUTE_SLOTS = 4096
TRACERS = 256


class Place(IntEnum):
    """What an option's point is."""

    HERE = 0
    OBJECTIVE = 1  # The one that it is already going to.
    HOME = 2
    ZONE = 3
    COVER = 4
    VANTAGE = 5
    BOUND = 6


class Option(Record):
    order: int
    place: int
    column: float
    row: float
    zone: int  # The index of the first objective that it lies in, or -1.


class Tally(Resource):
    """Each pair is side a, then side b. `kills` are those that it made; `kia` and `wia` its own."""

    agent_steps: int = bounded(0, 2**62, "<i8")  # Soldiers in the fight, times ticks.
    busy_steps: int = bounded(0, 2**62, "<i8")  # Those of squads that were marching or engaged.
    casualties: int = bounded(0, MAX_COUNT)
    score: Array[int] = array(2, low=0, high=MAX_COUNT)
    kills: Array[int] = array(2, low=0, high=MAX_COUNT)
    kia: Array[int] = array(2, low=0, high=MAX_COUNT)
    wia: Array[int] = array(2, low=0, high=MAX_COUNT)
    shots: Array[int] = array(2, "<i8", low=0, high=2**62)
    plans: Array[int] = array(2, low=0, high=MAX_COUNT)
    stalls: Array[int] = array(2, low=0, high=MAX_COUNT)
    stranded: Array[int] = array(2, low=0, high=MAX_COUNT)
    squads: Array[int] = array(2, low=0, high=MAX_CALLSIGN)


class Squads(Table):
    rows: Array[Squad] = array(MAX_SQUADS + 1)


class Soldiers(Table):
    """Each squad's soldiers lie together, the leader first."""

    rows: Array[Soldier] = array(MAX_SOLDIERS + 1)


class Window(Record):
    """Some waypoints of the route that a `Path` stands for."""

    filled: bool
    deliberate: bool
    total: int
    first: int
    ends: Array[float] = array(4)
    columns: Array[float] = array(WINDOW)
    rows: Array[float] = array(WINDOW)


class Tracer(Record):
    """A shot, for onlookers. Shots are too many to be events, and no rule reads these."""

    step: int
    side: int
    is_hit: bool
    from_column: float
    from_row: float
    column: float
    row: float


class Match(State):
    tally: Tally
    squads: Squads
    soldiers: Soldiers
    # The rest follows from what is above.
    options: Array[Option] = array(MAX_OPTIONS)
    asked: int  # The id of the squad that the options are for.
    mustered: int  # One more than `reshapes` was when the next two were worked out.
    firsts: Array[int] = array(MAX_SQUADS + 1)  # Each squad's first row, then one past the last.
    squad_rows: Array[int] = array(MAX_SOLDIERS + 1)  # Each soldier's squad.
    windows: Array[Window] = array(ROUTE_SLOTS)  # By soldier's id.
    tracers: Array[Tracer] = array(TRACERS)  # A ring of the latest. A batch keeps none.


@helper
def is_tick(match: Match) -> bool:
    """A pass of the schedule either takes one squad's pick or lets a tenth of a second go by."""
    return match.decision.count == 0


@helper
def muster(match: Match) -> None:
    """Bring `firsts` and `squad_rows` up to date."""
    if match.mustered == match.reshapes + 1:
        return
    match.mustered, row = match.reshapes + 1, 0
    for squad in range(match.squads.count):
        match.firsts[squad], entity = row, match.squads.rows[squad].id
        while row < match.soldiers.count and match.soldiers.rows[row].member.squad == entity:
            match.squad_rows[row] = squad
            row += 1
    match.firsts[match.squads.count] = row

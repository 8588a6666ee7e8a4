"""The state of a skirmish: its units, whose turn it is, the tally, and the options on offer."""

from enum import IntEnum

from highground.game.records import Array, Record, array, bounded, stored_as
from highground.game.state import MAX_COUNT, Resource, State, Table
from highground.systems.callsigns import MAX_CALLSIGN
from highground.systems.prospects import MAX_PROSPECTS
from highground.systems.skirmish.components import (
    MAX_CELLS,
    MAX_MOVE,
    MAX_PER_SIDE,
    Unit,
)

MAX_ROUNDS = 1000


class Phase(IntEnum):
    """The question that is being asked."""

    UNIT = 0
    MOVE = 1
    ACTION = 2
    BOOST = 3
    FREE_STRIKE = 4
    DEFENCE = 5


class Act(IntEnum):
    """What an option does."""

    HOLD = 0
    ACTIVATE = 1
    MOVE = 2
    FALL = 3  # A move to a hex that can only be reached by falling.
    BOOST = 4
    FIRE = 5
    MELEE = 6
    FREE_STRIKE = 7
    PARRY = 8
    COUNTER = 9
    WAIT = 10  # Never put to a policy: the systems have casualties or a wipe to see to first.


class Mount(IntEnum):
    """Where a weapon is carried: in an arm, or as a squad's main and support weapons."""

    FIRST = 0
    SECOND = 1
    BARE = 2


class Option(Record):
    act: int = stored_as("i1")
    mount: int = stored_as("i1")
    cost: int = stored_as("<i2")
    column: int = stored_as("<i2")  # Of the destination, the target, or the unit to activate.
    row: int = stored_as("<i2")
    cell: int = stored_as("<u2")
    fall_damage: int = stored_as("<i2")
    unit: int  # The id of the target, or of the unit to activate; otherwise 0.


class Work(Record):
    """What the systems have to do in this pass. `orders` writes it afresh each time."""

    free_striker: int = bounded(0, MAX_COUNT)
    move: bool
    fire: bool
    exchange: bool
    counter: bool
    end_activation: bool


class Turn(Resource):
    round: int = bounded(1, MAX_ROUNDS)
    side: int = bounded(0, 1)  # Whose activation it is.
    phase: int = bounded(0, max(Phase))
    active: int = bounded(0, MAX_COUNT)
    other: int = bounded(0, MAX_COUNT)  # The target, or the enemy offered a free strike.
    mount: int = bounded(0, max(Mount))
    destination: int = bounded(0, MAX_CELLS - 1)
    allowance: int = bounded(
        0, MAX_MOVE
    )  # The movement that the unit had when it chose to go there.
    falling: bool
    boosting: bool
    fought: bool
    work: Work


class Tally(Resource):
    """Each pair is side a, then side b."""

    activations: int = bounded(0, MAX_COUNT)
    score: Array[int] = array(2, low=0, high=MAX_COUNT)
    kills: Array[int] = array(2, low=0, high=MAX_COUNT)
    exchanges: Array[int] = array(2, low=0, high=MAX_COUNT)
    damage: Array[int] = array(2, low=0, high=MAX_COUNT)
    falls: Array[int] = array(2, low=0, high=MAX_COUNT)
    stalls: Array[int] = array(2, low=0, high=MAX_COUNT)
    stranded: Array[int] = array(2, low=0, high=MAX_COUNT)
    fielded: Array[int] = array(2, low=0, high=MAX_CALLSIGN)


class Units(Table):
    rows: Array[Unit] = array(2 * MAX_PER_SIDE + 1)


class Match(State):
    tally: Tally
    turn: Turn
    units: Units
    options: Array[Option] = array(MAX_PROSPECTS)

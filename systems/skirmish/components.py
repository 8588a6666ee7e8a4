"""The components of a unit. A mech has a Core, and may have Legs and arms; a squad has Troopers."""

from highground.game.records import Component, Entity, bounded
from highground.maps.board import MAX_SIDE
from highground.systems.callsigns import MAX_CALLSIGN, Callsign

MAX_CELLS = MAX_SIDE * MAX_SIDE
MAX_PER_SIDE = 64
MAX_MOVE = 30
MAX_HEALTH = 999
MAX_WEAPONS = 256

NO_WEAPON = 0
UNARMED = 1


class Chassis(Component):
    model: int = bounded(0, 2**16)  # Its place in the match's catalog.
    move: int = bounded(0, MAX_MOVE)
    boost: int = bounded(0, MAX_MOVE)
    armour: int = bounded(0, 99)


class Position(Component):
    column: int = bounded(0, MAX_SIDE - 1)
    row: int = bounded(0, MAX_SIDE - 1)


class Part(Component):
    health: int = bounded(0, MAX_HEALTH)
    max_health: int = bounded(1, MAX_HEALTH)


class Core(Part):
    """At zero health the mech is destroyed."""


class Legs(Part):
    """At half health or less the mech limps, and at zero it cannot move."""


class Arm(Component):
    """At zero health its weapon is lost."""

    health: int = bounded(0, MAX_HEALTH)
    max_health: int = bounded(1, MAX_HEALTH)
    weapon: int = bounded(0, MAX_WEAPONS - 1)  # Its place in the match's catalog.


class LeftArm(Arm):
    pass


class RightArm(Arm):
    pass


class JumpJets(Component):
    """Climbs two levels in a step, at no extra cost."""


class Troopers(Component):
    """A squad's weapons fire in proportion to the troopers left."""

    count: int = bounded(0, 99)
    max_count: int = bounded(1, 99)
    weapon: int = bounded(0, MAX_WEAPONS - 1)
    support: int = bounded(0, MAX_WEAPONS - 1)


class Status(Component):
    activated: bool  # In this round.
    ripostes: int = bounded(0, 99)  # Counters and free strikes made in this round.
    immobilised: bool
    killer: int = bounded(0, 2 * MAX_CALLSIGN + 1)  # The `tag` of its killer, if any.


class Progress(Component):
    """The watchdog's notes."""

    idle: int = bounded(0, 2)  # Activations in a row with no fight and no zone.
    last_cell: int = bounded(0, MAX_CELLS - 1)  # Where its latest activation began.
    earlier_cell: int = bounded(0, MAX_CELLS - 1)  # Where the one before that began.
    stranded: bool


class Unit(Entity):
    callsign: Callsign
    position: Position
    chassis: Chassis
    core: Core
    legs: Legs
    left_arm: LeftArm
    right_arm: RightArm
    jump_jets: JumpJets
    troopers: Troopers
    status: Status
    progress: Progress

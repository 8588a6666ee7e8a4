"""A fixed numbering of everything that a side may be offered, as that side sees it.

The five plain actions come first. Then there is one for each friend to activate, one for each
enemy and mount to attack with, and one for each hex of the *window* round the unit that moves.
Side b sees the board turned half round.
"""

from highground.game.errors import InputError
from highground.game.jit import helper
from highground.game.records import Array, Record, array
from highground.game.state import find
from highground.maps.board import MAX_SIDE, MAX_ZONES
from highground.maps.hexes import axial_length
from highground.systems.skirmish.arena import Arena, Site
from highground.systems.skirmish.components import MAX_MOVE, Unit
from highground.systems.skirmish.state import Act, Match, Mount, Option

PLAIN = (Act.HOLD, Act.BOOST, Act.FREE_STRIKE, Act.PARRY, Act.COUNTER)
FIRST_FRIEND = len(PLAIN)
MOUNTS = len(Mount)

_PLAIN_NUMBERS = tuple(PLAIN.index(act) if act in PLAIN else 0 for act in Act)
_WINDOW_BOX = (2 * MAX_MOVE + 1) ** 2
_GRID_SIDE = MAX_SIDE * 3 // 2 + 2 * MAX_MOVE + 1


class Lens(Record):
    """The sizes and tables by which the matches of one game are shown to a learner."""

    units: int  # Slots for each side. A unit's slot is the number in its callsign, less one.
    radius: int
    hexes: int  # In the window.
    first_attack: int
    first_place: int
    # Twice the middle of the passable ground, and its extent, in axial coordinates.
    middle_q: int
    middle_r: int
    extent: int
    zones: Array[int] = array(2 * MAX_ZONES)  # In side a's order, then in side b's.
    window: Array[int] = array(_WINDOW_BOX)  # The number of each hex in the box round the window.
    # The board in axial coordinates, with a margin of OFF_BOARD as wide as the window.
    origin: int
    stride: int
    steps: Array[int] = array(_WINDOW_BOX)  # Through `grid`, from the window's middle to each hex.
    grid: Array[int] = array(_GRID_SIDE**2)


@helper
def facing(side: int) -> int:
    """What a side multiplies displacements and side a's leads by."""
    return 1 - 2 * side


@helper
def slot_of(lens: Lens, unit: Unit) -> int:
    if unit.callsign.number > lens.units:
        raise InputError("a unit has joined that has no slot; make the environment with more units")
    return unit.callsign.number - 1


@helper
def window_hex(lens: Lens, side: int, middle: Site, site: Site) -> int:
    """A hex's number in the window round `middle`, or -1 if it lies outside."""
    q, r = int(site.q) - int(middle.q), int(site.r) - int(middle.r)
    if axial_length(q, r) > lens.radius:
        return -1
    width = 2 * lens.radius + 1
    return lens.window[(width * width >> 1) + facing(side) * (r * width + q)]


@helper
def action_of(match: Match, arena: Arena, lens: Lens, middle: Site, option: Option) -> int:
    """The number of an option of the decision that is due. `middle` is where the mover stands."""
    if option.act == Act.MOVE or option.act == Act.FALL:
        place = window_hex(lens, match.decision.side, middle, arena.sites[option.cell])
        if place < 0:
            raise InputError("a unit can move out of the window; give the environment more radius")
        return lens.first_place + place
    if option.act == Act.ACTIVATE or option.act == Act.FIRE or option.act == Act.MELEE:
        slot = slot_of(lens, match.units.rows[find(match.units, option.unit)])
        if option.act == Act.ACTIVATE:
            return FIRST_FRIEND + slot
        return lens.first_attack + slot * MOUNTS + int(option.mount)
    return _PLAIN_NUMBERS[option.act]

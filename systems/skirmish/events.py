"""The events of a skirmish: how kernels write them as integers, and what the integers mean."""

from collections.abc import Sequence
from enum import IntEnum

from highground.game.inputs import Document
from highground.game.jit import helper
from highground.game.state import SIDES, add_to_event, begin_event
from highground.maps.board import Board
from highground.systems.callsigns import tag, tag_name
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Match


class Event(IntEnum):
    ROUND_END = 0
    MOVE = 1
    BOOST = 2
    FALL = 3
    FIRE = 4
    EXCHANGE = 5
    COUNTER = 6
    FREE_STRIKE = 7
    DAMAGE = 8
    IMMOBILISED = 9
    DESTROYED = 10
    STALL = 11
    STRANDED = 12
    SCORE = 13


class Location(IntEnum):
    """Where damage lands."""

    CORE = 0
    LEGS = 1
    LEFT_ARM = 2
    RIGHT_ARM = 3
    TROOPERS = 4


_ATTACK = ("unit", "target", "weapon", "rolls", "hits")
# The values of each event, after its round. A `path` takes all the values that are left.
FIELDS = {
    Event.ROUND_END: ("a", "b"),
    Event.MOVE: ("unit", "path"),
    Event.BOOST: ("unit", "path"),
    Event.FALL: ("unit", "from", "to", "levels"),
    Event.FIRE: _ATTACK,
    Event.EXCHANGE: (*_ATTACK, "parried"),
    Event.COUNTER: _ATTACK,
    Event.FREE_STRIKE: _ATTACK,
    Event.DAMAGE: ("unit", "part", "amount", "left"),
    Event.IMMOBILISED: ("unit", "at"),
    Event.DESTROYED: ("unit", "at", "by"),
    Event.STALL: ("unit", "at"),
    Event.STRANDED: ("unit", "at"),
    Event.SCORE: ("side", "zone", "at", "points"),
}


@helper
def _write(match: Match, kind: int, values: tuple[int, int, int, int, int, int]) -> None:
    begin_event(match, kind)
    add_to_event(match, match.turn.round)
    for value in values:
        add_to_event(match, value)


@helper
def report(match: Match, kind: int, a: int, b: int, c: int, d: int) -> None:
    """Log an event with up to four values. The spare ones are ignored."""
    if match.log.enabled:
        _write(match, kind, (a, b, c, d, 0, 0))


@helper
def report_attack(
    match: Match, kind: int, unit: Unit, target: Unit, weapon: int, dice: tuple[int, int, int]
) -> None:
    """`dice` is how many were rolled, how many hit, and how many of those were parried."""
    if match.log.enabled:
        _write(
            match,
            kind,
            (tag(unit.callsign), tag(target.callsign), weapon, dice[0], dice[1], dice[2]),
        )


def decode(board: Board, weapons: Sequence[str], kind: int, values: Sequence[int]) -> Document:
    event: Document = {"kind": Event(kind).name.lower(), "round": values[0]}
    for index, name in enumerate(FIELDS[Event(kind)], 1):
        value = values[index]
        match name:
            case "unit" | "target" | "by":
                event[name] = tag_name(value) if value else None
            case "from" | "to" | "at":
                event[name] = list(board.hex(value))
            case "path":
                event[name] = [list(board.hex(cell)) for cell in values[index:]]
            case "weapon":
                event[name] = weapons[value]
            case "part":
                event[name] = Location(value).name.lower()
            case "side":
                event[name] = SIDES[value]
            case _:
                event[name] = value
    return event

"""The events of a patrol: how kernels write them as integers, and what the integers mean."""

from collections.abc import Sequence
from enum import IntEnum

from highground.game.inputs import Document
from highground.game.jit import helper
from highground.game.state import SIDES, add_to_event, begin_event
from highground.systems.callsigns import tag, tag_name
from highground.systems.patrol.components import TICKS_PER_S, Order, Point, Squad
from highground.systems.patrol.state import Match

_PER_CELL = 100_000


class Event(IntEnum):
    ORDER = 0
    WAYPOINT = 1
    ARRIVE = 2
    CONTACT = 3
    WIA = 4
    KIA = 5
    STALL = 6
    STRANDED = 7
    SCORE = 8


# What the two values are that follow an event's squad and place.
FIELDS = {
    Event.ORDER: ("order",),
    Event.WAYPOINT: (),
    Event.ARRIVE: ("order", "walked_s"),
    Event.CONTACT: ("enemy",),
    Event.WIA: ("soldier", "by"),
    Event.KIA: ("soldier", "by"),
    Event.STALL: ("soldier",),
    Event.STRANDED: ("soldier",),
}


@helper
def _write(match: Match, kind: int, values: tuple[int, int, int, int, int]) -> None:
    begin_event(match, kind)
    for value in values:
        add_to_event(match, value)


@helper
def report(match: Match, kind: int, squad: Squad, at: Point, a: int, b: int) -> None:
    if match.log.enabled:
        column, row = round(at.column * _PER_CELL), round(at.row * _PER_CELL)
        _write(match, kind, (tag(squad.callsign), column, row, a, b))


@helper
def report_score(match: Match, side: int, zone: int, points: int) -> None:
    if match.log.enabled:
        _write(match, Event.SCORE, (side, zone, points, 0, 0))


def decode(objectives: Sequence[str], kind: int, values: Sequence[int]) -> Document:
    event: Document = {"kind": Event(kind).name.lower()}
    if kind == Event.SCORE:
        return event | {
            "side": SIDES[values[0]],
            "zone": objectives[values[1]],
            "points": values[2],
        }
    squad, column, row, *rest = values
    event |= {"unit": tag_name(squad), "at": [column / _PER_CELL, row / _PER_CELL]}
    for name, value in zip(FIELDS[Event(kind)], rest, strict=False):
        match name:
            case "order":
                event[name] = Order(value).name.lower()
            case "enemy" | "by":
                event[name] = tag_name(value) if value else None
            case "walked_s":
                event[name] = value / TICKS_PER_S
            case _:
                event[name] = value
    return event

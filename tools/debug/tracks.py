"""Where each unit of a saved match went, and what befell it on the way."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from highground.game import InputError, Session
from highground.game.errors import unknown
from highground.game.runner import Runner
from highground.game.state import SIDES

Point = tuple[int | float, int | float]

_MARKS = {"destroyed": "kill", "kia": "kill", "wia": "wound"} | {
    kind: kind for kind in ("stall", "stranded", "contact")
}


class Leg(Struct):
    step: int
    kind: str  # "move", "boost", "fall" or "withdraw"
    path: list[Point]


class Mark(Struct):
    step: int
    kind: str  # "kill" (a death of its own), "wound", "stall", "stranded" or "contact"
    at: Point


class Track(Struct):
    start: Point
    legs: list[Leg] = []
    marks: list[Mark] = []

    @property
    def end(self) -> Point:
        walked = [leg for leg in self.legs if leg.kind != "fall"]
        return walked[-1].path[-1] if walked else self.start


class _Event(Struct):
    step: int
    kind: str
    unit: str
    path: list[Point] = []
    start: Point | None = msgspec.field(default=None, name="from")
    to: Point | None = None
    at: Point | None = None
    order: str = ""


def tracks_of(
    session: Session, units: Sequence[str] = (), until: int | None = None
) -> dict[str, Track]:
    """By callsign. `units` keeps only those, and `until` is the last step to take in.

    They come from the events, so they need no plugin and outlive a change of rules.
    """
    if session.game.ruleset.name not in ("skirmish", "patrol"):
        raise InputError(f"there is no plot for the ruleset {session.game.ruleset.name!r}")
    opening = Runner(session.game, session.seed).world
    tracks = {name: Track(place) for name, place in places_in(opening).items()}
    for fields in session.events():
        try:
            event = msgspec.convert(fields, _Event)
        except msgspec.ValidationError:
            continue  # It is about no unit, or is a user's own.
        if (until is None or event.step <= until) and event.unit[:1].lower() in SIDES:
            _take_in(tracks, event)
    if until is None or until >= session.steps:
        for name, place in places_in(session.world).items():
            track = tracks.setdefault(name, Track(place))
            if session.game.ruleset.name == "patrol" and track.legs and track.end != place:
                track.legs[-1].path.append(place)  # It is between two waypoints.
    for name in units:
        if name.upper() not in tracks:
            raise unknown("unit", name, map(str.lower, tracks))
    return {name.upper(): tracks[name.upper()] for name in units} or tracks


def places_in(world: Any) -> dict[str, Point]:
    """Where each unit is, or each squad's leader."""
    if hasattr(world, "squads"):
        leaders = {name: one for name in world.squads() for one in world.soldiers(name)[:1]}
    else:
        leaders = world.units()
    return {name: (one.position.column, one.position.row) for name, one in leaders.items()}


def _take_in(tracks: dict[str, Track], event: _Event) -> None:
    path = event.path or [end for end in (event.start, event.to, event.at) if end]
    if not path or (event.kind == "order" and event.unit not in tracks):
        return
    if event.kind in ("move", "boost", "fall"):
        track = tracks.setdefault(event.unit, Track(path[0]))
        track.start = track.start if track.legs else path[0]
        track.legs.append(Leg(event.step, event.kind, path))
    elif event.kind in _MARKS:
        mark = Mark(event.step, _MARKS[event.kind], path[0])
        tracks.setdefault(event.unit, Track(path[0])).marks.append(mark)
    elif event.kind in ("order", "waypoint"):
        track = tracks.setdefault(event.unit, Track(path[0]))
        if not track.legs or (event.kind == "order" and event.order != "hold"):
            kind = "withdraw" if event.order == "withdraw" else "move"
            track.legs.append(Leg(event.step, kind, [track.end]))
        if event.kind == "waypoint":
            # An order given in mid-stride drops the waypoint that ends the leg before it.
            if len(track.legs) > 1 and (track.legs[-1].step, len(track.legs[-1].path)) == (
                event.step,
                1,
            ):
                track.legs[-2].path.append(path[0])
                track.legs[-1].path.clear()
            track.legs[-1].path.append(path[0])

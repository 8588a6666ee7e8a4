"""Where each unit of a saved match went, and what befell it on the way."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from highground.game import InputError, Session
from highground.game.errors import unknown
from highground.game.state import SIDES

Point = tuple[float, float]

_MARKS = {"destroyed": "kill", "stall": "stall", "stranded": "stranded"}


class Leg(Struct):
    step: int
    kind: str  # "move", "boost" or "fall"
    path: list[Point]


class Mark(Struct):
    step: int
    kind: str  # "kill" (its own death), "stall" or "stranded"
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
    path: list[tuple[int, int]] = []
    start: tuple[int, int] | None = msgspec.field(default=None, name="from")
    to: tuple[int, int] | None = None
    at: tuple[int, int] | None = None


def tracks_of(
    session: Session, units: Sequence[str] = (), until: int | None = None
) -> dict[str, Track]:
    """By callsign. `units` keeps only those, and `until` is the last step to take in."""
    if session.game.ruleset.name != "skirmish":
        raise InputError(f"there is no plot for the ruleset {session.game.ruleset.name!r}")
    tracks = _on_board(session, session.steps if until is None else until)
    for name in units:
        if name.upper() not in tracks:
            raise unknown("unit", name, tracks)
    return {name.upper(): tracks[name.upper()] for name in units} or tracks


def _on_board(session: Session, until: int) -> dict[str, Track]:
    """From the events alone, so that it needs no plugin and outlives a change of rules."""
    game: Any = session.game
    tracks = {
        f"{side.upper()}{number}": Track(spawn)
        for side in SIDES
        for number, spawn in enumerate(game.board.spawns[side][: len(game.rosters[side].units)], 1)
    }
    for fields in session.events():
        try:
            event = msgspec.convert(fields, _Event)
        except msgspec.ValidationError:
            continue  # It is about no unit, or is a user's own.
        path: list[Any] = event.path or [end for end in (event.start, event.to) if end]
        if event.step > until or event.unit[:1].lower() not in SIDES:
            continue
        if event.kind in ("move", "boost", "fall") and path:
            track = tracks.setdefault(event.unit, Track(path[0]))
            if not track.legs:
                track.start = path[0]
            track.legs.append(Leg(event.step, event.kind, path))
        elif event.kind in _MARKS and event.at:
            mark = Mark(event.step, _MARKS[event.kind], event.at)
            tracks.setdefault(event.unit, Track(event.at)).marks.append(mark)
    return tracks

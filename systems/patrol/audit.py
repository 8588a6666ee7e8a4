"""The check on any state that a file, a user or a plugin has had a hand in."""

from highground.game.errors import InputError
from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, Reason
from highground.systems.patrol.components import Point, Soldier, Squad
from highground.systems.patrol.land import cell_at
from highground.systems.patrol.state import Match, muster
from highground.systems.patrol.steering import TICK_S, is_striding
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance


@helper
def _is_on_map(theatre: Theatre, point: Point) -> bool:
    land = theatre.land
    return -0.5 < point.column < land.width - 0.5 and -0.5 < point.row < land.height - 0.5


@helper
def _is_footing(theatre: Theatre, point: Point) -> bool:
    land = theatre.land
    return _is_on_map(theatre, point) and land.footing[cell_at(land, point.column, point.row)] != 0


@helper
def _audit_squad(theatre: Theatre, squad: Squad) -> None:
    if not (
        squad.callsign.present & squad.orders.present & squad.trail.present
        and squad.strength.present & squad.sighting.present
    ):
        raise InputError("needs a Callsign, Orders, a Trail, a Strength and a Sighting")
    if not (0 <= squad.callsign.side <= 1 and squad.trail.count >= 0):
        raise InputError("has a side or a trail that is out of range")
    if not (_is_on_map(theatre, squad.orders) and _is_on_map(theatre, squad.sighting)):
        raise InputError("has an objective or a sighting that is off the map")


@helper
def _audit_soldier(theatre: Theatre, soldier: Soldier, squad: Squad) -> None:
    if not (
        soldier.member.present & soldier.position.present & soldier.stride.present
        and soldier.path.present & soldier.watch.present & soldier.condition.present
    ):
        raise InputError("needs a Member, a Position, a Stride, a Path, a Watch and a Condition")
    if soldier.member.side != squad.callsign.side:
        raise InputError("is not on his squad's side")
    if soldier.member.crumb < 0 or soldier.member.number < 1 or soldier.path.leg < 0:
        raise InputError("has a number, a crumb or a leg that is out of range")
    if not _is_footing(theatre, soldier.position):
        raise InputError("is off the map or on impassable ground")
    stride, at = soldier.stride, soldier.position
    if is_striding(soldier):
        ticks = stride.left_s / TICK_S
        x, y = at.column + stride.column_per_tick * ticks, at.row + stride.row_per_tick * ticks
        is_short = distance(at.column, at.row, stride.column, stride.row) < 0.51
        if not (
            is_short
            and _is_footing(theatre, stride)
            and distance(x, y, stride.column, stride.row) < 0.01
        ):
            raise InputError("is in the middle of a stride that he could not have taken")


@kernel
def audit(match: Match, theatre: Theatre) -> None:
    match.mustered = 0
    muster(match)
    for row in range(match.squads.count):
        squad = match.squads.rows[row]
        match.culprit = squad.id
        _audit_squad(theatre, squad)
        for index in range(match.firsts[row], match.firsts[row + 1]):
            match.culprit = match.soldiers.rows[index].id
            _audit_soldier(theatre, match.soldiers.rows[index], squad)
    if match.firsts[match.squads.count] < match.soldiers.count:
        match.culprit = match.soldiers.rows[match.firsts[match.squads.count]].id
        raise InputError("is not with a squad; a squad and its soldiers are made together")
    match.culprit = 0
    if match.clock.reason == Reason.UNFINISHED and match.clock.winner != NOBODY:
        raise InputError("a match that goes on cannot have a winner")

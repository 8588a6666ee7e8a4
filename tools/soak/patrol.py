"""The patrol's rules as their pages state them, checked against the state of the pass before."""

import math
from typing import Any

from highground.game import Component, HighgroundError, Store, kernel
from highground.game.records import Array, array
from highground.systems.patrol.components import Fate, Soldier
from highground.systems.patrol.land import is_passable
from highground.systems.patrol.state import Match
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import height_at
from highground.tools.soak.verdicts import check_ending

_TICK_S, _MINUTE_TICKS = 0.1, 600
# By law, linear and then Tobler's: the most metres a second over the map, and upward, on any grade.
_FASTEST = 1.4, 1.4 * math.exp(3.5 * 0.05)
_STEEPEST = 1.4 / (4 * 0.62), 1.4 / (3.5 * math.e)
# A stride is walked evenly, so on the way he may cross a hump that neither of its ends is on.
_HUMP_M = 3.0


class SoldierWas(Component):
    column: float
    row: float
    height_m: float
    excess_m: float  # How far he has lately climbed beyond what the law allows.
    calm_at: int


class PatrolWas(Component):
    step: int
    score: Array[int] = array(2)
    fielded: Array[int] = array(2)


_soldiers: Any = Store(SoldierWas)
_matches: Any = Store(PatrolWas)


@kernel
def _check_soldier(match: Match, theatre: Theatre, soldier: Soldier, was: Any, ticks: int) -> None:
    land, rules, x, y = theatre.land, theatre.rules, soldier.position.column, soldier.position.row
    if soldier.condition.fate != Fate.FIT:
        raise HighgroundError("a casualty is still in the match")
    if not is_passable(land, math.floor(x + 0.5), math.floor(y + 0.5)):
        raise HighgroundError("a soldier is on impassable ground")
    walked_m = math.sqrt((x - was.column) ** 2 + (y - was.row) ** 2) * land.cell_m
    if walked_m > _FASTEST[rules.law] * ticks * _TICK_S * 1.0001:
        raise HighgroundError("a soldier went faster than the law allows")
    if walked_m > 0 and (was.calm_at - match.clock.step) * _TICK_S > rules.pinned_s + _TICK_S / 2:
        raise HighgroundError("a pinned soldier moved")
    height_m = height_at(land, x, y) if walked_m > 0 else was.height_m
    allowed_m = _STEEPEST[rules.law] * ticks * _TICK_S
    was.excess_m = max(0.0, was.excess_m + height_m - was.height_m - allowed_m)
    if was.excess_m > _HUMP_M:
        raise HighgroundError("a soldier climbed faster than the law allows")
    was.column, was.row, was.height_m, was.calm_at = x, y, height_m, soldier.condition.calm_at


@kernel
def _zones_held(match: Match, theatre: Theatre, side: int) -> int:
    held, centres = 0, theatre.centres
    for zone in range(centres.count):
        ours = theirs = False
        for row in range(match.soldiers.count):
            soldier = match.soldiers.rows[row]
            across = soldier.position.column - centres.columns[zone]
            down = soldier.position.row - centres.rows[zone]
            if math.sqrt(across * across + down * down) <= theatre.radii[zone]:
                ours |= soldier.member.side == side
                theirs |= soldier.member.side != side
        held += ours and not theirs
    return held


@kernel
def _take_roll(match: Match, theatre: Theatre) -> None:
    _matches.create(match).step = match.clock.step
    for row in range(match.soldiers.count):
        soldier = match.soldiers.rows[row]
        _matches.get(match, 0).fielded[soldier.member.side] += 1
        was = _soldiers.add(match, soldier.id)
        was.column, was.row = soldier.position.column, soldier.position.row
        was.height_m = height_at(theatre.land, was.column, was.row)


@kernel
def patrol_referee(match: Match, theatre: Theatre) -> None:
    if _matches.count(match) == 0:
        _take_roll(match, theatre)
    soldiers, tally, step = match.soldiers, match.tally, match.clock.step
    was = _matches.get(match, 0)
    ticks, was.step, on_b = step - was.step, step, 0
    if ticks not in (0, 1):
        raise HighgroundError("time skipped or ran backward")
    if _soldiers.count(match) != soldiers.count:
        raise HighgroundError("a soldier came from nowhere")
    for row in range(soldiers.count):
        _check_soldier(match, theatre, soldiers.rows[row], _soldiers.get(match, row), ticks)
        on_b += soldiers.rows[row].member.side
    left = soldiers.count - on_b, on_b
    for side in range(2):
        lost = was.fielded[side] - left[side]
        if lost != tally.kia[side] + tally.wia[side] or tally.kills[1 - side] != tally.kia[side]:
            raise HighgroundError("a casualty was not counted exactly once")
        if ticks == 1 and step % _MINUTE_TICKS == 0:
            was.score[side] += _zones_held(match, theatre, side) * theatre.rules.zone_points
        if tally.score[side] != was.score[side]:
            raise HighgroundError("a score moved by other than the zones held at a minute's end")
    check_ending(match, left[0], left[1], step >= theatre.rules.minutes * _MINUTE_TICKS)

"""The skirmish's rules as their page states them, checked against the state of the pass before."""

from typing import Any

from highground.game import Component, HighgroundError, Store, kernel
from highground.game.records import Array, array
from highground.game.state import Reason
from highground.maps import Ground
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Match, Phase
from highground.tools.soak.verdicts import check_ending


class UnitWas(Component):
    cell: int
    limping: bool
    parts: Array[int] = array(5)  # The core, troopers, Legs and arms.


class SkirmishWas(Component):
    round: int
    falls: int
    score: Array[int] = array(2)
    kills: Array[int] = array(2)
    damage: Array[int] = array(2)
    standing: Array[int] = array(2)
    health: Array[int] = array(2)


_units: Any = Store(UnitWas)
_matches: Any = Store(SkirmishWas)


@kernel
def _steps_between(arena: Arena, start: int, end: int) -> int:
    across = int(arena.sites[end].q) - int(arena.sites[start].q)
    down = int(arena.sites[end].r) - int(arena.sites[start].r)
    return max(abs(across), abs(down), abs(across + down))


@kernel
def _check_unit(match: Match, arena: Arena, unit: Unit, was: Any, is_first: bool) -> int:
    """Returns its health, and notes how it now is."""
    cell = unit.position.row * arena.width + unit.position.column
    arms = unit.left_arm.health, unit.right_arm.health
    parts = unit.core.health, unit.troopers.count, unit.legs.health, arms[0], arms[1]
    if parts[0] + parts[1] <= 0:
        raise HighgroundError("a destroyed unit is still on the board")
    if arena.sites[cell].ground in (Ground.LOW_WALL.value, Ground.WALL.value):
        raise HighgroundError("a unit stands in a wall")
    if cell != was.cell and not is_first:
        allowed = int(unit.chassis.boost if match.turn.boosting else unit.chassis.move)
        if unit.legs.present and was.parts[2] == 0:
            allowed = 0
        elif was.limping:
            allowed = (allowed + 1) // 2
        if unit.id != match.turn.active or _steps_between(arena, was.cell, cell) > allowed:
            raise HighgroundError("a unit moved out of turn, or farther than its legs allow")
    if match.turn.phase != Phase.FREE_STRIKE:  # A limp does not shorten a move already chosen.
        was.limping = unit.legs.present and 2 * unit.legs.health <= unit.legs.max_health
    was.cell, health = cell, 0
    for index in range(len(parts)):
        if parts[index] > was.parts[index] and not is_first:
            raise HighgroundError("a unit's health rose")
        was.parts[index] = parts[index]
        health += parts[index] * (arena.rules.trooper_health if index == 1 else 1)
    return health


@kernel
def _zones_held(match: Match, arena: Arena, side: int) -> int:
    held = 0
    for zone in range(arena.zone_count):
        lead = 0
        for row in range(match.units.count):
            unit = match.units.rows[row]
            cell = unit.position.row * arena.width + unit.position.column
            if _steps_between(arena, cell, arena.centres.cells[zone]) <= 1:
                lead += 1 if unit.callsign.side == side else -1
        held += lead > 0
    return held


@kernel
def _check_losses(match: Match, was: Any, side: int, standing: int, health: int) -> None:
    """What a side lost in this pass, against what the other was credited with."""
    tally, deaths, lost = match.tally, was.standing[side] - standing, was.health[side] - health
    kills = tally.kills[1 - side] - was.kills[1 - side]
    dealt = tally.damage[1 - side] - was.damage[1 - side]
    fell = tally.falls[0] + tally.falls[1] > was.falls
    if not (kills == deaths or (fell and kills == deaths - 1)) or kills < 0:
        raise HighgroundError("a death was not credited exactly once")
    if not (dealt == lost or ((fell or deaths > 0) and 0 <= dealt < lost)):
        raise HighgroundError("the damage credited is not the health that was lost")


@kernel
def _check_score(match: Match, arena: Arena, was: Any, side: int, is_round_over: bool) -> None:
    gained = match.tally.score[side] - was.score[side]
    if gained != 0 or is_round_over:
        due = _zones_held(match, arena, side) * arena.rules.zone_points
        if gained != due or not is_round_over:
            raise HighgroundError("a score moved by other than the zones held at a round's end")


@kernel
def skirmish_referee(match: Match, arena: Arena) -> None:
    units, tally, is_first = match.units, match.tally, _matches.count(match) == 0
    if is_first:
        _matches.create(match)
        for row in range(units.count):
            _units.add(match, units.rows[row].id)
    if _units.count(match) != units.count:
        raise HighgroundError("a unit came from nowhere")
    on_b = health_a = health_b = waiting = 0
    for row in range(units.count):
        unit, side = units.rows[row], units.rows[row].callsign.side
        health = _check_unit(match, arena, unit, _units.get(match, row), is_first)
        on_b, waiting = on_b + side, waiting + (not unit.status.activated)
        health_a, health_b = health_a + health * (1 - side), health_b + health * side
        for earlier in range(row):
            other = units.rows[earlier].position
            if (other.column, other.row) == (unit.position.column, unit.position.row):
                raise HighgroundError("two units share a hex")
    was = _matches.get(match, 0)
    standing, healths = (units.count - on_b, on_b), (health_a, health_b)
    is_played_out = waiting == 0 and match.turn.work.end_activation
    if not (is_first or 0 <= match.turn.round - was.round <= 1):
        raise HighgroundError("the rounds are out of order")
    if is_played_out and match.clock.reason == Reason.UNFINISHED:
        raise HighgroundError("a round goes on after every unit has had its turn")
    for side in range(0 if is_first else 2):
        _check_losses(match, was, side, standing[side], healths[side])
        _check_score(match, arena, was, side, is_played_out or match.turn.round > was.round)
    is_time = is_played_out and match.turn.round == arena.rules.rounds
    check_ending(match, standing[0], standing[1], is_time)
    if tally.activations > match.turn.round * (tally.fielded[0] + tally.fielded[1]):
        raise HighgroundError("a unit was activated twice in a round")
    was.round, was.falls = match.turn.round, tally.falls[0] + tally.falls[1]
    for side in range(2):
        was.score[side], was.kills[side] = tally.score[side], tally.kills[side]
        was.damage[side] = tally.damage[side]
        was.standing[side], was.health[side] = standing[side], healths[side]

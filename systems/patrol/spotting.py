"""What a side comes to know of the enemy by looking."""

import math

from highground.game.jit import helper, kernel
from highground.game.rng import roll, uniform
from highground.systems.callsigns import tag
from highground.systems.patrol.components import TICKS_PER_S, Point, Soldier, Squad
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.sight import cover_at, exposure
from highground.systems.patrol.squads import is_dug_in, is_engaged, posture_share, size_of
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.theatre import Box, Force, Theatre
from highground.systems.patrol.walking import distance

_LOOK_TICKS = 2 * TICKS_PER_S
_ENGAGED_TICKS = 30 * TICKS_PER_S
_FLASH, _FROM_POST = 4.0, 2.0  # Factors on the chance to spot: a man who fires; by an observer.


@helper
def falling_off(distance_m: float, half_range_m: float) -> float:
    return 1 / (1 + (distance_m / half_range_m) * (distance_m / half_range_m))


@helper
def make_contact(match: Match, squad: Squad, at: Point, enemy: Squad) -> None:
    """A squad sees the enemy, or is fired on. If that is news, its policy is asked."""
    if not is_engaged(match, squad):
        squad.orders.ask_at = match.clock.step
        report(match, Event.CONTACT, squad, at, tag(enemy.callsign), 0)
    squad.strength.engaged_until = match.clock.step + _ENGAGED_TICKS


@helper
def any_soldier(match: Match, squad_row: int) -> Soldier:
    return match.soldiers.rows[
        match.firsts[squad_row] + roll(match.dice, size_of(match, squad_row))
    ]


@helper
def _spot(match: Match, theatre: Theatre, row: int, target: Soldier) -> None:
    now, sighting = match.clock.step, match.squads.rows[row].sighting
    target.condition.seen_until = now + theatre.rules.track_s * TICKS_PER_S
    in_view = 0
    for index in range(match.firsts[row], match.firsts[row + 1]):
        in_view += match.soldiers.rows[index].condition.seen_until > now
    sighting.soldiers = in_view
    sighting.column, sighting.row = target.position.column, target.position.row
    sighting.until = now + theatre.rules.memory_s * TICKS_PER_S


@helper
def _look(match: Match, theatre: Theatre, squad: Squad, soldier: Soldier, row: int) -> None:
    """One look at one soldier of an enemy squad."""
    enemy, target, rules = match.squads.rows[row], any_soldier(match, row), theatre.rules
    here, there = soldier.position, target.position
    distance_m = distance(here.column, here.row, there.column, there.row) * theatre.land.cell_m
    chance = 0.01 * rules.spot_percent * falling_off(distance_m, rules.spot_half_range_m)
    chance *= posture_share(match, theatre, enemy, target)
    chance *= theatre.visible[cover_at(theatre, there.column, there.row)]
    chance *= _FLASH if target.condition.flash_until > match.clock.step else 1.0
    chance *= _FROM_POST if is_dug_in(squad) else 1.0
    luck = uniform(match.dice)
    if (
        distance_m <= rules.sight_m
        and luck < chance  # Most looks fail here, and need no line of sight.
        and luck < chance * exposure(theatre, here.column, here.row, there.column, there.row)
    ):
        _spot(match, theatre, row, target)
        make_contact(match, squad, here, enemy)


@helper
def _empty(box: Box) -> None:
    box.left, box.top, box.right, box.bottom = math.inf, math.inf, -math.inf, -math.inf


@helper
def _widen(box: Box, left: float, top: float, right: float, bottom: float) -> None:
    box.left, box.top = min(box.left, left), min(box.top, top)
    box.right, box.bottom = max(box.right, right), max(box.bottom, bottom)


@helper
def _is_near(box: Box, here: Point, reach: float) -> bool:
    across = max(box.left - here.column, here.column - box.right, 0.0)
    down = max(box.top - here.row, here.row - box.bottom, 0.0)
    return across * across + down * down <= reach * reach


@helper
def _box_forces(match: Match, theatre: Theatre) -> None:
    for side in range(2):
        theatre.forces[side].squads = 0
        _empty(theatre.forces[side].whole)
    for row in range(match.squads.count):
        for side in range(2):
            theatre.forces[side].before[row] = theatre.forces[side].squads
        force = theatre.forces[match.squads.rows[row].callsign.side]
        box = force.boxes[force.squads]
        force.rows[force.squads] = row
        force.squads += 1
        _empty(box)
        for index in range(match.firsts[row], match.firsts[row + 1]):
            at = match.soldiers.rows[index].position
            _widen(box, at.column, at.row, at.column, at.row)
        _widen(force.whole, box.left, box.top, box.right, box.bottom)


@helper
def _has_anyone_near(match: Match, row: int, here: Point, reach: float) -> bool:
    for index in range(match.firsts[row], match.firsts[row + 1]):
        there = match.soldiers.rows[index].position
        across, down = there.column - here.column, there.row - here.row
        if across * across + down * down <= reach * reach:
            return True
    return False


@helper
def _look_round(match: Match, theatre: Theatre, index: int, enemy: Force, reach: float) -> None:
    soldier, squad = match.soldiers.rows[index], match.squads.rows[match.squad_rows[index]]
    here, looks, squads = soldier.position, theatre.rules.looks, match.squads.count
    # With more squads than he can attend to, each turn begins at another.
    first = (match.clock.step // _LOOK_TICKS * looks + index) % squads if squads > looks else 0
    for turn in range(enemy.before[first], enemy.before[first] + enemy.squads):
        place = turn - enemy.squads * (turn >= enemy.squads)
        row = enemy.rows[place]
        if _is_near(enemy.boxes[place], here, reach) and _has_anyone_near(match, row, here, reach):
            _look(match, theatre, squad, soldier, row)
            looks -= 1
            if looks == 0:
                return


@kernel
def spotting(match: Match, theatre: Theatre) -> None:
    """Soldiers take turns, so that each looks at the enemy squads in range every two seconds."""
    if not is_tick(match):
        return
    muster(match)
    _box_forces(match, theatre)
    reach = theatre.rules.sight_m / theatre.land.cell_m
    for index in range(match.clock.step % _LOOK_TICKS, match.soldiers.count, _LOOK_TICKS):
        soldier = match.soldiers.rows[index]
        enemy = theatre.forces[1 - soldier.member.side]
        if _is_near(enemy.whole, soldier.position, reach):
            _look_round(match, theatre, index, enemy, reach)

"""Line of sight over the terrain, and what a side comes to know by it."""

import math

from highground.game.jit import helper, kernel
from highground.game.rng import roll, uniform
from highground.maps.terrain import Cover
from highground.systems.callsigns import tag
from highground.systems.patrol.components import TICKS_PER_S, Point, Soldier, Squad
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.land import cell_at
from highground.systems.patrol.squads import is_dug_in, is_engaged, posture_share, size_of
from highground.systems.patrol.state import Match, is_tick, muster
from highground.systems.patrol.theatre import Theatre
from highground.systems.patrol.walking import distance, height_at

EYE_M, BODY_M, WALL_M, CANOPY_M = 1.6, 1.8, 3.0, 12.0
_LOOK_TICKS = 2 * TICKS_PER_S
_ENGAGED_TICKS = 30 * TICKS_PER_S
_FLASH, _FROM_POST = 4.0, 2.0  # Factors on the chance to spot: a man who fires; by an observer.


@kernel
def exposure(theatre: Theatre, x0: float, y0: float, x1: float, y1: float) -> float:
    """How much of a man at the second point shows from the first, from 0 to 1."""
    land, longer = theatre.land, max(abs(x1 - x0), abs(y1 - y0))
    eye_m, masked_m = height_at(land, x0, y0) + EYE_M, height_at(land, x1, y1)
    head_m, clear = masked_m + BODY_M, 1.0
    step_m = land.cell_m * distance(x0, y0, x1, y1) / max(longer, 1.0)
    thickening = step_m / theatre.rules.forest_depth_m
    # Crests lie on the lines through cell centres, so look wherever the line of sight crosses one.
    is_steep = abs(y1 - y0) > abs(x1 - x0)
    for axis in range(2):
        start, end = (y0, y1) if is_steep == (axis == 0) else (x0, x1)
        for line in range(math.floor(min(start, end)) + 1, math.ceil(max(start, end))):
            share = (line - start) / (end - start)
            x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            cover = land.cover[cell_at(land, x, y)]
            ground_m = height_at(land, x, y) + WALL_M * (cover == Cover.WALL)
            masked_m = max(masked_m, eye_m + (ground_m - eye_m) / share)
            is_low = eye_m + (head_m - eye_m) * share < ground_m + CANOPY_M
            clear -= thickening * ((cover == Cover.FOREST) & is_low & (axis == 0))
            if masked_m >= head_m or clear <= 0:
                return 0.0
    return (head_m - masked_m) / BODY_M * clear


@helper
def cover_at(theatre: Theatre, x: float, y: float) -> int:
    return int(theatre.land.cover[cell_at(theatre.land, x, y)])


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


@kernel
def spotting(match: Match, theatre: Theatre) -> None:
    """Soldiers take turns, so that each looks at the enemy squads in range every two seconds."""
    if not is_tick(match):
        return
    muster(match)
    reach = theatre.rules.sight_m / theatre.land.cell_m
    for index in range(match.clock.step % _LOOK_TICKS, match.soldiers.count, _LOOK_TICKS):
        soldier, squad = match.soldiers.rows[index], match.squads.rows[match.squad_rows[index]]
        here, looks, squads = soldier.position, theatre.rules.looks, match.squads.count
        # With more squads than he can attend to, each turn begins at another.
        first = (match.clock.step // _LOOK_TICKS * looks + index) % squads if squads > looks else 0
        for turn in range(first, first + squads):
            row = turn - squads * (turn >= squads)
            if match.squads.rows[row].callsign.side == soldier.member.side:
                continue
            in_range = False
            for other in range(match.firsts[row], match.firsts[row + 1]):
                there = match.soldiers.rows[other].position
                across, down = there.column - here.column, there.row - here.row
                in_range |= across * across + down * down <= reach * reach
            if in_range:
                _look(match, theatre, squad, soldier, row)
                looks -= 1
                if looks == 0:
                    break

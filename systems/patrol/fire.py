"""Shots, suppression and casualties."""

import math
from typing import Any

import numpy as np

from highground.game.jit import helper, kernel
from highground.game.rng import uniform
from highground.game.state import NOBODY, destroy
from highground.systems.callsigns import tag
from highground.systems.patrol.components import TICKS_PER_S, Fate, Soldier, Squad, Weapon
from highground.systems.patrol.events import Event, report
from highground.systems.patrol.sight import cover_at, exposure
from highground.systems.patrol.spotting import falling_off, make_contact
from highground.systems.patrol.squads import is_pinned, is_walking, posture_share, size_of
from highground.systems.patrol.state import TRACERS, Match, is_tick, muster
from highground.systems.patrol.theatre import Targets, Theatre
from highground.systems.patrol.walking import distance

_FLASH_TICKS = 5 * TICKS_PER_S
_UNLISTED = -1


@helper
def hit_chance(weapon: Weapon, distance_m: float) -> float:
    """Of a steady shot at a man who is walking in the open, in full view."""
    chance = 0.01 * weapon.hit_percent * falling_off(distance_m, weapon.half_range_m)
    return chance * (distance_m <= weapon.range_m)


@helper
def vulnerability(theatre: Theatre, x: float, y: float) -> float:
    """What the cover at a point leaves of the chance to be hit."""
    return theatre.vulnerable[cover_at(theatre, x, y)]


@helper
def _list_targets(match: Match, side: int, targets: Targets) -> None:
    count, now = 0, match.clock.step
    for row in range(match.squads.count):
        squad = match.squads.rows[row]
        if squad.callsign.side == side and squad.sighting.until > now:
            for index in range(match.firsts[row], match.firsts[row + 1]):
                soldier = match.soldiers.rows[index]
                if soldier.condition.seen_until > now and soldier.condition.fate == Fate.FIT:
                    targets.indices[count] = index
                    targets.columns[count] = soldier.position.column
                    targets.rows[count] = soldier.position.row
                    count += 1
    targets.count = count


@helper
def _pass_over(dice: Any, rolls: int) -> None:
    dice.draws += np.uint64(rolls)


@helper
def _choose_target(match: Match, theatre: Theatre, soldier: Soldier, targets: Targets) -> int:
    """The row of a spotted enemy in range. Each is as far off as a roll makes him seem."""
    x, y, cell_m = soldier.position.column, soldier.position.row, theatre.land.cell_m
    count, range_m = int(targets.count), soldier.weapon.range_m
    for place in range(count):
        away = distance(x, y, targets.columns[place], targets.rows[place])
        targets.distances_m[place] = away * cell_m
    best, best_m, hopeful_m, passed = NOBODY, math.inf, range_m, 0
    for place in range(count):
        distance_m = targets.distances_m[place]
        if distance_m > hopeful_m:  # No roll could make him the nearest, so his is only counted.
            passed += int(distance_m <= range_m)
            continue
        _pass_over(match.dice, passed)
        seeming_m, passed = distance_m * (1 + uniform(match.dice)), 0
        if seeming_m < best_m:
            best, best_m, hopeful_m = targets.indices[place], seeming_m, min(seeming_m, range_m)
    _pass_over(match.dice, passed)
    return best


@helper
def _leave_tracer(match: Match, soldier: Soldier, target: Soldier) -> None:
    tracer = match.tracers[(match.tally.shots[0] + match.tally.shots[1]) % TRACERS]
    tracer.step, tracer.side = match.clock.step, soldier.member.side
    tracer.is_hit = target.condition.fate != Fate.FIT
    tracer.from_column, tracer.from_row = soldier.position.column, soldier.position.row
    tracer.column, tracer.row = target.position.column, target.position.row


@helper
def _shoot(match: Match, theatre: Theatre, squad: Squad, soldier: Soldier, index: int) -> None:
    target, enemy = match.soldiers.rows[index], match.squads.rows[match.squad_rows[index]]
    here, there, rules, now = soldier.position, target.position, theatre.rules, match.clock.step
    chance = exposure(theatre, here.column, here.row, there.column, there.row)
    if chance == 0:
        return
    distance_m = distance(here.column, here.row, there.column, there.row) * theatre.land.cell_m
    chance *= hit_chance(soldier.weapon, distance_m) * vulnerability(
        theatre, there.column, there.row
    )
    chance *= posture_share(match, theatre, enemy, target)
    chance *= 0.01 * rules.unsteady_percent if is_walking(match, theatre, soldier) else 1.0
    chance *= 0.01 * rules.unsteady_percent if soldier.condition.calm_at > now else 1.0

    match.tally.shots[soldier.member.side] += 1
    soldier.condition.flash_until = now + _FLASH_TICKS
    make_contact(match, squad, here, enemy)
    make_contact(match, enemy, there, squad)
    calm_at = max(target.condition.calm_at, now) + int(soldier.weapon.suppression_s * TICKS_PER_S)
    target.condition.calm_at = min(calm_at, now + rules.max_suppression_s * TICKS_PER_S)
    if uniform(match.dice) < chance:
        is_fatal = 100 * uniform(match.dice) < rules.kia_percent
        target.condition.fate = Fate.KIA.value if is_fatal else Fate.WIA.value
        target.condition.hit_by = tag(squad.callsign)
    if match.log.enabled:
        _leave_tracer(match, soldier, target)


@kernel
def fire(match: Match, theatre: Theatre) -> None:
    """Soldiers take turns. One who is hit still fires in that tick, so neither side is first."""
    if not is_tick(match):
        return
    muster(match)
    period = theatre.rules.fire_s * TICKS_PER_S
    theatre.targets[0].count = theatre.targets[1].count = _UNLISTED
    for index in range(match.clock.step % period, match.soldiers.count, period):
        soldier = match.soldiers.rows[index]
        if soldier.weapon.present and not is_pinned(match, theatre, soldier):
            targets = theatre.targets[1 - soldier.member.side]
            if targets.count == _UNLISTED:
                _list_targets(match, 1 - soldier.member.side, targets)
            target = _choose_target(match, theatre, soldier, targets)
            if target != NOBODY:
                _shoot(match, theatre, match.squads.rows[match.squad_rows[index]], soldier, target)
                if match.soldiers.rows[target].condition.fate != Fate.FIT:
                    targets.count = _UNLISTED


@helper
def _count_casualty(match: Match, squad: Squad, soldier: Soldier) -> None:
    side, condition, tally = soldier.member.side, soldier.condition, match.tally
    is_dead = condition.fate == Fate.KIA
    tally.casualties += 1
    tally.kia[side] += is_dead
    tally.wia[side] += not is_dead
    tally.kills[1 - side] += is_dead and condition.hit_by != 0
    kind = Event.KIA.value if is_dead else Event.WIA.value
    report(match, kind, squad, soldier.position, soldier.member.number, condition.hit_by)


@kernel
def casualties(match: Match, theatre: Theatre) -> None:
    """The killed and the wounded leave the match, and so does a squad with nobody left."""
    if not is_tick(match):
        return
    muster(match)
    for index in range(match.soldiers.count - 1, -1, -1):
        soldier = match.soldiers.rows[index]
        if soldier.condition.fate != Fate.FIT:
            _count_casualty(match, match.squads.rows[match.squad_rows[index]], soldier)
            destroy(match, match.soldiers, index)
    muster(match)
    for row in range(match.squads.count - 1, -1, -1):
        if size_of(match, row) == 0:
            destroy(match, match.squads, row)

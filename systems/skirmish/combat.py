"""Ranged fire, melee exchanges and free strikes."""

from highground.game.jit import helper, kernel
from highground.game.state import NOBODY, find
from highground.systems.skirmish.arena import Arena, Weapon
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.damage import count_hits, damage_per_hit, land_hits
from highground.systems.skirmish.events import Event, report_attack
from highground.systems.skirmish.sight import shot_between
from highground.systems.skirmish.state import Act, Match
from highground.systems.skirmish.units import (
    cell_of,
    is_standing,
    melee_mount,
    shots_of,
    weapon_on,
)

NO_LIMIT = 1 << 20
# How many dice, the percent chance of each, and the damage that each success does.
Odds = tuple[int, int, int]


@helper
def hit_percent(arena: Arena, unit: Unit, weapon: Weapon, target: Unit) -> int:
    return int(
        weapon.hit_percent[shot_between(arena, cell_of(arena, unit), cell_of(arena, target))]
    )


@helper
def melee_weapon(arena: Arena, unit: Unit) -> Weapon:
    return arena.weapons[weapon_on(unit, melee_mount(arena, unit))]


@helper
def _attack(
    match: Match, arena: Arena, kind: int, attacker: int, defender: int, mount: int, limit: int
) -> None:
    """One unit's shots or strikes at another, at most `limit` of them, both given by id."""
    row, target_row = find(match.units, attacker), find(match.units, defender)
    if row == NOBODY or target_row == NOBODY:
        return
    unit, target = match.units.rows[row], match.units.rows[target_row]
    if not (is_standing(unit) and is_standing(target)):
        return
    if mount == NOBODY:
        mount = melee_mount(arena, unit)
        unit.status.ripostes = min(unit.status.ripostes + 1, arena.rules.ripostes)
    number = weapon_on(unit, mount)
    weapon = arena.weapons[number]
    rolls = min(limit, shots_of(unit, weapon.shots))
    hits = count_hits(match, rolls, hit_percent(arena, unit, weapon, target))
    parried = 0
    if kind == Event.EXCHANGE and not match.turn.work.counter:
        parries = shots_of(target, melee_weapon(arena, target).parries)
        parried = min(hits, count_hits(match, parries, arena.rules.parry_percent))
    report_attack(match, kind, unit, target, number, (rolls, hits, parried))
    land_hits(match, arena, unit, weapon, target, hits - parried)


@helper
def _riposte(match: Match, arena: Arena, kind: int, attacker: int, limit: int) -> None:
    """A strike back at the active unit, out of turn, with the attacker's melee weapon."""
    _attack(match, arena, kind, attacker, match.turn.active, NOBODY, limit)


@kernel
def free_strikes(match: Match, arena: Arena) -> None:
    """Strike a unit that is about to leave contact. It cannot parry."""
    striker = match.turn.work.free_striker
    if striker != 0:
        _riposte(match, arena, Event.FREE_STRIKE, striker, arena.rules.free_strikes)


@kernel
def fire(match: Match, arena: Arena) -> None:
    turn = match.turn
    if turn.work.fire:
        _attack(match, arena, Event.FIRE, turn.active, turn.other, turn.mount, NO_LIMIT)


@kernel
def melee(match: Match, arena: Arena) -> None:
    """An exchange: the strikes, then the defender's parries or, if it lives, its counter."""
    turn = match.turn
    if turn.work.exchange:
        match.tally.exchanges[turn.side] += 1
        _attack(match, arena, Event.EXCHANGE, turn.active, turn.other, turn.mount, NO_LIMIT)
        if turn.work.counter:
            _riposte(match, arena, Event.COUNTER, turn.other, arena.rules.counter_strikes)


@helper
def attack_odds(
    match: Match, arena: Arena, attacker: int, defender: int, mount: int, limit: int
) -> Odds:
    unit = match.units.rows[find(match.units, attacker)]
    target = match.units.rows[find(match.units, defender)]
    weapon = arena.weapons[weapon_on(unit, mount)]
    rolls = min(limit, shots_of(unit, weapon.shots))
    percent = hit_percent(arena, unit, weapon, target)
    return int(rolls), int(percent), int(damage_per_hit(arena, weapon, target))


@helper
def odds_of_option(match: Match, arena: Arena, index: int) -> Odds:
    """An option that is no attack has no dice."""
    option, turn = match.options[index], match.turn
    if option.act == Act.FIRE or option.act == Act.MELEE:
        attacker, limit = turn.active, NO_LIMIT
    elif option.act == Act.COUNTER:
        attacker, limit = turn.other, arena.rules.counter_strikes
    elif option.act == Act.FREE_STRIKE:
        attacker, limit = turn.other, arena.rules.free_strikes
    else:
        return 0, 0, 0
    return attack_odds(match, arena, attacker, option.unit, option.mount, limit)


@kernel
def expected_damage(match: Match, arena: Arena, index: int) -> int:
    """A hundred times the mean damage of an option's attack, parries aside."""
    rolls, percent, damage = odds_of_option(match, arena, index)
    return rolls * percent * damage

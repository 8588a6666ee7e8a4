"""The odds of an option, before its dice are rolled."""

from highground.game.jit import helper, kernel
from highground.game.state import find
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.combat import _NO_LIMIT, hit_percent, melee_weapon
from highground.systems.skirmish.damage import damage_per_hit
from highground.systems.skirmish.state import Act, Match
from highground.systems.skirmish.units import shots_of, weapon_on

# How many dice, the percent chance of each, and the damage that each success does.
Odds = tuple[int, int, int]


@helper
def _attack_odds(
    match: Match, arena: Arena, attacker: int, defender: int, mount: int, limit: int
) -> Odds:
    unit = match.units.rows[find(match.units, attacker)]
    target = match.units.rows[find(match.units, defender)]
    weapon = arena.weapons[weapon_on(unit, mount)]
    rolls = min(limit, shots_of(unit, weapon.shots))
    percent = hit_percent(arena, unit, weapon, target)
    return int(rolls), int(percent), int(damage_per_hit(arena, weapon, target))


@kernel
def option_odds(match: Match, arena: Arena, index: int) -> Odds:
    """A parry's dice do no damage, and an option that is no attack has no dice."""
    option, turn, rules = match.options[index], match.turn, arena.rules
    if option.act == Act.FIRE or option.act == Act.MELEE:
        attacker, limit = turn.active, _NO_LIMIT
    elif option.act == Act.COUNTER:
        attacker, limit = turn.other, rules.counter_strikes
    elif option.act == Act.FREE_STRIKE:
        attacker, limit = turn.other, rules.free_strikes
    elif option.act == Act.PARRY:
        unit = match.units.rows[find(match.units, turn.other)]
        return int(shots_of(unit, melee_weapon(arena, unit).parries)), int(rules.parry_percent), 0
    else:
        return 0, 0, 0
    return _attack_odds(match, arena, attacker, option.unit, option.mount, limit)


@kernel
def incoming_odds(match: Match, arena: Arena) -> Odds:
    """Of the strikes that the defender is being asked about."""
    turn = match.turn
    return _attack_odds(match, arena, turn.active, turn.other, turn.mount, _NO_LIMIT)

"""The odds that a human is shown before the dice are rolled."""

from highground.game.jit import kernel
from highground.game.state import find
from highground.systems.skirmish.arena import Arena
from highground.systems.skirmish.combat import (
    NO_LIMIT,
    Odds,
    attack_odds,
    melee_weapon,
    odds_of_option,
)
from highground.systems.skirmish.state import Act, Match, Phase
from highground.systems.skirmish.units import shots_of


@kernel
def option_odds(match: Match, arena: Arena, index: int) -> Odds:
    """Of an option's attack, or of its parries, which do no damage."""
    if match.options[index].act != Act.PARRY:
        return odds_of_option(match, arena, index)
    unit = match.units.rows[find(match.units, match.turn.other)]
    return int(shots_of(unit, melee_weapon(arena, unit).parries)), int(arena.rules.parry_percent), 0


@kernel
def incoming_odds(match: Match, arena: Arena) -> Odds:
    """Of the strikes that a defender is being asked about, if one is."""
    turn = match.turn
    if turn.phase != Phase.DEFENCE:
        return 0, 0, 0
    return attack_odds(match, arena, turn.active, turn.other, turn.mount, NO_LIMIT)

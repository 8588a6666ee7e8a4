"""How the four scored policies answer each question of a skirmish."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel
from highground.game.state import Seat, find
from highground.policies.scorer import (
    AGGRESSION,
    CAREFUL,
    OUTWARD,
    WHOLE_ZONES,
    Weights,
    best_place,
    weigh,
    write_terms,
)
from highground.systems.skirmish.arena import Arena, Way
from highground.systems.skirmish.combat import expected_damage, hit_percent, melee_weapon
from highground.systems.skirmish.damage import damage_per_hit
from highground.systems.skirmish.routes import CENTRES, FLOWERS
from highground.systems.skirmish.state import Act, Match, Phase
from highground.systems.skirmish.survey import survey
from highground.systems.skirmish.units import health_left, shots_of, weapon_on


@helper
def offers_places(match: Match) -> bool:
    return match.turn.phase == Phase.MOVE or match.turn.phase == Phase.BOOST


@helper
def look_round(match: Match, arena: Arena, seat: Seat) -> Weights:
    way = Way.OUT.value if seat.settings[OUTWARD] else Way.IN.value
    careful = seat.settings[CAREFUL] != 0
    survey(match, arena, way, FLOWERS if seat.settings[WHOLE_ZONES] else CENTRES, careful)
    return weigh(arena.prospects, seat)


@helper
def _choose_action(match: Match, arena: Arena) -> int:
    """The attack that takes the largest share of what its target has left; with none, a Boost."""
    best, best_share = 0, 0
    for index in range(1, match.decision.count):
        share = 1
        if match.options[index].act != Act.BOOST:
            target = match.units.rows[find(match.units, match.options[index].unit)]
            left = health_left(arena, target)
            share += expected_damage(match, arena, index) * 1024 // int(left)
        if share > best_share:
            best, best_share = index, share
    return best


@helper
def _choose_defence(match: Match, arena: Arena, aggression: float) -> int:
    """Counter if that is worth more than what the parries would turn, unless the blow may kill."""
    attacker = match.units.rows[find(match.units, match.turn.active)]
    unit = match.units.rows[find(match.units, match.turn.other)]
    weapon = arena.weapons[weapon_on(attacker, match.turn.mount)]
    damage = damage_per_hit(arena, weapon, unit)
    hits = shots_of(attacker, weapon.shots) * hit_percent(arena, attacker, weapon, unit)
    turned = min(
        hits, shots_of(unit, melee_weapon(arena, unit).parries) * arena.rules.parry_percent
    )
    left = health_left(arena, unit)
    gain = aggression * expected_damage(match, arena, 1)
    return int(hits * damage < 100 * left and gain > (1 - aggression) * turned * damage)


@kernel
def choose(match: Match, arena: Arena, seat: Seat) -> int:
    phase = match.turn.phase
    if phase == Phase.UNIT:
        return 0  # They come in order of id.
    if offers_places(match):
        return best_place(arena.prospects, look_round(match, arena, seat))
    if phase == Phase.ACTION:
        return _choose_action(match, arena)
    if phase == Phase.DEFENCE:
        return _choose_defence(match, arena, seat.settings[AGGRESSION])
    return 1  # A free strike costs no blood.


@kernel
def explain(match: Match, arena: Arena, seat: Seat, table: NDArray[np.float64]) -> None:
    write_terms(arena.prospects, look_round(match, arena, seat), table)

"""A compiled policy, which runs inside the batch loop. Nothing of the engine is recompiled."""

from highground.game import CompiledPolicy, Setup, kernel, run_batch
from highground.game.rng import uniform
from highground.game.state import find
from highground.systems.skirmish import Act, Phase
from highground.systems.skirmish.combat import expected_damage
from highground.systems.skirmish.routes import route_to_zone
from highground.systems.skirmish.units import gait_of


@kernel
def rush(match, arena, seat):
    """Make for the nearest zone, and take the best attack on the way."""
    wander = seat.settings[0]  # The policy's first parameter.
    best, best_worth = 0, -1e18
    for index in range(match.decision.count):
        option = match.options[index]
        if match.turn.phase in (Phase.MOVE, Phase.BOOST):
            unit = match.units.rows[find(match.units, match.turn.active)]
            worth = wander * uniform(seat.rng) - route_to_zone(arena, option.cell, gait_of(unit))
            worth -= 100 * (option.act == Act.FALL)
        else:
            worth = expected_damage(match, arena, index) + (option.act == Act.BOOST)
        if worth > best_worth:
            best, best_worth = index, worth
    return best


class Rusher(CompiledPolicy):
    def __init__(self, wander: float = 0.5):
        self.wander = wander

    def kernel_for(self, ruleset):
        return rush


if __name__ == "__main__":
    for opponent in ("random", "safeapproach"):
        rows = run_batch(Setup(a=Rusher(), b=opponent, roster_b="armored"), range(1000))
        print(f"Rusher wins {(rows['winner'] == 'a').mean():.0%} against {opponent}")

"""The policy that any other should beat."""

from highground.game import CompiledPolicy, View
from highground.game.jit import Kernel, kernel
from highground.game.rng import roll
from highground.game.state import Seat, State


@kernel
def _choose(state: State, context: object, seat: Seat) -> int:
    return roll(seat.rng, state.decision.count)


class Random(CompiledPolicy):
    """Picks any legal option with equal chance, falls included, in any ruleset."""

    def kernel_for(self, ruleset: str) -> Kernel:
        return _choose

    def choose(self, view: View) -> int:
        return view.rng.integers(len(view.options))

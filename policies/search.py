"""The policy that looks ahead. Its kernels are imported, and compiled, only when it plays."""

from collections.abc import Sequence
from typing import Any

from highground.game import CompiledPolicy, InputError, View
from highground.game.jit import Kernel
from highground.game.player import Player
from highground.game.records import Record, allocate, bounded
from highground.game.state import Seat
from highground.policies.scored import SafeApproach

MAX_WIDTH = 64
# Places in `Seat.settings`.
SIMULATIONS, WIDTH, ROUNDS = range(3)


class _Limits(Record):
    simulations: int = bounded(0, 10**7)
    width: int = bounded(1, MAX_WIDTH)
    rounds: int = bounded(1, 1000)


class Search(CompiledPolicy):
    """Plays out the scorer's best options many times, and takes the one that ends best."""

    def __init__(
        self, simulations: int = 384, width: int = 16, rounds: int = 2, aggression: float = 0.75
    ) -> None:
        given = {"simulations": simulations, "width": width, "rounds": rounds}
        self._settings = [_Limits.fields[name].checked(given[name], name) for name in given]
        self._aggression = SafeApproach(aggression).aggression

    def settings(self) -> Sequence[float]:
        return self._settings

    def kernel_for(self, ruleset: str) -> Kernel:
        if ruleset != "skirmish":
            raise InputError(f"search plays only the skirmish, and not the ruleset {ruleset!r}")
        from highground.policies.search_skirmish import choose

        return choose

    def playout(self) -> CompiledPolicy:
        return SafeApproach(self._aggression)

    def choose(self, view: View) -> int:
        """Its pick, for a Python policy that wants to leave some decisions to it."""
        ruleset, state = view._game.ruleset.name, view._unchanged()
        choose = self.kernel_for(ruleset)
        seat: Any = allocate(Seat)[0]
        seat["settings"][: len(self.settings())] = self.settings()
        with view._world._forward.lent(state, view._side, Player.of(self.playout(), ruleset)):
            return int(choose(state, view._game.context, seat))

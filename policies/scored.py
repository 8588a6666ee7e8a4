"""The four policies on the position scorer. They differ only in what "distance" means."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from highground.game import CompiledPolicy, InputError
from highground.game.jit import Kernel
from highground.game.records import Field, allocate
from highground.game.state import Seat
from highground.policies import skirmish
from highground.policies.scorer import TERMS
from highground.systems.skirmish import SkirmishView

_AGGRESSION = Field(0, 1)
_AGGRESSION.bind("aggression", float)


class Scored(CompiledPolicy):
    """`aggression`, from 0 to 1, trades offense against threat and draws it to the enemy."""

    outward: ClassVar[bool] = False  # Routes are measured from the goal, and not to it.
    flower_goals: ClassVar[bool] = False  # A zone's goals are all its hexes, and not its centre.
    careful: ClassVar[bool] = False  # "No route" is a penalty, and not the straight distance.

    def __init__(self, aggression: float = 0.75) -> None:
        self.aggression = float(_AGGRESSION.checked(aggression, "aggression"))

    def parameters(self) -> dict[str, Any]:
        return {"aggression": self.aggression}

    def kernel_for(self, ruleset: str) -> Kernel:
        if ruleset != "skirmish":
            raise InputError(f"{type(self).__name__} cannot play the ruleset {ruleset!r}")
        return skirmish.choose

    def settings(self) -> Sequence[float]:
        return self.aggression, self.outward, self.flower_goals, self.careful

    def choose(self, view: SkirmishView) -> int:
        """Its pick, for a Python policy that wants to leave some decisions to it."""
        return int(skirmish.choose(*self._arguments(view)))

    def scores(self, view: SkirmishView) -> NDArray[Any]:
        """For each option of a move or Boost, its terms and their sum, `score`.

        An option that this policy never takes, such as a fall, has -inf throughout.
        """
        if view.kind not in ("move", "boost"):
            raise InputError(f"only destinations are scored, and this decision is {view.kind!r}")
        table = np.full((len(view.options), len(TERMS) + 1), -np.inf)
        skirmish.explain(*self._arguments(view), table)
        table[:, -1] = table[:, :-1].sum(axis=1).round(6)
        return table.view([(name, np.float64) for name in (*TERMS, "score")])[:, 0]

    def _arguments(self, view: SkirmishView) -> tuple[Any, Any, Any]:
        seat: Any = allocate(Seat)[0]
        seat["settings"][: len(self.settings())] = self.settings()
        return view._checked(), view._game.context, seat


class Baseline(Scored):
    """Measures routes outward from zone centres and enemies, which is wrong on a one-way slope."""

    outward = True


class GoalPath(Scored):
    """Measures routes to zone centres and enemies; with no route, takes the straight distance."""


class ZoneGoals(Scored):
    """As goalpath, but any passable hex of a zone is a goal."""

    flower_goals = True


class SafeApproach(Scored):
    """As zonegoals, but a place with no route is penalised, so it keeps out of traps."""

    flower_goals = careful = True

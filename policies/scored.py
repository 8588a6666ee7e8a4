"""The four policies on the position scorer. They differ only in what "distance" means."""

import importlib
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from highground.game import CompiledPolicy, InputError, View
from highground.game.jit import Kernel
from highground.game.records import Field, allocate
from highground.game.state import Seat
from highground.policies.scorer import TERMS

_AGGRESSION = Field(0, 1)
_AGGRESSION.bind("aggression", float)


def _kernels(ruleset: str) -> Any:
    """The module that has `choose` and `explain` for a ruleset. Only that one is imported."""
    if ruleset not in ("skirmish", "patrol"):
        raise InputError(f"the scored policies cannot play the ruleset {ruleset!r}")
    return importlib.import_module(f"highground.policies.{ruleset}")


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
        choose: Kernel = _kernels(ruleset).choose
        return choose

    def settings(self) -> Sequence[float]:
        return self.aggression, self.outward, self.flower_goals, self.careful

    def choose(self, view: View) -> int:
        """Its pick, for a Python policy that wants to leave some decisions to it."""
        return int(self.kernel_for(view._game.ruleset.name)(*self._arguments(view)))

    def scores(self, view: View) -> NDArray[Any]:
        """For each destination, its terms and their sum, `score`.

        An option that this policy never takes, such as a fall, has -inf throughout.
        """
        if not view.offers_places:
            raise InputError("only destinations are scored, and this decision has none")
        table = np.full((len(view.options), len(TERMS) + 1), -np.inf)
        _kernels(view._game.ruleset.name).explain(*self._arguments(view), table)
        table[:, -1] = table[:, :-1].sum(axis=1).round(6)
        return table.view([(name, np.float64) for name in (*TERMS, "score")])[:, 0]

    def _arguments(self, view: View) -> tuple[Any, Any, Any]:
        seat: Any = allocate(Seat)[0]
        seat["settings"][: len(self.settings())] = self.settings()
        return view._unchanged(), view._game.context, seat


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

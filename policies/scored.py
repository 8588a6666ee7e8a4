"""The four policies on the position scorer. They differ only in what "distance" means."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from highground.game import CompiledPolicy, InputError, View
from highground.game.jit import Kernel, is_kernel
from highground.game.records import Field, allocate
from highground.game.state import Seat
from highground.policies.scorer import MOST_ADDED, TERMS
from highground.policies.terms import best_with, kernel_with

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
    # A subclass's own terms, by name, in points. Each is a function of the view that gives a
    # number for every option, or a kernel of (match, context, index) that gives one option's.
    terms: Mapping[str, Callable[..., Any]] = {}
    aggression = 0.75

    def __init__(self, aggression: float = 0.75) -> None:
        self.aggression = float(_AGGRESSION.checked(aggression, "aggression"))

    def __init_subclass__(cls) -> None:
        """`aggression = 0.2` in a subclass's body is its default."""
        if "aggression" in vars(cls) and "__init__" not in vars(cls):
            inherited = cls.__init__

            def start(self: Scored, aggression: float = cls.aggression) -> None:
                inherited(self, aggression)

            cls.__init__ = start  # type: ignore[method-assign]

    def parameters(self) -> dict[str, Any]:
        given = super().parameters()
        return given | {"aggression": self.aggression} if "aggression" in given else given

    @property
    def is_compiled(self) -> bool:
        return super().is_compiled and all(map(is_kernel, self.terms.values()))

    def kernel_for(self, ruleset: str) -> Kernel:
        kernels = _kernels(ruleset)
        choose: Kernel = kernels.choose
        return kernel_with(kernels, tuple(self.terms.values())) if self.terms else choose

    def settings(self) -> Sequence[float]:
        aggression = _AGGRESSION.checked(self.aggression, "aggression")
        return aggression, self.outward, self.flower_goals, self.careful

    def choose(self, view: View) -> int:
        """Its pick, for a Python policy that wants to leave some decisions to it."""
        state, context, seat = self._arguments(view)
        if not (self.terms and view.offers_places):
            return int(_kernels(view._game.ruleset.name).choose(state, context, seat))
        points = np.sum(self._own_terms(view), axis=0)
        self._usual_terms(view)
        return best_with(context, seat, points)

    def scores(self, view: View) -> NDArray[Any]:
        """For each destination, its terms and their sum, `score`.

        An option that this policy never takes, such as a fall, has -inf throughout.
        """
        if not view.offers_places:
            raise InputError("only destinations are scored, and this decision has none")
        table = np.column_stack([self._usual_terms(view), *self._own_terms(view)])
        table = np.column_stack([table, table.sum(axis=1).round(6)])
        table[np.isneginf(table[:, 0])] = -np.inf
        names = (*TERMS, *self.terms, "score")
        return table.view([(name, np.float64) for name in names])[:, 0]

    def _usual_terms(self, view: View) -> NDArray[np.float64]:
        table = np.full((len(view.options), len(TERMS)), -np.inf)
        _kernels(view._game.ruleset.name).explain(*self._arguments(view), table)
        return table

    def _own_terms(self, view: View) -> list[NDArray[np.float64]]:
        (state, context, _), count, columns = self._arguments(view), len(view.options), []
        for name, term in self.terms.items():
            given = (
                [term(state, context, i) for i in range(count)] if is_kernel(term) else term(view)
            )
            columns.append(np.clip(np.asarray(given, np.float64), -MOST_ADDED, MOST_ADDED))
            if columns[-1].shape != (count,) or name in (*TERMS, "score"):
                raise InputError(
                    f"the term {name!r} needs a new name, and a number for each option"
                )
        return columns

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

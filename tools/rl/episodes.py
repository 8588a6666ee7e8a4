"""What both environments stand on: the matches, their seeds, their rewards and their pictures."""

import math
import numbers
import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from highground.game import InputError, Setup
from highground.game.errors import unknown
from highground.game.inputs import StrPath
from highground.game.matches import NO_PICK
from highground.game.setup import MAX_SEED
from highground.game.state import NOBODY
from highground.game.stepping import matches_of
from highground.systems.skirmish.observations import Picks
from highground.systems.skirmish.state import Tally
from highground.tools.rl.encoding import Encoding

Seeds = TypeVar("Seeds", int, NDArray[np.int64])

RENDER_MODES = ("ansi", "human", "rgb_array")
ILLEGAL = ("raise", "first")
_COUNTS = [name for name, field in Tally.fields.items() if field.size == 2]
_OUTCOMES = np.zeros(3)  # For side a, by winner.
_OUTCOMES[[0, 1, NOBODY]] = 1, -1, 0


def next_seed(seed: Seeds) -> Seeds:
    """The seed of the episode that follows. It goes through all 2**63 before it repeats."""
    return (seed * 6364136223846793005 + 1442695040888963407) & MAX_SEED


def pick_for(action: Any, picks: Picks) -> int:
    """The index of the option that an action stands for, or NO_PICK."""
    try:
        number = operator.index(action)
    except TypeError:
        return NO_PICK
    is_action = 0 <= number < len(picks) and not isinstance(action, bool)
    return picks.item(number) if is_action else NO_PICK


class Episodes:
    """Its keywords are those that the environments share. The rest go to `Setup`."""

    def __init__(
        self,
        scenario: StrPath,
        count: int,
        players: Mapping[str, Any],
        /,
        *,
        render_mode: str | None = None,
        illegal: str = "raise",
        shaping: Mapping[str, float] | None = None,
        units: int | None = None,
        radius: int | None = None,
        **keys: Any,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render_mode", render_mode, RENDER_MODES)
        if illegal not in ILLEGAL:
            raise unknown("answer to an illegal action", illegal, ILLEGAL)
        for side in keys.keys() & players.keys():
            raise InputError(f"an environment takes no {side}=; vector_env takes an opponent=")
        self.render_mode, self.forgiving = render_mode, illegal == "first"
        self.setup = Setup(scenario, **players, **keys)
        self.encoding = Encoding(self.setup.game, units, radius)
        self.matches = matches_of(self.setup, count)
        self.reasons = self.matches.states["clock"]["reason"]
        self._winners = self.matches.states["clock"]["winner"]
        self.shaping = [self._term(*item) for item in dict(shaping or {}).items()]

    def _term(self, name: str, weight: object) -> tuple[float, NDArray[np.int32]]:
        if name not in _COUNTS:
            raise unknown("count to shape rewards by", name, _COUNTS)
        if not isinstance(weight, numbers.Real) or not math.isfinite(weight):
            raise InputError(f"the shaping of {name} must be a number, not {weight!r:.40}")
        return float(weight), self.matches.states["tally"][name]

    def outcomes(self) -> NDArray[np.float64]:
        """1 where side a has won, -1 where it has lost, and otherwise 0."""
        outcomes: NDArray[np.float64] = _OUTCOMES[self._winners]
        return outcomes

    def worth(self) -> NDArray[np.float64]:
        """How each match stands for side a. A reward is a change in this."""
        worth = self.outcomes()
        for weight, counts in self.shaping:
            worth += weight * (counts[:, 0] - counts[:, 1])
        return worth

    def render(self, index: int) -> Any:
        from highground.tools.rl.rendering import picture, text

        if self.render_mode is None:
            raise InputError(f"to render, give a render_mode: {', '.join(RENDER_MODES)}")
        session = self.matches.session(index)
        if self.render_mode == "rgb_array":
            return picture(session)
        return text(session, show=self.render_mode == "human")

"""The way from a trained model to a policy that plays anywhere."""

import functools
from typing import Any

from highground.game import InputError, Policy
from highground.tools.rl.encoding import Encoding, Observation
from highground.tools.rl.episodes import pick_for

_encoding_of = functools.lru_cache(maxsize=4)(Encoding)


class ObservingPolicy(Policy):
    """A policy that sees what the environments show, and answers with their action numbers.

    Set `units` and `radius` if the model was trained with them.
    """

    units: int | None = None
    radius: int | None = None

    def act(self, observation: Observation, encoding: Encoding) -> int:
        """An action that `observation["action_mask"]` allows."""
        raise NotImplementedError(f"{type(self).__name__} has no act method")

    def choose(self, view: Any) -> int:
        encoding = _encoding_of(view._game, self.units, self.radius)
        observation, picks = encoding.observe(view._unchanged(), view._side)
        action = self.act(observation, encoding)
        pick = pick_for(action, picks)
        if pick < 0:
            raise InputError(encoding.refusal(action, picks))
        return pick

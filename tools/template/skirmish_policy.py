"""A policy to start from. Play it with: highground match scenario.toml --a policy.py:Hunter"""

import numpy as np

from highground.game import Policy
from highground.systems.skirmish import Act, SkirmishView


class Hunter(Policy):
    """Closes to a set distance from the nearest enemy, and attacks whenever it can."""

    def __init__(self, keep_off: int = 1) -> None:  # A parameter: policy.py:Hunter,keep_off=3
        self.keep_off = keep_off
        self.attacks = 0  # Attributes are its memory, and are saved with the match.

    def choose(self, view: SkirmishView) -> int:
        acts = view.options["act"]
        if view.kind in ("move", "boost"):
            routes = view.routes(*(view.hex(enemy) for enemy in view.enemies))
            return int(np.argmin(np.where(acts == Act.FALL, np.inf, abs(routes - self.keep_off))))
        damage = view.expected_damage()
        if damage.any():
            self.attacks += 1
            return int(np.argmax(damage))
        return int(np.argmax(acts == Act.BOOST))  # With no Boost on offer, the first option.

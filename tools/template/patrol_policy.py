"""A policy to start from. Play it with: highground match scenario.toml --a policy.py:Hunter"""

import numpy as np

from highground.game import Policy
from highground.policies import SafeApproach
from highground.systems.patrol.view import PatrolView


class Hunter(Policy):
    """Closes to a set distance from the nearest known enemy; with none known, takes the zones."""

    def __init__(self, keep_off_m: float = 80) -> None:  # policy.py:Hunter,keep_off_m=150
        self.keep_off_m = keep_off_m
        self.chases = 0  # Attributes are its memory, and are saved with the match.

    def choose(self, view: PatrolView) -> int:
        if len(view.contacts) == 0:
            return SafeApproach().choose(view)
        self.chases += 1
        across = view.options["column"][:, None] - view.contacts["column"]
        down = view.options["row"][:, None] - view.contacts["row"]
        nearest_m = np.sqrt(across**2 + down**2).min(axis=1) * view.terrain.cell_m
        return int(np.argmin(abs(nearest_m - self.keep_off_m)))

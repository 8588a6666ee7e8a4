"""A Python policy with a parameter and a memory.

highground check-policy examples/grudge.py:Grudge
highground match --a examples/grudge.py:Grudge,spite=3
"""

from highground.game import Policy
from highground.policies import SafeApproach


class Grudge(Policy):
    """Moves as safeapproach does, but keeps attacking whoever it has attacked before."""

    def __init__(self, spite: float = 1.0):
        self.spite = spite
        self.attacks = {}  # By the target's id.

    def choose(self, view):
        damage = view.expected_damage() if view.kind == "action" else None
        if damage is None or not damage.any():
            return SafeApproach().choose(view)
        targets = view.options["unit"].tolist()
        pick = (damage * [1 + self.spite * self.attacks.get(unit, 0) for unit in targets]).argmax()
        self.attacks[targets[pick]] = self.attacks.get(targets[pick], 0) + 1
        return pick

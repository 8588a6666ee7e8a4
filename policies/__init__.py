"""The built-in policies."""

from highground.policies.chance import Random
from highground.policies.scored import Baseline, GoalPath, SafeApproach, ZoneGoals

__all__ = ["Baseline", "GoalPath", "Random", "SafeApproach", "ZoneGoals"]

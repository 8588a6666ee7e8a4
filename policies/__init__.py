"""The built-in policies."""

from highground.policies.chance import Random
from highground.policies.scored import Baseline, GoalPath, SafeApproach, ZoneGoals
from highground.policies.search import Search

__all__ = ["Baseline", "GoalPath", "Random", "SafeApproach", "Search", "ZoneGoals"]

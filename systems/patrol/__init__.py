"""Squads in the mountains."""

from highground.systems.patrol.navigator import Navigator, plan_route
from highground.systems.patrol.route import Route

__all__ = ["Navigator", "Route", "plan_route"]

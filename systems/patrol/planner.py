"""Planning a route: the choice of planner, and what both do before and after their search."""

from enum import IntEnum

from highground.game.inputs import member_named
from highground.game.jit import helper, threaded_kernel
from highground.systems.patrol.blocks import node_at
from highground.systems.patrol.climb import search_climb
from highground.systems.patrol.foresight import look_ahead
from highground.systems.patrol.land import CORRIDOR, NO_REGION, Land, cell_at
from highground.systems.patrol.legs import tidy_route
from highground.systems.patrol.search import Search, Spot, trace
from highground.systems.patrol.valley import search_valley
from highground.systems.patrol.walking import distance, height_at, region_at

# The marches that AUTO hands to the climb planner.
MIN_CLIMB_DISTANCE_M, MAX_CLIMB_DISTANCE_M = 80.0, 1300.0
MIN_CLIMB_RISE_M = 60.0
MIN_CLIMB_GRADE = 0.12


class Planner(IntEnum):
    AUTO = 0
    VALLEY = 1
    CLIMB = 2


def planner_named(name: str | Planner) -> Planner:
    return member_named("planner", Planner, name)


@helper
def is_climb(land: Land, x0: float, y0: float, x1: float, y1: float) -> bool:
    crow_m = distance(x0, y0, x1, y1) * land.cell_m
    rise_m = height_at(land, x1, y1) - height_at(land, x0, y0)
    in_range = MIN_CLIMB_DISTANCE_M < crow_m <= MAX_CLIMB_DISTANCE_M
    return in_range and rise_m >= MIN_CLIMB_RISE_M and rise_m / crow_m >= MIN_CLIMB_GRADE


@helper
def _mark(land: Land, spot: Spot, x: float, y: float) -> None:
    spot.x, spot.y, spot.height_m = x + 1, y + 1, height_at(land, x, y)


@threaded_kernel
def plan(
    land: Land,
    search: Search,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
    planner: int,
    deliberate: bool,
) -> int:
    """Leave a route in `search.xs` and `search.ys`, and return how many waypoints it has.

    The first is exactly the start and the last exactly the goal, even where those are one point.
    0 means that there is no route. AUTO climbs only on a `deliberate` march.
    """
    climbs = planner == Planner.CLIMB
    if planner == Planner.AUTO and deliberate:
        climbs = is_climb(land, x0, y0, x1, y1)
    search.count = 0
    region = region_at(land, x0, y0)
    if region != NO_REGION and region == region_at(land, x1, y1):
        start, goal = cell_at(land, x0, y0), cell_at(land, x1, y1)
        first, last = node_at(land, CORRIDOR, x0, y0), node_at(land, CORRIDOR, x1, y1)
        if climbs:
            _mark(land, search.start, x0, y0)
            _mark(land, search.goal, x1, y1)
            look_ahead(land, search, first, last)
            climbs = search_climb(land, search, start, goal)
        if not climbs:
            search_valley(land, search, start, goal, first, last)
        trace(search, start, int(land.pitch))
        search.xs[0], search.ys[0] = x0, y0
        search.xs[search.count - 1], search.ys[search.count - 1] = x1, y1
        tidy_route(land, search, climbs)
    search.planner = Planner.CLIMB.value if climbs else Planner.VALLEY.value
    return int(search.count)

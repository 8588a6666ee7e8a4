"""Improving a traced route: pulling it straight, joining its zigzags and moving its turns.

Each keeps every leg walkable, and leaves the first and last waypoints alone.
"""

import math

from highground.game.jit import helper
from highground.systems.patrol.land import ACROSS, DOWN, Land
from highground.systems.patrol.search import MAX_WAYPOINTS, Search
from highground.systems.patrol.valley import valley_effort
from highground.systems.patrol.walking import (
    STEPS_PER_CELL,
    TOUCH,
    by_grade,
    distance,
    height_on_map,
    leg_effort,
    on_map,
    walkable,
)

# What a climb gives up, in flat cells, to be rid of a waypoint, or of a pair of reversals.
_WAYPOINT_COST, _ZIGZAG_COST = 0.07, 0.3
# A turn slides by steps that halve from the first of these to the last, in cells.
_FIRST_SLIDE, _LAST_SLIDE = 2.0, 0.25
_LEAST_GAIN = 0.01
_LONG_LEG = 6.0
_MOST_ROUNDS = 4


@helper
def _effort(land: Land, search: Search, first: int, last: int, climbs: bool) -> float:
    """Of a straight leg between two waypoints, as the planner sees it. It need not be walkable."""
    x0, y0, x1, y1 = search.xs[first], search.ys[first], search.xs[last], search.ys[last]
    if climbs:
        return leg_effort(land, x0, y0, x1, y1, STEPS_PER_CELL)
    return valley_effort(land, x0, y0, x1, y1)


@helper
def _least_effort(land: Land, x0: float, y0: float, x1: float, y1: float) -> float:
    """Of a leg over open ground with one even grade. Bumps and cover can only add to that."""
    length = distance(x0, y0, x1, y1) + TOUCH
    rise_m = height_on_map(land, x1, y1) - height_on_map(land, x0, y0)
    return length * by_grade(land.paces, rise_m / (length * land.cell_m))


@helper
def _effort_via(
    land: Land, search: Search, first: int, x: float, y: float, last: int, limit: float
) -> float:
    """Of two legs that meet at a point. Infinite unless they are walkable and under a limit."""
    x0, y0, x1, y1 = search.xs[first], search.ys[first], search.xs[last], search.ys[last]
    if not on_map(land, x, y):
        return math.inf
    onward = _least_effort(land, x, y, x1, y1)
    if _least_effort(land, x0, y0, x, y) + onward >= limit:
        return math.inf
    effort = leg_effort(land, x0, y0, x, y, STEPS_PER_CELL)
    if effort + onward >= limit:
        return math.inf
    effort += leg_effort(land, x, y, x1, y1, STEPS_PER_CELL)
    if effort < limit and walkable(land, x0, y0, x, y) and walkable(land, x, y, x1, y1):
        return effort
    return math.inf


@helper
def pull_string(land: Land, search: Search, climbs: bool, waypoint_cost: float) -> None:
    """Drop each waypoint that saves no more than it costs."""
    xs, ys, kept = search.xs, search.ys, 0
    behind = _effort(land, search, 0, 1, climbs)
    for index in range(1, search.count - 1):
        ahead, straight = _effort(land, search, index, index + 1, climbs), math.inf
        if walkable(land, xs[kept], ys[kept], xs[index + 1], ys[index + 1]):
            straight = _effort(land, search, kept, index + 1, climbs)
        if straight <= behind + ahead + waypoint_cost:
            behind = straight
        else:
            kept += 1
            xs[kept], ys[kept], behind = xs[index], ys[index], ahead
    xs[kept + 1], ys[kept + 1] = xs[search.count - 1], ys[search.count - 1]
    search.count = kept + 2


@helper
def join_zigzags(land: Land, search: Search) -> None:
    """Make two legs out of three by walking the middle one last or first, if that is as quick."""
    xs, ys, last = search.xs, search.ys, 0
    for index in range(1, search.count):
        last += 1
        xs[last], ys[last] = xs[index], ys[index]
        if last < 3:
            continue
        first, limit = last - 3, _ZIGZAG_COST
        for leg in range(first, last):
            limit += _effort(land, search, leg, leg + 1, True)
        across, down = xs[last - 1] - xs[last - 2], ys[last - 1] - ys[last - 2]
        for end, sign in ((last, -1), (first, 1)):
            x, y = xs[end] + sign * across, ys[end] + sign * down
            if _effort_via(land, search, first, x, y, last, limit) < limit:
                last -= 1
                xs[last - 1], ys[last - 1], xs[last], ys[last] = x, y, xs[last + 1], ys[last + 1]
                break
    search.count = last + 1


@helper
def split_legs(land: Land, search: Search) -> None:
    """Put a waypoint near the middle of each long leg, so that sliding can bend it."""
    xs, ys, count, kept = search.xs, search.ys, int(search.count), 0
    if 2 * count > MAX_WAYPOINTS:
        return
    for index in range(count):
        xs[count + index], ys[count + index] = xs[index], ys[index]
    for index in range(count + 1, 2 * count):
        x0, y0, x1, y1 = xs[kept], ys[kept], xs[index], ys[index]
        x, y = 0.5 * (x0 + x1), 0.5 * (y0 + y1)
        if max(abs(x1 - x0), abs(y1 - y0)) > _LONG_LEG:
            # Waypoints stay on a lattice, where a leg either touches a corner or clears it well.
            x, y = round(x / _LAST_SLIDE) * _LAST_SLIDE, round(y / _LAST_SLIDE) * _LAST_SLIDE
            if walkable(land, x0, y0, x, y) and walkable(land, x, y, x1, y1):
                kept += 1
                xs[kept], ys[kept] = x, y
        kept += 1
        xs[kept], ys[kept] = x1, y1
    search.count = kept + 1


@helper
def slide_turns(land: Land, search: Search) -> None:
    """Move each turn for as long as that saves time."""
    xs, ys = search.xs, search.ys
    for index in range(1, search.count - 1):
        best = _effort_via(land, search, index - 1, xs[index], ys[index], index + 1, math.inf)
        slide, way, failures = _FIRST_SLIDE, 0, 0
        while slide >= _LAST_SLIDE:
            x, y = xs[index] + slide * ACROSS[way], ys[index] + slide * DOWN[way]
            effort = _effort_via(land, search, index - 1, x, y, index + 1, best - _LEAST_GAIN)
            if effort < best:
                xs[index], ys[index], best, failures = x, y, effort, 0
            else:
                way, failures = (way + 2) & 7, failures + 1
            if failures == 4:
                slide, way, failures = slide / 2, way ^ 1, 0


@helper
def _simplify(land: Land, search: Search, climbs: bool) -> None:
    for _ in range(_MOST_ROUNDS):
        before = search.count
        pull_string(land, search, climbs, _WAYPOINT_COST)
        if climbs:
            join_zigzags(land, search)
        if search.count == before or not climbs:
            return


@helper
def tidy_route(land: Land, search: Search, climbs: bool) -> None:
    """The valley planner only pulls its string. A climb also has its turns moved, twice."""
    pull_string(land, search, climbs, 1e-6)
    _simplify(land, search, climbs)
    for sweep in range(2 if climbs else 0):
        if sweep == 0:
            split_legs(land, search)
        slide_turns(land, search)
        _simplify(land, search, climbs)

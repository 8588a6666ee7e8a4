"""Improving a traced route: pulling it straight, and moving its turns."""

import math

from highground.game.jit import helper
from highground.systems.patrol.land import ACROSS, DOWN, Land
from highground.systems.patrol.search import MAX_WAYPOINTS, Search
from highground.systems.patrol.valley import valley_effort
from highground.systems.patrol.walking import leg_effort, walkable


@helper
def _effort(land: Land, search: Search, first: int, last: int, signed: bool) -> float:
    x0, y0, x1, y1 = search.xs[first], search.ys[first], search.xs[last], search.ys[last]
    if not walkable(land, x0, y0, x1, y1):
        return math.inf
    return leg_effort(land, x0, y0, x1, y1, 2.0) if signed else valley_effort(land, x0, y0, x1, y1)


@helper
def pull_string(land: Land, search: Search, signed: bool, turn_cost: float) -> None:
    """Drop each waypoint that saves less than `turn_cost`."""
    xs, ys, kept = search.xs, search.ys, 0
    behind = _effort(land, search, 0, 1, signed)
    for index in range(1, search.count - 1):
        ahead = _effort(land, search, index, index + 1, signed)
        straight = _effort(land, search, kept, index + 1, signed)
        if straight <= behind + ahead + turn_cost:
            behind = straight
        else:
            kept += 1
            xs[kept], ys[kept], behind = xs[index], ys[index], ahead
    xs[kept + 1], ys[kept + 1] = xs[search.count - 1], ys[search.count - 1]
    search.count = kept + 2


@helper
def slide_turns(land: Land, search: Search, reach: int) -> None:
    """Move each turn, by steps that halve from `reach` cells, while that saves time."""
    xs, ys = search.xs, search.ys
    for index in range(1, search.count - 1):
        best = _effort(land, search, index - 1, index, True)
        best += _effort(land, search, index, index + 1, True)
        step, way, failures = reach, 0, 0
        while step:
            x, y = xs[index], ys[index]
            xs[index], ys[index] = x + step * ACROSS[way], y + step * DOWN[way]
            effort = _effort(land, search, index - 1, index, True)
            effort += _effort(land, search, index, index + 1, True)
            if effort < best - 0.01:
                best, failures = effort, 0
                continue
            xs[index], ys[index] = x, y
            way, failures = (way + 1) & 7, failures + 1
            if failures == 8:
                step, failures = step >> 1, 0


@helper
def split_legs(land: Land, search: Search, longest: float) -> None:
    """Put a turn at the cell nearest to the middle of each long leg, for sliding."""
    xs, ys, count = search.xs, search.ys, int(search.count)
    if 2 * count > MAX_WAYPOINTS:
        return
    for index in range(count):
        xs[count + index], ys[count + index] = xs[index], ys[index]
    kept = 1
    for index in range(count + 1, 2 * count):
        x0, y0, x1, y1 = xs[kept - 1], ys[kept - 1], xs[index], ys[index]
        x, y = float(int((x0 + x1 + 1) / 2)), float(int((y0 + y1 + 1) / 2))
        is_long = max(abs(x1 - x0), abs(y1 - y0)) > longest
        if is_long and walkable(land, x0, y0, x, y) and walkable(land, x, y, x1, y1):
            xs[kept], ys[kept] = x, y
            kept += 1
        xs[kept], ys[kept] = x1, y1
        kept += 1
    search.count = kept

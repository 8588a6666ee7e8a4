"""The climb planner: Theta* over the cells, by the signed grade, with a price on turning.

It searches from the goal back to the start. The hard ground of a climb is mostly near its top,
and once that is behind it the search can hurry across the easy ground below.
"""

import math

import numpy as np

from highground.game.jit import helper
from highground.systems.patrol.foresight import (
    ACROSS,
    DOWN,
    LENGTH,
    PER_LENGTH,
    effort_from_start,
    improves,
    list_open_ways,
)
from highground.systems.patrol.land import NO_NODE, Land
from highground.systems.patrol.search import Search, begin, locate, next_node, push
from highground.systems.patrol.walking import leg_effort, near_grade, walkable

# The effort of a right-angled turn. A reversal costs twice as much, and a slight bend very little.
_TURN_COST = 0.25
# Trusting the estimate a little more than it deserves keeps the search narrow.
# A short climb is quick to search and has no room to make up for a bad step, so it gets less.
_HASTE_PER_CELL, _MOST_HASTE = 0.00004, 0.05
# Longer legs, in cells, are left to string-pulling, which prices each of them only once.
_LONGEST_SHORTCUT = 12
# A shortcut along the same line must not lose to rounding.
_TIE = 0.01

# The two cells that each way passes between or through. For a step along an axis, its own ends.
_NEAR_X, _NEAR_Y = np.sign(ACROSS), np.sign(DOWN) * (abs(ACROSS) != abs(DOWN))
# How much of the height at a way's middle comes from its ends: half on a diagonal, or none.
_END_SHARE = 0.5 * (abs(ACROSS) == abs(DOWN))


@helper
def _turn_cost(in_x: int, in_y: int, out_x: int, out_y: int) -> float:
    lengths = math.sqrt((in_x * in_x + in_y * in_y) * (out_x * out_x + out_y * out_y))
    return _TURN_COST * (lengths - (in_x * out_x + in_y * out_y)) / max(lengths, 1.0)


@helper
def _take_shortcut(land: Land, search: Search, cell: int) -> None:
    """Head straight for the parent's parent, if the time summed along that leg is less."""
    pitch, parents = int(land.pitch), search.parents
    corner = int(parents[parents[cell]])
    x, y = locate(cell, pitch)
    corner_x, corner_y = locate(corner, pitch)
    if corner == parents[cell] or max(abs(corner_x - x), abs(corner_y - y)) > _LONGEST_SHORTCUT:
        return
    after_x, after_y = locate(int(parents[corner]), pitch)
    x0, y0, x1, y1 = x - 1.0, y - 1.0, corner_x - 1.0, corner_y - 1.0
    cost = leg_effort(land, x0, y0, x1, y1, 1.0) - np.float64(search.costs[corner])
    cost += _turn_cost(corner_x - x, corner_y - y, after_x - corner_x, after_y - corner_y)
    if cost < np.float64(search.costs[cell]) + _TIE and walkable(land, x0, y0, x1, y1):
        search.costs[cell], parents[cell] = cost, corner


@helper
def _offer_steps(land: Land, search: Search, cell: int, cost: float) -> int:
    """Price the steps into a cell, each in two halves. Returns how many may be improvements."""
    pitch, heights, footing, drags = int(land.pitch), land.heights, land.footing, land.drags
    here_m, count = np.float64(heights[cell]), 0
    for index in range(list_open_ways(search, cell, pitch)):
        way = search.ways[index]
        step, aside = DOWN[way] * pitch + ACROSS[way], _NEAR_Y[way] * pitch + _NEAR_X[way]
        beyond, near, far = max(cell + step, 0), cell + aside, cell + step - aside
        # Impassable ground has an infinite drag.
        drag = drags[footing[cell]] + drags[footing[near]] + drags[footing[far]]
        drag += drags[footing[beyond]]
        there_m = np.float64(heights[beyond])
        middle_m = 0.5 * (np.float64(heights[near]) + np.float64(heights[far]))
        middle_m += (0.5 * (here_m + there_m) - middle_m) * _END_SHARE[way]
        per_half_m = 2 / land.cell_m * PER_LENGTH[way]
        paces = near_grade(land.paces, (middle_m - there_m) * per_half_m)
        paces += near_grade(land.paces, (here_m - middle_m) * per_half_m)
        offer = cost + LENGTH[way] * min(paces * drag / 8, 1 / land.floor)
        search.ways[count], search.offers[count] = way, offer
        count += int(improves(offer, np.float64(search.costs[beyond])) & (drag < math.inf))
    return count


@helper
def search_climb(land: Land, search: Search, start: int, goal: int) -> bool:
    """Whether a chain of parents now leads from one cell to the other. Needs `look_ahead`."""
    pitch, costs = int(land.pitch), search.costs
    haste = 1 + min(_HASTE_PER_CELL * search.horizon, _MOST_HASTE)
    begin(search, goal)
    while True:
        cell = next_node(search, pitch)
        if cell == NO_NODE:
            return False
        _take_shortcut(land, search, cell)
        if cell == start:
            return True
        cost = np.float64(costs[cell])
        costs[cell] = -cost
        x, y = locate(cell, pitch)
        parent_x, parent_y = locate(int(search.parents[cell]), pitch)
        for index in range(_offer_steps(land, search, cell, cost)):
            across, down = int(ACROSS[search.ways[index]]), int(DOWN[search.ways[index]])
            beyond = cell + down * pitch + across
            offer = search.offers[index] + _turn_cost(x - parent_x, y - parent_y, across, down)
            if improves(offer, np.float64(costs[beyond])):
                costs[beyond], search.parents[beyond] = offer, cell
                there_m = np.float64(land.heights[beyond])
                behind = effort_from_start(land, search, x + across, y + down, there_m)
                push(search, beyond, offer + haste * behind)

"""The valley planner: A* over blocks, then over the cells of that corridor.

It prices a cell by its slope, whichever way it is crossed, so it never zigzags.
"""

import numpy as np

from highground.game.jit import helper
from highground.systems.patrol.land import (
    ACROSS,
    CORRIDOR,
    CORRIDOR_STRIDE,
    DIAGONAL,
    DOWN,
    FINE,
    FULL_EASE,
    NO_NODE,
    Land,
)
from highground.systems.patrol.search import (
    UNSEEN,
    Search,
    begin,
    clear_guide,
    locate,
    next_node,
    push,
)
from highground.systems.patrol.walking import distance

# How many blocks the corridor spreads to each side of the coarse route.
_SPREAD = 1
# The search of blocks expects the ground ahead to be this much slower than the flat.
_USUAL_PACE = 1.4
_HALF_PACES = 0.5 * FULL_EASE / np.arange(256).clip(1)
_ROUNDING = 0.001


@helper
def _a_star(land: Land, search: Search, level: int, start: int, goal: int, confined: bool) -> bool:
    grid, costs = land.grids[level], search.costs
    exits, ease, pitch = land.exits[grid.start :], land.ease[grid.start :], int(grid.pitch)
    goal_column, goal_row = locate(goal, pitch)
    block_pitch = int(land.grids[CORRIDOR].pitch)
    pace_ahead = 1.0 if level == FINE else _USUAL_PACE
    begin(search, start)
    while True:
        node = next_node(search, pitch)
        if node == NO_NODE:
            return False
        if node == goal:
            return True
        cost = np.float64(costs[node])
        costs[node] = -cost
        column, row = locate(node, pitch)
        if confined:
            across = (column + CORRIDOR_STRIDE - 1) // CORRIDOR_STRIDE
            down = (row + CORRIDOR_STRIDE - 1) // CORRIDOR_STRIDE
            if not search.guide[down * block_pitch + across]:
                continue
        count, half_pace, open_ways = 0, _HALF_PACES[ease[node]], int(exits[node])
        for way in range(8):
            beyond = node + DOWN[way] * pitch + ACROSS[way]
            offer = cost + (half_pace + _HALF_PACES[ease[beyond]]) * (DIAGONAL if way & 1 else 1.0)
            known = np.float64(costs[beyond])
            search.ways[count], search.offers[count] = way, offer
            count += int((offer + _ROUNDING < known) | (known == UNSEEN)) & open_ways >> way
        for index in range(count):
            way, offer = int(search.ways[index]), search.offers[index]
            beyond = node + DOWN[way] * pitch + ACROSS[way]
            costs[beyond], search.parents[beyond] = offer, node
            wide, tall = abs(column + ACROSS[way] - goal_column), abs(row + DOWN[way] - goal_row)
            ahead = max(wide, tall) + (DIAGONAL - 1) * min(wide, tall)
            push(search, beyond, offer + pace_ahead * ahead)


@helper
def _mark_corridor(land: Land, search: Search, first: int) -> bool:
    """Mark the blocks along the coarse route. Returns whether any of them slows a walker."""
    grid = land.grids[CORRIDOR]
    pitch, block, previous, slows = int(grid.pitch), first, NO_NODE, False
    clear_guide(search)
    while block != previous:
        column, row = locate(block, pitch)
        for down in range(max(row - _SPREAD, 1), min(row + _SPREAD, int(grid.height)) + 1):
            for across in range(max(column - _SPREAD, 1), min(column + _SPREAD, pitch - 2) + 1):
                search.guide[down * pitch + across] = 1.0
        slows |= land.ease[grid.start + block] < FULL_EASE
        block, previous = int(search.parents[block]), block
    return slows


@helper
def search_valley(land: Land, search: Search, start: int, goal: int, first: int, last: int) -> None:
    """Leave a chain of parents from one cell to another of its region, given their blocks."""
    confined = min(first, last) != NO_NODE and _a_star(land, search, CORRIDOR, last, first, False)
    # On level, open ground the distance is guide enough, and a corridor can only add length.
    confined = confined and _mark_corridor(land, search, first)
    while not _a_star(land, search, FINE, goal, start, confined) and confined:
        confined = False


@helper
def valley_effort(land: Land, x0: float, y0: float, x1: float, y1: float) -> float:
    """What this planner takes a walkable leg to cost, in flat cells."""
    length = distance(x0, y0, x1, y1)
    steps = int(2 * length) + 1
    step_x, step_y, pitch, paces = (x1 - x0) / steps, (y1 - y0) / steps, int(land.pitch), 0.0
    for step in range(steps):
        cell = int(y0 + 1.5 + (step + 0.5) * step_y) * pitch + int(x0 + 1.5 + (step + 0.5) * step_x)
        paces += 2 * _HALF_PACES[land.ease[cell]]
    return paces * length / steps

"""What the climb planner expects the way from the start to a cell to cost.

A plane's best time knows the height to gain, but not the benches, gullies and cliffs between. A
search of the blocks, in which zigzags are free, finds how much those add: the *excess*.
"""

import math

import numpy as np

from highground.game.jit import helper
from highground.systems.patrol.land import CORRIDOR, CORRIDOR_STRIDE, NO_NODE, Land
from highground.systems.patrol.search import (
    START_COST,
    TICKS_PER_CELL,
    UNSEEN,
    Search,
    begin,
    clear_guide,
    locate,
    next_node,
    push,
)
from highground.systems.patrol.walking import near_grade

# Sixteen ways: the eight of `Land.exits` at even places, and knight's moves between them.
ACROSS = np.array([1, 2, 1, 1, 0, -1, -1, -2, -1, -2, -1, -1, 0, 1, 1, 2])
DOWN = np.roll(ACROSS, 4)
LENGTH = np.sqrt(ACROSS * ACROSS + DOWN * DOWN)
PER_LENGTH = 1 / LENGTH

# The search of blocks goes on until it has seen every route within this of its best.
_SLACK, _SLACK_CELLS = 1.02, 3.0
# Zigzags are not free beside an obstacle.
_CRAMPED = 1.03
# A smaller gain than this, in cells, is not worth another entry in the queue.
_WORTHWHILE = 0.2


@helper
def _plane_effort(land: Land, across: float, down: float, rise_m: float) -> float:
    """The least that any ground could cost over this distance and rise: a plane's best time."""
    rise = rise_m * (1 / land.cell_m)
    # On so steep a plane the distance is of no account, and this keeps the grade in the table.
    distance = max(math.sqrt(across * across + down * down), 0.5 * abs(rise) + 1e-9)
    return distance * near_grade(land.best_paces, rise / distance)


@helper
def list_open_ways(search: Search, node: int, pitch: int) -> int:
    """Put the ways that lead to unsettled nodes in `search.ways`, and return how many they are."""
    count = 0
    for way in range(16):
        search.ways[count] = way
        count += int(search.costs[max(node + DOWN[way] * pitch + ACROSS[way], 0)] >= 0)
    return count


@helper
def improves(offer: float, known: float) -> bool:
    return (offer + _WORTHWHILE < known) | ((known == UNSEEN) & (offer < math.inf))


@helper
def _offer_steps(land: Land, search: Search, block: int, cost: float) -> int:
    """Price the steps out of a block. Returns how many of `search.ways` are improvements."""
    grid, costs, count = land.grids[CORRIDOR], search.costs, 0
    start, pitch = int(grid.start), int(grid.pitch)
    exits, here_m = int(land.exits[start + block]), np.float64(land.heights[start + block])
    drag, per_m = land.drags[land.footing[start + block]], 1 / (CORRIDOR_STRIDE * land.cell_m)
    stride = CORRIDOR_STRIDE * (1.0 if exits == 255 else _CRAMPED)
    for index in range(list_open_ways(search, block, pitch)):
        way = int(search.ways[index])
        beyond = max(block + DOWN[way] * pitch + ACROSS[way], 0)
        # A knight's move is two of the eight steps, in either order.
        one, other = way >> 1, (way + 1) >> 1 & 7
        entries = int(land.exits[start + beyond]) * 257 >> 4  # Its exits, turned about.
        is_linked = (exits >> one & entries >> other | exits >> other & entries >> one) & 1
        grade = (np.float64(land.heights[start + beyond]) - here_m) * per_m * PER_LENGTH[way]
        pace = near_grade(land.best_paces, grade)
        pace = min(pace * 0.5 * (drag + land.drags[land.footing[start + beyond]]), 1 / land.floor)
        offer = cost + stride * LENGTH[way] * pace
        search.ways[count], search.offers[count] = way, offer
        count += is_linked & int(improves(offer, np.float64(costs[beyond])))
    return count


@helper
def look_ahead(land: Land, search: Search, first: int, last: int) -> None:
    """Search from the start's block to the goal's, and leave each one's excess in the guide."""
    grid, costs, stride = land.grids[CORRIDOR], search.costs, float(CORRIDOR_STRIDE)
    heights, pitch = land.heights[grid.start :], int(grid.pitch)
    last_x, last_y = locate(last, pitch)
    last_m, horizon = np.float64(heights[last]), math.inf
    begin(search, first)
    while min(first, last) != NO_NODE:
        block = next_node(search, pitch)
        if block == NO_NODE or search.tick > horizon * TICKS_PER_CELL:
            break
        cost = np.float64(costs[block])
        costs[block] = -cost
        if block == last:
            horizon = cost * _SLACK + _SLACK_CELLS
        x, y = locate(block, pitch)
        for index in range(_offer_steps(land, search, block, cost)):
            way, offer = search.ways[index], search.offers[index]
            beyond = block + DOWN[way] * pitch + ACROSS[way]
            across, down = stride * (last_x - x - ACROSS[way]), stride * (last_y - y - DOWN[way])
            ahead = _plane_effort(land, across, down, last_m - np.float64(heights[beyond]))
            costs[beyond] = offer
            push(search, beyond, offer + ahead)

    clear_guide(search)
    search.horizon = horizon if horizon < math.inf else 0.0
    first_x, first_y = locate(first, pitch)
    for block in range(search.first_touched, search.last_touched + 1):
        if costs[block] < 0:
            x, y = locate(block, pitch)
            rise_m = np.float64(heights[block]) - np.float64(heights[first])
            plane = _plane_effort(land, stride * (x - first_x), stride * (y - first_y), rise_m)
            search.guide[block] = max(-np.float64(costs[block]) - plane, START_COST)


@helper
def effort_from_start(land: Land, search: Search, x: int, y: int, height_m: float) -> float:
    """A plane's best time to a cell, plus a blend of the excess in the four blocks around it."""
    start, goal, pitch = search.start, search.goal, int(land.grids[CORRIDOR].pitch)
    plane = _plane_effort(land, x - start.x, y - start.y, height_m - start.height_m)
    column, east = divmod(x + 1, CORRIDOR_STRIDE)
    row, south = divmod(y + 1, CORRIDOR_STRIDE)
    total, weights = 0.0, 0
    for corner in range(4):
        excess = np.float64(search.guide[(row + (corner >> 1)) * pitch + column + (corner & 1)])
        weight = east if corner & 1 else CORRIDOR_STRIDE - east
        weight *= south if corner >> 1 else CORRIDOR_STRIDE - south
        total += weight * excess
        weights += weight * int(excess != 0)
    if weights:
        return plane + total / weights
    onward = _plane_effort(land, goal.x - x, goal.y - y, goal.height_m - height_m)
    return max(plane, search.horizon - onward)

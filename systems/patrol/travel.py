"""Travel-time fields: the seconds from every node to the nearest goal, or outward from them.

A field steps between neighbouring nodes, at the grade between their heights. It is an estimate
of what a planned route takes: a little over on the fine grid, and rougher on a coarse one.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, threaded_kernel
from highground.game.records import Array
from highground.systems.patrol.blocks import node_at
from highground.systems.patrol.land import (
    ACROSS,
    DIAGONAL,
    DOWN,
    EAST,
    NO_NODE,
    NORTH,
    SOUTH,
    WEST,
    Land,
    without_rim,
)
from highground.systems.patrol.laws import FLAT_PACE_M_S
from highground.systems.patrol.search import MAX_QUEUE, Search
from highground.systems.patrol.walking import near_grade

NO_ROUTE_S = math.inf
_BARRED = np.array([math.inf, 0.0])
MAX_GOALS = 1 << 20
_READY = MAX_QUEUE >> 1  # The queue holds the frontier, and from here the nodes to settle next.


@threaded_kernel
def travel_field(
    land: Land, search: Search, level: int, goals: int, outward: bool, field: Array[float]
) -> None:
    """Fill the first `land.grids[level].nodes` items of a float32 array with seconds.

    The goals are the first `goals` points of `search.xs` and `search.ys`, MAX_GOALS at most; one
    on impassable ground is left out. A node with no route gets NO_ROUTE_S.
    The route in `search` is not kept.

    This is Dijkstra's search without a heap: no step is quicker than `quickest_s`, so all the
    nodes within that of the frontier's earliest are final, and may be settled in any order.
    """
    grid, queue = land.grids[level], search.queue
    start, pitch, step_m = int(grid.start), int(grid.pitch), grid.stride * land.cell_m
    for node in range(grid.nodes):
        field[node] = NO_ROUTE_S
    size = 0
    for goal in range(goals):
        node = node_at(land, level, search.xs[goal], search.ys[goal])
        if node != NO_NODE and field[node] != 0:
            field[node], queue[size] = 0.0, node
            size += 1
    half_s, per_m = 0.5 * step_m / FLAT_PACE_M_S, (1.0 if outward else -1.0) / step_m
    quickest_s, slowest, final_s = 2 * half_s / land.top_speed, 2 / land.floor, 0.0
    while size:
        earliest_s, waiting, ready = math.inf, 0, _READY
        for index in range(size):
            node = queue[index]
            time_s = np.float64(field[node])
            queue[waiting] = queue[ready] = node
            waits = time_s > final_s
            waiting, ready = waiting + int(waits), ready + 1 - int(waits)
            earliest_s = min(earliest_s, time_s)
        size, final_s = waiting, max(final_s, earliest_s) + quickest_s
        if size + 8 * (ready - _READY) >= _READY:
            raise MemoryError("the field's frontier outgrew its queue")
        for index in range(_READY, ready):
            node = queue[index]
            time_s, here_m = np.float64(field[node]), np.float64(land.heights[start + node])
            exits, drag = int(land.exits[start + node]), land.drags[land.footing[start + node]]
            for way in range(8):
                beyond = node + DOWN[way] * pitch + ACROSS[way]
                length = DIAGONAL if way & 1 else 1.0
                grade = (np.float64(land.heights[start + beyond]) - here_m) * (per_m / length)
                drags = drag + land.drags[land.footing[start + beyond]]
                step_s = min(near_grade(land.paces, grade) * drags, slowest) * (half_s * length)
                known_s, is_open = np.float64(field[beyond]), exits >> way & 1
                field[beyond] = min(known_s, time_s + step_s + _BARRED[is_open])
                queue[size] = beyond
                size += int(known_s == NO_ROUTE_S) & is_open


@helper
def travel_time_at(land: Land, level: int, field: Array[float], x: float, y: float) -> float:
    """A field's seconds at a point, or NO_ROUTE_S. It blends only nodes that are linked."""
    grid, node = land.grids[level], node_at(land, level, x, y)
    time_s = np.float64(field[node])
    if time_s == NO_ROUTE_S:
        return NO_ROUTE_S
    pitch, exits = int(grid.pitch), land.exits[grid.start + node]
    across = (x + 0.5) / grid.stride + 0.5 - node % pitch
    down = (y + 0.5) / grid.stride + 0.5 - node // pitch
    blend_s = time_s
    if exits >> (EAST if across > 0 else WEST) & 1:
        beside_s = np.float64(field[node + 1 if across > 0 else node - 1])
        blend_s += (beside_s - time_s) * min(abs(across), 0.5)
    if exits >> (SOUTH if down > 0 else NORTH) & 1:
        beside_s = np.float64(field[node + pitch if down > 0 else node - pitch])
        blend_s += (beside_s - time_s) * min(abs(down), 0.5)
    return blend_s


def field_for(
    land: Land, search: Search, level: int, goals: Sequence[Sequence[float]], outward: bool
) -> NDArray[np.float32]:
    """For Python: a new `travel_field`, as [row, column]."""
    for index, (x, y) in enumerate(goals):
        search.xs[index], search.ys[index] = x, y
    field: Any = np.empty(land.grids[level].nodes, np.float32)
    travel_field(land, search, level, len(goals), outward, field)
    return without_rim(land, field, level)

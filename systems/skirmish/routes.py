"""Goal fields over the whole board, by safe steps and ignoring occupancy."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel
from highground.game.records import Array
from highground.maps.board import Ground
from highground.systems.fields import NO_ROUTE, flood
from highground.systems.shelf import claim
from highground.systems.skirmish.arena import Arena, Way

# A goal is a cell, or one of these.
CENTRES = -1
FLOWERS = -2


@helper
def fill_field(arena: Arena, field: Array[int], sources: int, gait: int, way: int) -> None:
    """Flood the board from the first cells of `route_search.frontier`."""
    for cell in range(arena.cells):
        field[cell] = NO_ROUTE
    links = arena.graphs[gait * 3 + way].links
    flood(links, field, arena.route_search, sources, NO_ROUTE - 1)


@helper
def _make_field(arena: Arena, key: int, goal: int, gait: int, way: int) -> int:
    row = claim(arena.route_shelf, key)
    frontier = arena.route_search.frontier
    frontier[0], sources = max(goal, 0), int(goal >= 0)
    if goal < 0:
        goals = arena.centres if goal == CENTRES else arena.flowers
        for index in range(goals.count):
            frontier[sources] = goals.cells[index]
            sources += arena.sites[goals.cells[index]].ground < Ground.LOW_WALL
    fill_field(arena, arena.routes[row * arena.cells :], sources, gait, way)
    return row


@helper
def field_start(arena: Arena, goal: int, gait: int, way: int) -> int:
    """Where in `arena.routes` each cell's cost to the goal (Way.IN) or from it (Way.OUT) begins.

    The field stays there until the next call.
    """
    key = (goal - FLOWERS) * 4 + gait * 2 + way
    row = arena.route_shelf.row[key] - 1
    if row < 0:
        row = _make_field(arena, key, goal, gait, way)
    return row * arena.cells


@helper
def route_to_zone(arena: Arena, cell: int, gait: int) -> int:
    return arena.routes[field_start(arena, FLOWERS, gait, Way.IN) + cell]


@kernel
def measure_routes(
    arena: Arena, goals: NDArray[np.int64], gait: int, outward: bool, costs: NDArray[np.float64]
) -> None:
    """A goal field for Python, with inf for no route."""
    search, flat, sources = arena.route_search, costs.flat, 0
    for cell in goals:
        search.frontier[sources] = cell
        sources += arena.sites[cell].ground < Ground.LOW_WALL and not search.taken[cell]
        search.taken[cell] = True
    for cell in goals:
        search.taken[cell] = False
    field = search.cost[0:]
    fill_field(arena, field, sources, gait, Way.OUT.value if outward else Way.IN.value)
    for cell in range(arena.cells):
        flat[cell] = np.inf if field[cell] == NO_ROUTE else field[cell]

"""Goal fields, by safe steps and ignoring occupancy."""

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import helper, kernel
from highground.game.records import Array
from highground.maps.board import Ground
from highground.systems.fields import NO_ROUTE, flood
from highground.systems.prospects import Prospects
from highground.systems.shelf import claim
from highground.systems.skirmish.arena import Arena, Way
from highground.systems.skirmish.components import Unit
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.units import cell_of, gait_of, hex_distance

# A goal is a cell, or one of these.
CENTRES = -1
FLOWERS = -2
# A field's horizon is the cost up to which it is filled in. Past that it holds NO_ROUTE.
WHOLE = NO_ROUTE - 1
_FARTHEST = 200  # A field with a horizon past this costs about as much as a whole one.


@helper
def fill_field(
    arena: Arena, field: Array[int], sources: int, gait: int, way: int, horizon: int
) -> None:
    """Flood the board from the first cells of `route_search.frontier`."""
    for cell in range(arena.cells):
        field[cell] = NO_ROUTE
    links = arena.graphs[gait * 3 + way].links
    flood(links, field, arena.route_search, sources, horizon)


@helper
def _make_field(arena: Arena, row: int, goal: int, gait: int, way: int, horizon: int) -> None:
    frontier = arena.route_search.frontier
    frontier[0], sources = max(goal, 0), int(goal >= 0)
    if goal < 0:
        goals = arena.centres if goal == CENTRES else arena.flowers
        for index in range(goals.count):
            frontier[sources] = goals.cells[index]
            sources += arena.sites[goals.cells[index]].ground < Ground.LOW_WALL
    # A little more than is asked for serves the next unit too.
    arena.horizons[row] = WHOLE if horizon > _FARTHEST else horizon + (horizon >> 2) + 4
    fill_field(arena, arena.routes[row * arena.cells :], sources, gait, way, arena.horizons[row])


@helper
def field_start(arena: Arena, goal: int, gait: int, way: int, horizon: int) -> int:
    """Where in `arena.routes` each cell's cost to the goal (Way.IN) or from it (Way.OUT) begins.

    The field reaches at least to `horizon`, and stays there until the next call.
    """
    key = (goal - FLOWERS) * 4 + gait * 2 + way
    row = arena.route_shelf.row[key] - 1
    if row < 0 or arena.horizons[row] < horizon:
        row = claim(arena.route_shelf, key) if row < 0 else row
        _make_field(arena, row, goal, gait, way, horizon)
    return row * arena.cells


@helper
def _route_within(
    match: Match, arena: Arena, unit: Unit, way: int, asked: Prospects, horizon: int, spread: int
) -> int:
    """Leave out enemies too far off to be within the horizon, and return the longest route."""
    for index in range(asked.count):
        asked.enemy_route[index] = NO_ROUTE
    for row in range(match.units.count):
        enemy = match.units.rows[row]
        if enemy.callsign.side != unit.callsign.side:
            there = cell_of(arena, enemy)
            if horizon == WHOLE or hex_distance(arena, asked.place[0], there) <= horizon + spread:
                field = arena.routes[field_start(arena, there, gait_of(unit), way, horizon) :]
                for index in range(asked.count):
                    route = field[asked.place[index]]
                    asked.enemy_route[index] = min(asked.enemy_route[index], route)
    longest = 0
    for index in range(asked.count if horizon < WHOLE else 0):
        longest = max(longest, asked.enemy_route[index])
    return longest


@helper
def route_to_enemies(match: Match, arena: Arena, unit: Unit, way: int, asked: Prospects) -> None:
    """Fill in `enemy_route` for each place: the cost between it and the unit's nearest enemy.

    On a large board, fields go only as far as the answers need, so a fight costs what its own
    ground does.
    """
    horizon, spread = WHOLE, 0
    if arena.is_large:
        for index in range(asked.count):
            spread = max(spread, hex_distance(arena, asked.place[0], asked.place[index]))
        for row in range(match.units.count):
            enemy = match.units.rows[row]
            if enemy.callsign.side != unit.callsign.side:
                straight = hex_distance(arena, asked.place[0], cell_of(arena, enemy))
                horizon = min(horizon, straight + spread + 4)
    while True:
        longest = _route_within(match, arena, unit, way, asked, horizon, spread)
        if longest <= horizon:
            return
        horizon = WHOLE if horizon > _FARTHEST else min(longest, 2 * horizon)


@helper
def route_to_zone(arena: Arena, cell: int, gait: int) -> int:
    return arena.routes[field_start(arena, FLOWERS, gait, Way.IN, WHOLE) + cell]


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
    fill_field(arena, field, sources, gait, Way.OUT.value if outward else Way.IN.value, WHOLE)
    for cell in range(arena.cells):
        flat[cell] = np.inf if field[cell] == NO_ROUTE else field[cell]

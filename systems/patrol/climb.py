"""The climb planner: Theta* over the cells, by the signed grade, with a price on turning."""

import math

import numpy as np

from highground.game.jit import helper
from highground.systems.patrol.land import ACROSS, DIAGONAL, DOWN, Land
from highground.systems.patrol.search import UNSEEN, Search, begin, next_node, push, trace
from highground.systems.patrol.walking import by_grade, leg_effort, relative_speed, walkable


@helper
def _best_effort(land: Land, across: int, down: int, rise_m: float) -> float:
    """The least that any ground could cost over this distance and rise: a plane's best time."""
    distance = math.sqrt(across * across + down * down) + 1e-9
    grade = rise_m / (distance * land.cell_m)
    return distance * by_grade(land.best_paces, grade)


@helper
def _turn_cost(search: Search, in_x: int, in_y: int, out_x: int, out_y: int) -> float:
    lengths = math.sqrt((in_x * in_x + in_y * in_y) * (out_x * out_x + out_y * out_y))
    return search.tune[0] * (1 - (in_x * out_x + in_y * out_y) / lengths) if lengths else 0.0


@helper
def _take_shortcut(land: Land, search: Search, cell: int) -> None:
    """Come straight from the parent's parent, if the time summed along that leg is less."""
    pitch, parents = int(land.pitch), search.parents
    corner = int(parents[parents[cell]])
    if corner == parents[cell]:
        return
    y, x = divmod(cell, pitch)
    corner_y, corner_x = divmod(corner, pitch)
    if max(abs(x - corner_x), abs(y - corner_y)) > search.tune[2]:
        return
    before_y, before_x = divmod(int(parents[corner]), pitch)
    x0, y0, x1, y1 = corner_x - 1.0, corner_y - 1.0, x - 1.0, y - 1.0
    cost = leg_effort(land, x0, y0, x1, y1, search.tune[3]) - np.float64(search.costs[corner])
    cost += _turn_cost(search, corner_x - before_x, corner_y - before_y, x - corner_x, y - corner_y)
    if cost < np.float64(search.costs[cell]) + search.tune[4] and walkable(land, x0, y0, x1, y1):
        search.costs[cell], parents[cell] = cost, corner


@helper
def search_climb(land: Land, search: Search, start: int, goal: int) -> bool:
    pitch, costs, heights = int(land.pitch), search.costs, land.heights
    goal_y, goal_x = divmod(goal, pitch)
    goal_m = np.float64(heights[goal])
    begin(search, start)
    while True:
        cell = next_node(search, pitch)
        if cell == 0:
            return False
        search.tune[15] += 1
        _take_shortcut(land, search, cell)
        if cell == goal:
            trace(search, goal, pitch)
            return True
        cost, here_m = np.float64(costs[cell]), np.float64(heights[cell])
        costs[cell] = -cost
        y, x = divmod(cell, pitch)
        parent_y, parent_x = divmod(int(search.parents[cell]), pitch)
        for way in range(8):
            beyond = cell + DOWN[way] * pitch + ACROSS[way]
            known = costs[beyond]
            if known < 0 or not land.exits[cell] >> way & 1:
                continue
            length, there_m = DIAGONAL if way & 1 else 1.0, np.float64(heights[beyond])
            grade = (there_m - here_m) / (length * land.cell_m)
            paces = 1 / relative_speed(land, grade, cell) + 1 / relative_speed(land, grade, beyond)
            turn = _turn_cost(search, x - parent_x, y - parent_y, ACROSS[way], DOWN[way])
            offer = np.float32(cost + 0.5 * length * paces + turn)
            if known == UNSEEN or offer < known:
                costs[beyond], search.parents[beyond] = offer, cell
                across, down = goal_x - x - ACROSS[way], goal_y - y - DOWN[way]
                ahead = _best_effort(land, across, down, goal_m - there_m)
                push(search, beyond, np.float64(offer) + search.tune[1] * ahead)

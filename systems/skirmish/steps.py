"""Which steps between neighbouring hexes exist and what they cost: the board as directed graphs."""

import numpy as np
from numpy.typing import NDArray

from highground.maps.board import Board
from highground.maps.hexes import OFF_BOARD
from highground.systems.skirmish.arena import Gait, Links, Way
from highground.systems.skirmish.rules import Rules


def step_graph(board: Board, rules: Rules, gait: Gait, way: Way) -> NDArray[np.void]:
    """One `Links` for each cell, in the order of the six directions."""
    here = np.arange(board.width * board.height)[:, None]
    there = np.where(board.neighbour_cells == OFF_BOARD, here, board.neighbour_cells)
    start, end = (there, here) if way == Way.IN else (here, there)
    levels, passable = board.levels.ravel(), board.passable.ravel()
    rise = levels[end] - levels[start]

    entry = np.array([rules.cost.open, rules.cost.rough, rules.cost.forest, rules.cost.water, 1, 1])
    cost = np.broadcast_to(entry[board.terrain.ravel()[end]], rise.shape)
    if gait == Gait.ORDINARY:
        cost = cost + rules.climb_cost * np.maximum(rise, 0)

    is_open = passable[start] & passable[end]
    is_open &= rise <= (rules.jump_levels if gait == Gait.JUMP else rules.climb_levels)
    if way != Way.FALLING:
        is_open &= -rise <= rules.safe_drop

    links = np.zeros(len(here), Links.dtype)
    links["to"] = np.where(is_open, there, here)
    links["cost"] = np.where(is_open, cost, 1)
    return links

"""Generated boards that are ready to play: symmetric, with zones and spawns, and clean of lint."""

import itertools
from collections.abc import Callable

import msgspec
import numpy as np

from highground.game import InputError
from highground.maps import Board, Ground, Hex
from highground.maps.board_generator import generate_ground, twins
from highground.maps.hexes import OFF_BOARD, Layout
from highground.maps.valley_noise import Dice
from highground.systems.skirmish.components import MAX_PER_SIDE
from highground.systems.skirmish.placing import REACH
from highground.tools.lint.board import lint_board
from highground.tools.lint.cure import applied

_ATTEMPTS = 100
_MOST_ZONES = 4


def generate_board(
    seed: int | str, width: int = 32, height: int = 20, layout: Layout = "odd-r", units: int = 3
) -> Board:
    """The same arguments give the same board everywhere. `units` is the spawns of each side."""
    most = min(MAX_PER_SIDE, width * height // 10)
    for attempt in range(_ATTEMPTS):
        label = f"{str(seed).strip()}/{attempt}"
        ground = generate_ground(label, width, height, layout)
        if not 1 <= units <= most:
            raise InputError(
                f"a {width}x{height} board takes 1 to {most} units a side, not {units}"
            )
        if board := _cleaned(_set_out(ground, Dice(label), units)):
            return board.replace(name=f"Generated {seed}")
    raise InputError(f"the seed {seed} gives no clean board of this size; try another")


def _twin_of(board: Board) -> Callable[[Hex], Hex]:
    others = twins(board.layout, board.width, board.height)
    return lambda place: board.hex(others[board.cell(place)])


def _set_out(board: Board, dice: Dice, units: int) -> Board:
    """Spawns face each other across the middle, and pairs of zones lie between them."""
    twin = _twin_of(board)
    column, row = middle = board.width // 2, board.height // 2
    ends = (max(column - REACH - 1, 1), row - 1), (column, max(row - REACH - 1, 1))
    anchor = max(ends, key=lambda place: board.distance(place, twin(place)))
    to_anchor, to_middle = board.distances(anchor), board.distances(middle)
    lead = board.distances(twin(anchor)) - to_anchor
    ours = np.flatnonzero((to_middle <= 2 * REACH) & (lead > 0))
    spawns = list(map(board.hex, ours[np.argsort(to_anchor[ours], kind="stable")[:units]]))

    fits = (abs(lead) <= 8) & (to_middle <= 7) & (board.neighbour_cells != OFF_BOARD).all(axis=1)
    fits[board.zone_cells(*spawns, *map(twin, spawns))] = False
    sites = np.flatnonzero(fits)
    zones: list[Hex] = []
    for cell in sites[np.argsort(dice.scatter("zones", len(sites)), kind="stable")]:
        more = [*zones, board.hex(cell), twin(board.hex(cell))]
        if len(more) > _MOST_ZONES:
            break
        if all(board.distance(*two) >= 4 for two in itertools.combinations(more, 2)):
            zones = more
    zones = zones or list(dict.fromkeys([middle, twin(middle)]))
    places = {"a": spawns, "b": list(map(twin, spawns))}
    terrain = board.terrain.copy()
    terrain.flat[list(map(board.cell, (*zones, *places["a"], *places["b"])))] = Ground.OPEN
    return board.replace(terrain=terrain, zones=zones, spawns=places)


def _cleaned(board: Board) -> Board | None:
    """Ramps where they help, and walls over the traps that are left; None if that will not do."""
    twin, changes, report = _twin_of(board), [], lint_board(board)
    for trap in report.traps:
        if trap.cure and trap.cells[0] <= min(map(twin, trap.cells), key=board.cell):
            for change in trap.cure.changes:
                changes += [change, msgspec.structs.replace(change, at=twin(change.at))]
    if changes:
        board = applied(board, changes)
        report = lint_board(board, cures=0)
    if left := {place for trap in report.traps for place in trap.cells}:
        if left.intersection(board.spawns["a"]):
            return None
        terrain = board.terrain.copy()
        terrain.flat[list(map(board.cell, left))] = Ground.WALL
        board = board.replace(terrain=terrain)
        report = lint_board(board, cures=0)
    return None if report.findings else board

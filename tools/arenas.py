"""Generated boards that are ready to play: symmetric, with zones and spawns, and clean of lint."""

import itertools

import msgspec
import numpy as np

from highground.game import InputError
from highground.maps import Board, Ground, Hex
from highground.maps.board_generator import generate_ground, twins
from highground.maps.hexes import Layout
from highground.maps.valley_noise import Dice
from highground.systems.skirmish.components import MAX_PER_SIDE
from highground.systems.skirmish.placing import REACH
from highground.tools.lint.board import lint_board
from highground.tools.lint.cure import applied

_ATTEMPTS = 100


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
        board = _without_traps(_set_out(ground, Dice(label), units))
        if board and not lint_board(board, cures=0).findings:
            return board.replace(name=f"Generated {seed}")
    raise InputError(f"the seed {seed} gives no clean board of this size; try another")


def _twin(board: Board) -> dict[Hex, Hex]:
    others = twins(board.layout, board.width, board.height).tolist()
    return {board.hex(cell): board.hex(other) for cell, other in enumerate(others)}


def _set_out(board: Board, dice: Dice, units: int) -> Board:
    """Spawns face each other across the middle, and pairs of zones lie between them."""
    twin = _twin(board)
    column, row = middle = board.width // 2, board.height // 2
    ends = (max(column - REACH - 1, 1), row - 1), (column, max(row - REACH - 1, 1))
    anchor = max(ends, key=lambda place: board.distance(place, twin[place]))

    def lead(place: Hex) -> int:
        return board.distance(place, twin[anchor]) - board.distance(place, anchor)

    near = [place for place in twin if board.distance(place, middle) <= 2 * REACH]
    ours = [place for place in near if lead(place) > 0]
    spawns = sorted(ours, key=lambda place: board.distance(place, anchor))[:units]
    sites = [
        place
        for place in near
        if abs(lead(place)) <= 8
        and board.distance(place, middle) <= 7
        and len(board.neighbours(place)) == 6
        and all(board.distance(place, end) > 1 for end in (*spawns, *map(twin.__getitem__, spawns)))
    ]
    zones: list[Hex] = []
    for index in np.argsort(dice.scatter("zones", len(sites)), kind="stable").tolist():
        more = [*zones, sites[index], twin[sites[index]]]
        if len(more) <= 4 and all(
            board.distance(*two) >= 4 for two in itertools.combinations(more, 2)
        ):
            zones = more
    zones = zones or list(dict.fromkeys([middle, twin[middle]]))
    places = {"a": spawns, "b": [twin[place] for place in spawns]}
    terrain = board.terrain.copy()
    terrain.flat[list(map(board.cell, (*zones, *places["a"], *places["b"])))] = Ground.OPEN
    return board.replace(terrain=terrain, zones=zones, spawns=places)


def _without_traps(board: Board) -> Board | None:
    """Ramps where they help, and walls over what is left; None if that would bury a spawn."""
    twin, changes = _twin(board), []
    for trap in lint_board(board).traps:
        if trap.cure and trap.cells[0] <= min(map(twin.__getitem__, trap.cells), key=board.cell):
            for change in trap.cure.changes:
                changes += [change, msgspec.structs.replace(change, at=twin[change.at])]
    board = applied(board, changes)
    left = {place for trap in lint_board(board, cures=0).traps for place in trap.cells}
    if left.intersection(board.spawns["a"]):
        return None
    terrain = board.terrain.copy()
    terrain.flat[list(map(board.cell, left))] = Ground.WALL
    return board.replace(terrain=terrain)

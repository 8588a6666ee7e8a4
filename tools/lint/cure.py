"""The smallest change to a board that we can find to open a way out of a trap.

A search over hexes and levels proposes staircases and doors, the cheapest first. Each is then tried
under the real rules, and kept only if it frees some of the trap and traps nothing else.
"""

import heapq
import itertools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from highground.maps import Board, Ground, Hex
from highground.maps.board import MAX_LEVEL, MAX_SIDE, TERRAIN_NAMES
from highground.maps.hexes import OFF_BOARD
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.network import Network
from highground.tools.lint.reach import Reach

_MARGIN = 6
_PER_HEX = 10  # Against 1 for each level moved: fewer hexes come first.
_MOST_STAIRCASES, _MOST_TRIES, _MOST_STATES = 12, 16, 30_000

Mask = NDArray[np.bool_]
Edits = dict[int, int]  # A level for each cell. An impassable one also becomes open.
_Path = tuple[tuple[int, int], ...]  # The same, as a search carries them.


class Change(Struct):
    at: Hex
    level: int
    terrain: str
    old_level: int
    old_terrain: str


class Cure(Struct):
    changes: list[Change]
    frees: int  # Hexes of the trap that then reach a zone.


def applied(board: Board, changes: Iterable[Change]) -> Board:
    return _edited(board, {board.cell(change.at): change.level for change in changes})


def _edited(board: Board, edits: Edits) -> Board:
    levels, terrain, cells = board.levels.copy(), board.terrain.copy(), list(edits)
    levels.flat[cells] = list(edits.values())
    terrain.flat[cells] = np.where(board.passable.flat[cells], terrain.flat[cells], Ground.OPEN)
    return board.replace(levels=levels, terrain=terrain)


def _near(board: Board, cells: Mask) -> Mask:
    """These cells and any within _MARGIN of them. No staircase begins deeper in a trap."""
    for _ in range(_MARGIN):
        cells = cells | (cells[board.neighbour_cells] & (board.neighbour_cells != OFF_BOARD)).any(1)
    return cells


def find_cure(reaches: Mapping[Gait, Reach], gait: Gait, trap: NDArray[np.int64]) -> Cure | None:
    site = _Site(reaches, gait, trap, _MARGIN)
    if not (site.safe[gait] | site.in_zone).any():
        site = _Site(reaches, gait, trap, MAX_SIDE)
    edits: Edits = {}
    safe = site.safe[gait]
    for _ in range(_MOST_STAIRCASES):
        if not (stuck := site.trap & ~safe).any():
            break
        for more in itertools.islice(site.staircases(edits, stuck, safe), _MOST_TRIES):
            after = site.safe_after(edits | more)
            if after is not None and (site.trap & ~after).sum() < stuck.sum():
                edits, safe = edits | more, after
                break
        else:
            break
    return Cure(site.changes(edits), int((site.trap & safe).sum())) if edits else None


class _Site:
    """The part of a board round a trap, as a board of its own, so that a trial costs little."""

    def __init__(
        self, reaches: Mapping[Gait, Reach], gait: Gait, trap: NDArray[np.int64], margin: int
    ) -> None:
        self.reaches, self.gait = reaches, gait
        self.whole = whole = reaches[gait].board
        # An even corner keeps the layout.
        window = tuple(
            slice(max(line.min() - margin, 0) & ~1, line.max() + margin + 1)
            for line in np.divmod(trap, whole.width)
        )
        self.board = Board(whole.levels[window], whole.terrain[window], layout=whole.layout)
        self.cells = np.arange(whole.levels.size).reshape(whole.levels.shape)[window].ravel()
        self.trap = np.isin(self.cells, trap)
        self.in_zone = reaches[gait].in_zone[self.cells]
        self.safe = {key: np.isfinite(item.to_zones[self.cells]) for key, item in reaches.items()}
        # A hex on the window's rim has steps that a trial would not see.
        inner, outer = self.board.neighbour_cells, whole.neighbour_cells[self.cells]
        self.is_inner = ((inner == OFF_BOARD) == (outer == OFF_BOARD)).all(axis=1)

    def changes(self, edits: Edits) -> list[Change]:
        before, after = self.board, _edited(self.board, edits)
        return [
            Change(
                self.whole.hex(self.cells[cell]),
                level,
                TERRAIN_NAMES[after.terrain.flat[cell]],
                int(before.levels.flat[cell]),
                TERRAIN_NAMES[before.terrain.flat[cell]],
            )
            for cell, level in edits.items()
        ]

    def safe_after(self, edits: Edits) -> Mask | None:
        """Which cells would reach a zone; or None if any legs would be worse off."""
        board, changed = _edited(self.board, edits), list(edits)
        touched = np.append(board.neighbour_cells[changed], changed)
        touched = touched[touched != OFF_BOARD]
        found = {}
        for gait, reach in self.reaches.items():
            network, was_safe = Network(board, reach.rules, gait), self.safe[gait]
            # A best route from nearer than every change passes through none, and still stands.
            costs = reach.to_zones[self.cells]
            sure = np.flatnonzero((costs < costs[changed].min()) | self.in_zone)
            if np.isinf(network.costs_to(sure)[touched[was_safe[touched]]]).any():
                return None
            found[gait] = np.isfinite(network.costs_to(np.flatnonzero(was_safe | self.in_zone)))
            was_reached = np.isfinite(reach.from_any[self.cells])
            reached = np.isfinite(network.costs_from(np.flatnonzero(was_reached)))
            if (reached & ~was_reached & ~found[gait]).any():
                return None
        return found[self.gait]

    def staircases(self, edits: Edits, stuck: Mask, safe: Mask) -> Iterator[Edits]:
        """Further edits that would lead from the trap's innermost hexes to safe ground."""
        board, reach = _edited(self.board, edits), self.reaches[self.gait]
        network = Network(board, reach.rules, self.gait)
        leaving = network.regions[network.starts] != network.regions[network.ends]
        innermost = stuck & ~np.isin(network.regions, network.regions[network.starts[leaving]])
        innermost = innermost if innermost.any() else stuck
        levels, passable = board.levels.ravel().tolist(), board.passable.ravel().tolist()
        low, high = reach.rises

        def price(cell: int, level: int) -> int:
            moved = abs(level - levels[cell]) + (not passable[cell])
            return moved and _PER_HEX + moved

        # Of two ways out that cost the same, the one that comes out nearer to a zone is first.
        onward = np.where(safe, reach.to_zones[self.cells], np.inf).tolist()
        heap: list[tuple[int, float, int, int, _Path]] = []

        def push(cost: int, cell: int, level: int, path: _Path) -> None:
            if extra := price(cell, level):
                if not self.is_inner[cell] or abs(level) > MAX_LEVEL:
                    return
                path = (*path, (cell, level))
            is_out = self.in_zone[cell] or (safe[cell] and not extra)
            heapq.heappush(heap, (cost + extra, onward[cell] if is_out else -1, cell, level, path))

        starts = np.flatnonzero(innermost & _near(board, ~innermost)).tolist()
        for cell in starts:
            push(0, cell, levels[cell], ())
        for cell in starts[:_MOST_TRIES]:  # A single hex can be its own step down.
            for other in board.neighbours(board.hex(cell)):
                beside = levels[board.cell(other)]
                push(0, cell, min(max(levels[cell], beside - high), beside - low), ())
        seen: set[object] = set()
        while heap and len(seen) < _MOST_STATES:
            cost, beyond, cell, level, path = heapq.heappop(heap)
            if (state := (cell, level) if beyond < 0 else path) in seen:
                continue
            seen.add(state)
            if beyond >= 0:
                yield dict(path)
                continue
            for other in set(board.neighbour_cells[cell].tolist()) - {OFF_BOARD, *dict(path)}:
                nearest = min(max(levels[other], level + low), level + high)
                for choice in {nearest, level + low, level, level + high}:
                    if not (innermost[other] and choice == levels[other]):
                        push(cost, other, choice, path)

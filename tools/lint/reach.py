"""Where one kind of legs can get to on a board, and from where it can still get to a zone."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from highground.maps import Board
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.network import Network
from highground.systems.skirmish.rules import Rules


class Reach:
    """Arrays are by cell."""

    def __init__(self, board: Board, rules: Rules, gait: Gait) -> None:
        self.board, self.rules, self.gait = board, rules, gait
        self.network = Network(board, rules, gait)
        self.from_spawns = {
            side: self.network.costs_from(list(map(board.cell, places)))
            for side, places in board.spawns.items()
        }
        self.from_any = np.minimum(*self.from_spawns.values())
        self.in_zone = np.zeros(len(self.from_any), bool)
        self.in_zone[board.zone_cells(*board.zones)] = True
        self.to_zones = self.network.costs_to(np.flatnonzero(self.in_zone))
        # With no zones, the rules strand nobody.
        self.trapped = np.isfinite(self.from_any) & np.isinf(self.to_zones) & bool(board.zones)

    @cached_property
    def steps_into_traps(self) -> NDArray[np.int64]:
        """The network's numbers for them, the soonest reached first."""
        starts, ends = self.network.starts, self.network.ends
        is_outside = np.isfinite(self.from_any) & ~self.trapped
        steps = np.flatnonzero(is_outside[starts] & self.trapped[ends])
        return steps[np.argsort(self.from_any[starts[steps]], kind="stable")]

    @cached_property
    def rises(self) -> tuple[int, int]:
        """The least and greatest change of level in a safe step, found by trying them all."""
        rises = np.arange(-99, 100)
        levels = np.column_stack([0 * rises, rises])
        network = Network(Board(levels, 0 * levels), self.rules, self.gait)
        is_along_row = (network.starts % 2 == 0) & (network.ends == network.starts + 1)
        found = rises[network.starts[is_along_row] // 2]
        return int(found.min()), int(found.max())

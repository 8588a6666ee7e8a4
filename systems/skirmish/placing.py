"""Zones and spawns for a map that lacks them, on connected ground and fair to both sides."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError
from highground.game.state import SIDES
from highground.maps.board import Board
from highground.maps.hexes import OFF_BOARD, axial_length, to_axial
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.network import Costs, Network
from highground.systems.skirmish.rules import Rules

# Hexes from the middle to each side's spawns, at most: close enough to meet in a few rounds.
REACH = 13
_ZONES = 3
_ZONE_SPACING = 4
_FAR = 10**6  # In place of inf, which cannot be subtracted from itself.
# Axial steps of about REACH hexes, along the grid's three axes and between them.
_AXES = ((REACH, 0), (0, REACH), (-REACH, REACH), (7, 7), (-7, 14), (-14, 7))

Spawns = dict[str, list[int]]


class _Plan(NamedTuple):
    fault: float
    zones: list[int]
    spawns: Spawns


def furnish(board: Board, rules: Rules, units: Mapping[str, int], with_zones: bool = True) -> Board:
    """The board with what it lacks added: zones, and a spawn for each unit. A warning says what."""
    lacking = [side for side in SIDES if len(board.spawns[side]) < units[side]]
    wants_zones = with_zones and not board.zones
    if board.is_complete or not (lacking or wants_zones):
        return board
    plan = min(_Planner(board, rules, units).plans(wants_zones), key=lambda plan: plan.fault)
    spawns = {side: list(map(board.hex, cells)) for side, cells in plan.spawns.items()}
    furnished = board.replace(zones=list(map(board.hex, plan.zones)), spawns=spawns)
    added = {"zones": furnished.zones} if wants_zones else {}
    for side in lacking:
        added[f"spawns of side {side}"] = furnished.spawns[side][len(board.spawns[side]) :]
    told = (f"{what} at {' '.join(f'({c},{r})' for c, r in at)}" for what, at in added.items())
    warnings.warn(f"{board.name}: placed what the map lacks: {'; '.join(told)}", stacklevel=2)
    return furnished


class _Planner:
    def __init__(self, board: Board, rules: Rules, units: Mapping[str, int]) -> None:
        self.board, self.units = board, units
        self.networks = [Network(board, rules, gait) for gait in Gait]
        self.walking = self.networks[Gait.ORDINARY]
        self.given = {side: list(map(board.cell, board.spawns[side])) for side in SIDES}
        cells = np.arange(board.width * board.height)
        self.q, self.r = to_axial(board.layout, cells % board.width, cells // board.width)
        around = np.where(board.neighbour_cells == OFF_BOARD, cells[:, None], board.neighbour_cells)
        self.flowers = np.column_stack([cells, around])
        self.is_home = self._home()
        self.home = np.flatnonzero(self.is_home)
        self.petals = (self.is_home[around] & (around != cells[:, None])).sum(axis=1)

    def _home(self) -> NDArray[np.bool_]:
        """The connected ground with the most of the map's own places, and then the most hexes."""
        regions, passable = self.walking.regions, self.board.passable.ravel()
        places = np.zeros(len(regions))
        places[self.board.zone_cells(*self.board.zones)] = 1
        places[[cell for cells in self.given.values() for cell in cells]] = 7
        worth = np.bincount(regions, passable * (1 + _FAR * places))[regions]
        is_home: NDArray[np.bool_] = (regions == regions[worth.argmax()]) & passable
        return is_home

    def _distances(self, q: int, r: int, cells: Any) -> NDArray[np.int64]:
        length: Any = axial_length
        distances: NDArray[np.int64] = length(self.q[cells] - q, self.r[cells] - r)
        return distances

    def plans(self, wants_zones: bool) -> Iterator[_Plan]:
        zones = list(map(self.board.cell, self.board.zones))
        for anchors in dict.fromkeys(self._anchors(zones)):
            spawns = self._spawns(anchors)
            # By kind of legs, side and centre: the cost to the zone that would lie there.
            costs = np.array([self._zone_costs(network, spawns) for network in self.networks])
            if wants_zones:
                zones = self._zones(costs)
            gaps = np.abs((costs[:, 0, zones] - costs[:, 1, zones]).sum(axis=1)).sum()
            first, second = (spawns[side][:1] or [0] for side in SIDES)
            apart = self._distances(self.q[first[0]], self.r[first[0]], second)[0]
            march = costs[Gait.ORDINARY][:, zones].max(initial=0)
            fault = 6 * gaps - 8 * len(zones) - apart + max(march - 2 * REACH, 0)
            yield _Plan(fault, zones, spawns)

    def _anchors(self, zones: list[int]) -> Iterator[tuple[int, int]]:
        """Pairs of cells for the two sides to gather round."""
        if not len(self.home):
            raise self._no_room()
        among = zones or self.home
        q, r = int(self.q[among].sum()) // len(among), int(self.r[among].sum()) // len(among)
        to_zones: Costs = np.zeros(len(self.q))
        for centre in self.board.zones:
            to_zones += np.minimum(self.walking.costs_to(self.board.zone_cells(centre)), _FAR)
        to_zones /= max(len(zones), 1)

        def near(q: int, r: int, rival: int | None = None) -> int:
            fault: Any = self._distances(q, r, self.home)
            if rival is not None:
                fault = fault + 3 * np.abs(to_zones[self.home] - to_zones[rival])
            return int(self.home[fault.argmin()])

        a, b = (cells[0] if cells else None for cells in self.given.values())
        if a is not None and b is not None:
            yield a, b
        elif (known := b if a is None else a) is not None:
            for dq, dr in (*_AXES, *((-dq, -dr) for dq, dr in _AXES)):
                other = near(self.q[known] + 2 * dq, self.r[known] + 2 * dr, known)
                yield (other, known) if a is None else (known, other)
        else:
            for dq, dr in _AXES:
                first = near(q - dq, r - dr)
                yield first, near(q + dq, r + dr, first)

    def _spawns(self, anchors: tuple[int, int]) -> Spawns:
        """The sides take turns at the free hex nearest to their anchors."""
        spawns = {side: cells.copy() for side, cells in self.given.items()}
        taken = {cell for cells in spawns.values() for cell in cells}
        queues = {}
        for side, anchor in zip(SIDES, anchors, strict=True):
            regions = self.walking.regions
            cells = np.flatnonzero(regions == regions[anchor])
            order = np.argsort(self.walking.costs_from([anchor])[cells], kind="stable")
            queues[side] = (cell for cell in cells[order].tolist() if cell not in taken)
        for number in range(max(self.units.values())):
            for side in SIDES:
                if len(spawns[side]) == number < self.units[side]:
                    if (cell := next(queues[side], None)) is None:
                        raise self._no_room()
                    spawns[side].append(cell)
                    taken.add(cell)
        return spawns

    def _no_room(self) -> InputError:
        return InputError(
            f"{self.board.name} has no room for {sum(self.units.values())} units: its connected "
            f"ground is {len(self.home)} hexes. Use smaller rosters, or open more of the map"
        )

    def _zone_costs(self, network: Network, spawns: Spawns) -> list[Costs]:
        fields = (np.minimum(network.costs_from(spawns[side]), _FAR) for side in SIDES)
        return [field[self.flowers].min(axis=1) for field in fields]

    def _zones(self, costs: Costs) -> list[int]:
        """Whole flowers that both sides reach as soon, near the straight way between them."""
        gaps = np.abs(costs[:, 0] - costs[:, 1]).sum(axis=0)[self.home]
        march = costs[Gait.ORDINARY].max(axis=0)[self.home]
        holds_spawn = (costs[Gait.ORDINARY].min(axis=0) == 0)[self.home]
        fault = 8 * gaps + march + 3 * (6 - self.petals[self.home]) + 20 * holds_spawn
        zones: list[int] = []
        worst = fault.min() + 16
        while len(zones) < _ZONES and fault.min() <= worst:
            zones.append(centre := int(self.home[fault.argmin()]))
            fault[self._distances(self.q[centre], self.r[centre], self.home) < _ZONE_SPACING] = (
                np.inf
            )
        return sorted(zones)

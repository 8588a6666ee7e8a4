"""Linting a hex board, by the skirmish's own steps."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from highground.game.state import SIDES
from highground.maps import Board, Hex
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.rules import Rules
from highground.systems.skirmish.scenario import rules_from
from highground.tools.lint.cure import Cure, find_cure
from highground.tools.lint.reach import Reach

MOST_CURES = 200


class Trap(Struct):
    """Hexes that can be reached safely from a spawn, and that reach no zone safely."""

    legs: str
    cells: list[Hex]
    ways_in: list[tuple[Hex, Hex]]  # Safe steps from outside, the soonest reached first.
    cost_in: dict[str, int | None]  # For each side, from its nearest spawn.
    cure: Cure | None


class UnreachableZone(Struct):
    legs: str
    side: str
    zone: int  # Counted from 1.
    centre: Hex


class CutOffSpawn(Struct):
    """It reaches no zone or, on a board with none, no enemy spawn."""

    legs: str
    side: str
    at: Hex


class Fairness(Struct):
    """`gap` is a's mean cost less b's, over the zones that both reach: above 0 favours b."""

    legs: str
    costs: dict[str, list[int | None]]  # For each side, from its nearest spawn to each zone.
    gap: float
    too_wide: bool


class BoardReport(Struct):
    traps: list[Trap]
    blocked_centres: list[Hex]
    unreachable_zones: list[UnreachableZone]
    cut_off_spawns: list[CutOffSpawn]
    fairness: list[Fairness]

    @property
    def findings(self) -> int:
        lists = (self.traps, self.blocked_centres, self.unreachable_zones, self.cut_off_spawns)
        return sum(len(found) for found in lists) + sum(item.too_wide for item in self.fairness)


def lint_board(
    board: Board,
    rules: Rules | None = None,
    *,
    gaits: Iterable[Gait] = Gait,
    max_gap: float | None = None,
    cures: int = MOST_CURES,
) -> BoardReport:
    """`cures` is how many traps to look for a cure for, from the largest down."""
    rules = rules_from({}) if rules is None else rules
    reaches = {gait: Reach(board, rules, gait) for gait in Gait}
    blocked = [centre for centre in board.zones if not board.passable.flat[board.cell(centre)]]
    report = BoardReport([], blocked, [], [], [])
    for gait in gaits:
        reach, legs = reaches[gait], gait.name.lower()
        for cells in reach.network.groups(reach.trapped):
            cure = find_cure(reaches, gait, cells) if len(report.traps) < cures else None
            report.traps.append(_trap(reach, legs, cells, cure))
        costs = {
            side: [_whole(field[board.zone_cells(centre)].min()) for centre in board.zones]
            for side, field in reach.from_spawns.items()
        }
        report.unreachable_zones += [
            UnreachableZone(legs, side, number, centre)
            for side in SIDES
            for number, centre in enumerate(board.zones, 1)
            if costs[side][number - 1] is None
        ]
        report.cut_off_spawns += _cut_off(reach, legs)
        gaps = [
            a - b for a, b in zip(*costs.values(), strict=True) if a is not None and b is not None
        ]
        gap = sum(gaps) / max(len(gaps), 1)
        too_wide = max_gap is not None and abs(gap) > max_gap
        report.fairness.append(Fairness(legs, costs, round(gap, 2), too_wide))
    return report


def _whole(cost: float) -> int | None:
    return None if np.isinf(cost) else int(cost)


def _trap(reach: Reach, legs: str, cells: NDArray[np.int64], cure: Cure | None) -> Trap:
    board, network = reach.board, reach.network
    steps = reach.steps_into_traps
    steps = steps[np.isin(network.ends[steps], cells)]
    return Trap(
        legs,
        list(map(board.hex, cells.tolist())),
        [(board.hex(network.starts[step]), board.hex(network.ends[step])) for step in steps],
        {side: _whole(field[cells].min()) for side, field in reach.from_spawns.items()},
        cure,
    )


def _cut_off(reach: Reach, legs: str) -> list[CutOffSpawn]:
    board, found = reach.board, []
    for side, enemy in zip(SIDES, reversed(SIDES), strict=True):
        field = reach.to_zones
        if not board.zones:
            field = reach.network.costs_to(list(map(board.cell, board.spawns[enemy])))
        lost = (place for place in board.spawns[side] if np.isinf(field[board.cell(place)]))
        found += [CutOffSpawn(legs, side, place) for place in lost]
    return found

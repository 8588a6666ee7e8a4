"""Linting a patrol's terrain, by the regions of its walking model.

A leg that can be walked one way can be walked back, so terrain has no traps: ground is either
joined to a spawn or cut off from it.
"""

from collections import Counter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from highground.game.state import SIDES
from highground.systems.patrol import Navigator
from highground.systems.patrol.game import Patrol
from highground.systems.patrol.land import index_of
from highground.systems.patrol.placement import Finder, Spot
from highground.tools.lint.words import at, counted

MAX_POCKET = 2.0
MOST_POCKETS = 50
_ROWS_AT_ONCE = 256
_MOST_TOLD = 5


class CutOff(Struct):
    """An objective or landmark that a side cannot reach, or a spawn that reaches no objective."""

    name: str
    at: Spot
    sides: list[str]


class Pocket(Struct):
    """Passable ground that no spawn has a route to."""

    at: tuple[int, int]  # Its first cell.
    cells: int
    area_m2: float
    percent: float  # Of all passable ground.
    too_large: bool


class TerrainReport(Struct):
    cut_off_objectives: list[CutOff]
    cut_off_spawns: list[CutOff]
    blocked_centres: list[Spot]
    pockets: list[Pocket]  # The largest, and every one that is too large.
    pocket_count: int
    pocket_percent: float
    traps: list[object] = []

    @property
    def findings(self) -> int:
        lists = (self.cut_off_objectives, self.cut_off_spawns, self.blocked_centres)
        return sum(len(found) for found in lists) + sum(pocket.too_large for pocket in self.pockets)


def navigator_of(game: Patrol) -> Navigator:
    return Navigator.over(game.terrain, game.context.land, game.context.search)


def region_at(regions: NDArray[np.int32], spot: Spot) -> int:
    return int(regions[index_of(spot)])


def lint_terrain(game: Patrol, max_pocket: float = MAX_POCKET) -> TerrainReport:
    """A pocket is a finding if it has more than `max_pocket` percent of the passable ground."""
    finder, cell_m = Finder(game.terrain, game.context), game.terrain.cell_m
    regions = finder.regions
    homes = [{region_at(regions, spawn) for spawn in spawns} for spawns in game.spawns]
    starts = [spawn for spawns in game.spawns for spawn in spawns]
    zones = {
        name: {
            region_at(regions, part[0]) for part in finder.inside(centre, radius_m / cell_m, starts)
        }
        for name, (centre, radius_m) in game.objectives.items()
    }
    places = {name: centre for name, (centre, _) in game.objectives.items()}
    marks = {name: spot for name, spot in game.terrain.landmarks.items() if name not in places}
    goals = zones | {name: {region_at(regions, spot)} for name, spot in marks.items()}
    cut_off = [
        CutOff(name, (places | marks)[name], sides)
        for name, within in goals.items()
        if (sides := [side for side, home in zip(SIDES, homes, strict=True) if not home & within])
    ]
    useful = set().union(*zones.values())
    lost = [
        CutOff(f"spawn {number}", spawn, [SIDES[side]])
        for side, spawns in enumerate(game.spawns)
        for number, spawn in enumerate(spawns, 1)
        if region_at(regions, spawn) not in (useful if zones else homes[1 - side])
    ]
    blocked = [centre for centre in places.values() if not region_at(regions, centre)]

    sizes, firsts = _census(regions)
    total = sum(sizes.values())
    apart = [(label, n) for label, n in sizes.most_common() if label not in homes[0] | homes[1]]
    pockets = [
        Pocket(firsts[label], n, round(n * cell_m**2), round(100 * n / total, 3), too_large)
        for rank, (label, n) in enumerate(apart)
        if (too_large := 100 * n > max_pocket * total) or rank < MOST_POCKETS
    ]
    percent = round(100 * sum(n for _, n in apart) / total, 3)
    return TerrainReport(cut_off, lost, blocked, pockets, len(apart), percent)


def _census(regions: NDArray[np.int32]) -> tuple[Counter[int], dict[int, tuple[int, int]]]:
    """Each region's size and first cell, a band at a time to spare memory."""
    sizes: Counter[int] = Counter()
    firsts: dict[int, tuple[int, int]] = {}
    for top in range(0, len(regions), _ROWS_AT_ONCE):
        found = np.unique(regions[top : top + _ROWS_AT_ONCE], return_index=True, return_counts=True)
        for label, index, count in zip(*(column.tolist() for column in found), strict=True):
            sizes[label] += count
            firsts.setdefault(label, (index % regions.shape[1], top + index // regions.shape[1]))
    del sizes[0]
    return sizes, firsts


def terrain_lines(report: TerrainReport) -> list[str]:
    lines = [
        f"Cut-off objective: {item.name} at {at(item.at)} has no route from side "
        + " or ".join(item.sides)
        for item in report.cut_off_objectives
    ]
    lines += [
        f"Cut-off spawn: side {item.sides[0]}'s at {at(item.at)} has no route to any goal"
        for item in report.cut_off_spawns
    ]
    lines += [
        f"Blocked centre: the objective at {at(centre)} is impassable, so a policy that aims at "
        "centres finds no route to it"
        for centre in report.blocked_centres
    ]
    if report.pockets:
        lines.append(
            f"{counted(report.pocket_count, 'pocket')} that no spawn can reach, with "
            f"{report.pocket_percent:.2f}% of the passable ground. The largest:"
        )
    return lines + [
        f"  at {at(pocket.at)}: {counted(pocket.cells, 'cell')}, {pocket.area_m2 / 1e4:,.2f} ha, "
        f"{pocket.percent:.2f}%{', past --max-pocket' * pocket.too_large}"
        for pocket in report.pockets[:_MOST_TOLD]
    ]

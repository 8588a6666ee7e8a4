"""Filling an arena from a board, the rules and the catalog."""

from typing import Any

import numpy as np

from highground.game.records import allocate
from highground.maps.board import Board
from highground.maps.hexes import to_axial
from highground.systems.fields import NO_ROUTE
from highground.systems.skirmish.arena import ROUTE_WORDS, SIGHT_WORDS, Arena, Gait, Way
from highground.systems.skirmish.catalog import Catalog, WeaponSpec
from highground.systems.skirmish.components import MAX_CELLS
from highground.systems.skirmish.rules import Rules
from highground.systems.skirmish.sight import encode_shot
from highground.systems.skirmish.steps import step_graph

# The caches of a middling board stop at this many entries. Only the largest boards need more.
_ROUTE_BUDGET, _SIGHT_BUDGET = 16 << 20, 8 << 20
_MOST_FLOODED = 8192


def build_arena(board: Board, rules: Rules, catalog: Catalog, first: int) -> Any:
    arena: Any = allocate(Arena)[0]
    cells = board.width * board.height
    arena.width, arena.cells, arena.first = board.width, cells, first
    arena.rules = rules._locate()
    _lay_out(arena, board)
    _link(arena, board, rules)
    arena.search.cost[:cells] = NO_ROUTE
    route_rows = max(_ROUTE_BUDGET // cells, ROUTE_WORDS // MAX_CELLS)
    arena.route_shelf.rows = min(4 * (cells + 2), route_rows)
    arena.is_large = cells > _MOST_FLOODED
    arena.sight_shelf.rows = min(cells, max(_SIGHT_BUDGET // cells, SIGHT_WORDS // MAX_CELLS))
    arena.weapon_count, arena.chassis_count = len(catalog.weapon_names), len(catalog.chassis)
    for number, name in enumerate(catalog.weapon_names[1:], 1):
        _arm(arena.weapons[number], catalog.weapons[name], rules)
    return arena


def _lay_out(arena: Any, board: Board) -> None:
    sites = arena.sites[: arena.cells]
    rows, columns = np.divmod(np.arange(arena.cells), board.width)
    sites["column"], sites["row"] = columns, rows
    sites["q"], sites["r"] = to_axial(board.layout, columns, rows)
    sites["level"], sites["ground"] = board.levels.ravel(), board.terrain.ravel()
    arena.neighbours["cells"][: arena.cells] = board.neighbour_cells
    arena.zone_count = len(board.zones)
    for zone, centre in enumerate(board.zones):
        sites["zones"][board.zone_cells(centre)] |= 1 << zone
    centres = [board.cell(centre) for centre in board.zones]
    for goals, cells in (arena.centres, centres), (arena.flowers, np.flatnonzero(sites["zones"])):
        goals.count = len(cells)
        goals.cells[: len(cells)] = cells


def _link(arena: Any, board: Board, rules: Rules) -> None:
    dearest = 1
    for gait in Gait:
        graphs = {way: step_graph(board, rules, gait, way) for way in Way}
        for way, links in graphs.items():
            arena.graphs[gait * len(Way) + way].links[: arena.cells] = links
        falls = graphs[Way.FALLING]["to"] != graphs[Way.OUT]["to"]
        arena.sites["brink"][: arena.cells] |= falls.any(axis=1)
        dearest = max(dearest, int(graphs[Way.OUT]["cost"].max()))
    arena.penalty = int(arena.cells) * dearest + 1


def _arm(weapon: Any, spec: WeaponSpec, rules: Rules) -> None:
    weapon.melee = spec.strikes is not None
    weapon.shots = spec.strikes or spec.shots or 1
    weapon.damage, weapon.pierce, weapon.parries = spec.damage, spec.pierce, spec.parries
    edge, covered = np.array([[-1], [0], [1]]), np.array([0, 1])
    shots: Any = encode_shot
    if weapon.melee:
        weapon.reach = 1
        weapon.hit_percent[shots(1, edge, covered)] = spec.hit_percent
        return
    weapon.reach = spec.bands[-1][0]
    modifier = edge * rules.height_percent - covered * rules.cover_percent
    nearer = 0
    for limit, percent in spec.bands:
        if percent > 0:
            distances = np.arange(nearer + 1, limit + 1)[:, None, None]
            chance = np.clip(percent + modifier, rules.min_hit_percent, rules.max_hit_percent)
            weapon.hit_percent[shots(distances, edge, covered)] = chance
        nearer = limit

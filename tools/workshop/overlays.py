"""Questions about a match that are answered on the map: scores, sight and the linter's findings."""

import math
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from highground.game import Session
from highground.game.inputs import Document
from highground.game.player import PolicyLike
from highground.game.state import MAX_COUNT
from highground.systems.skirmish import Skirmish
from highground.systems.skirmish.arena import MAX_RANGE
from highground.tools.debug.decisions import subject_of
from highground.tools.debug.explain import ranking_of, scoring_player
from highground.tools.debug.words import reasons
from highground.tools.lint.words import LEGS, board_lines, verdict
from highground.tools.workshop.camera import stride_for

_SIGHT_SAMPLES = 120  # Along a side of the square that is looked over.
_POCKET_SAMPLES = 512


def scores(copy: Session, squad: str | None, given: PolicyLike | None) -> Document:
    """A unit's places, as `given` or else its own policy ranks them. It spoils the copy."""
    view = _next_move(copy) if isinstance(copy.game, Skirmish) else _ask(copy, squad)
    if view is None or not view.offers_places:
        return {"options": []}
    ruleset, own = copy.game.ruleset, copy.policy(view.side)
    usual = own if own and hasattr(own, "scores") else ruleset.default_policy
    player = scoring_player(given or usual, ruleset.name)
    ranking = ranking_of(view, player.describe(), player.policy, None)
    told: Document = msgspec.to_builtins(ranking)
    best = f'Best: "{ranking.options[0].option}".'
    return told | {"unit": subject_of(view), "reasons": [best, *reasons(ranking, None)]}


def _next_move(copy: Session) -> Any:
    if copy.decision is not None and copy.decision.kind == "unit" and copy.pending is None:
        copy.step()
    return copy.decision


def _ask(copy: Session, squad: str | None) -> Any:
    """Bring one squad's next decision forward to now."""
    squads = copy.world.squads()
    if squad not in squads:
        return None
    for name, each in squads.items():
        each.orders.ask_at = 0 if name == squad else MAX_COUNT
    return copy.decision


def sight(game: Any, at: tuple[float, float]) -> Document:
    """What can be seen from a place."""
    if isinstance(game, Skirmish):
        board = game.board
        column, row = here = board.hex(board.cell((round(at[0]), round(at[1]))))
        near = (
            (c, r)
            for r in range(max(row - MAX_RANGE, 0), min(row + MAX_RANGE + 1, board.height))
            for c in range(max(column - MAX_RANGE, 0), min(column + MAX_RANGE + 1, board.width))
        )
        return {"from": here, "cells": [there for there in near if game.can_see(here, there)]}
    from highground.systems.patrol.sight import exposure
    from highground.tools.lint.terrain import navigator_of

    terrain, context, reach = game.terrain, game.context, game.rules.sight_m / game.terrain.cell_m
    x, y = map(float, navigator_of(game).nearest_passable(at) or at)
    stride = stride_for(math.ceil(2 * reach), _SIGHT_SAMPLES)
    columns, rows = (
        range(max(math.ceil(middle - reach), 0), min(int(middle + reach) + 1, size), stride)
        for middle, size in ((x, terrain.width), (y, terrain.height))
    )
    shown = np.zeros((len(rows), len(columns)))
    for down, row in enumerate(rows):
        for across, column in enumerate(columns):
            if math.hypot(column - x, row - y) <= reach:
                shown[down, across] = exposure(context, x, y, float(column), float(row))
    return {"from": (x, y), "reach": reach, "veil": _veil(shown, columns.start, rows.start, stride)}


def _veil(shares: NDArray[Any], left: int, top: int, stride: int) -> Document:
    """A raster of values from 0 to 1, of which the first is that of the cell (left, top)."""
    values = (np.nan_to_num(shares).clip(0, 1) * 255).astype("u1").tobytes()
    return {
        "left": left,
        "top": top,
        "stride": stride,
        "columns": shares.shape[1],
        "values": values,
    }


def lint(game: Any) -> Document:
    return _lint_board(game) if isinstance(game, Skirmish) else _lint_terrain(game)


def _lint_board(game: Skirmish) -> Document:
    from highground.tools.lint.board import lint_board

    report = lint_board(game.board, game.rules, cures=20)
    return {
        "lines": [verdict(game.board.name, report.findings), *board_lines(game.board, report)],
        "areas": [
            {"text": f"Trap for {LEGS[trap.legs]}", "cells": trap.cells, "ways_in": trap.ways_in}
            for trap in report.traps
        ],
        "marks": [
            *({"text": "Blocked centre", "at": at} for at in report.blocked_centres),
            *({"text": "Unreachable", "at": item.centre} for item in report.unreachable_zones),
            *({"text": "Cut off", "at": item.at} for item in report.cut_off_spawns),
        ],
    }


def _lint_terrain(game: Any) -> Document:
    from highground.tools.lint.terrain import lint_terrain, navigator_of, region_at, terrain_lines

    report, regions = lint_terrain(game), navigator_of(game).regions
    homes = [region_at(regions, spawn) for spawns in game.spawns for spawn in spawns]
    stride = stride_for(max(regions.shape), _POCKET_SAMPLES)
    pockets = ~np.isin(regions[::stride, ::stride], [0, *homes])
    cut_off = (*report.cut_off_objectives, *report.cut_off_spawns)
    return {
        "lines": [verdict(game.terrain.name, report.findings), *terrain_lines(report)],
        "veil": _veil(pockets, 0, 0, stride),
        "marks": [
            *({"text": "Blocked centre", "at": at} for at in report.blocked_centres),
            *({"text": f"{item.name} is cut off", "at": item.at} for item in cut_off),
            *({"text": "Pocket", "at": item.at} for item in report.pockets if item.too_large),
        ],
    }

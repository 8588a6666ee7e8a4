"""A skirmish as it stands: as text, and as an array of pixels."""

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from highground.game import Session
from highground.maps import Board
from highground.maps.hexes import to_axial
from highground.tools.cli.output import say
from highground.tools.text.skirmish import SkirmishTeller

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_GROUND = np.array(
    [(176, 172, 150), (160, 128, 84), (70, 124, 72), (84, 140, 190), (118, 112, 112), (52, 50, 54)]
)
_ZONE, _SIDES = np.array((240, 196, 40)), np.array([(24, 72, 220), (214, 36, 36)])
_MOST_PIXELS, _HEX_PIXELS = 1536, 24  # Across the picture, and across a hex if there is room.


def text(session: Session, show: bool) -> str | None:
    """Printed in colour if `show`, and otherwise returned without."""
    world, view = session.world, session.decision
    if view is not None:
        due = f"side {view.side} decides: {view.kind}"
    else:
        due = f"side {winner} has won" if (winner := session.result.winner) else "a draw"
    score = f"A {world.tally.score[0]}, B {world.tally.score[1]}"
    lines = [f"Round {world.turn.round}; {score}; {due}", *SkirmishTeller(session).position()]
    if show:
        say(*lines)
        return None
    return _COLOUR_CODE.sub("", "\n".join(lines))


def picture(session: Session) -> NDArray[np.uint8]:
    """Higher hexes are lighter and zones are gold. A unit is a disc that shrinks as it is hurt."""
    board = session.world.board
    ground, cells, gaps = _backdrop(board)
    radii, colours = np.zeros(board.levels.size), np.zeros((board.levels.size, 3), np.uint8)
    for unit in session.world.units().values():
        if unit.troopers.present:
            left = unit.troopers.count / unit.troopers.max_count
        else:
            left = unit.core.health / unit.core.max_health
        cell = board.cell((unit.position.column, unit.position.row))
        radii[cell], colours[cell] = 0.2 + 0.24 * left, _SIDES[unit.callsign.side]
    return np.where((gaps < radii[cells])[..., None], colours[cells], ground)


@functools.lru_cache(maxsize=2)
def _backdrop(board: Board) -> tuple[NDArray[np.uint8], NDArray[Any], NDArray[Any]]:
    """For each pixel: its colour, its cell, and how many hexes it is from that cell's centre."""
    rows, columns = np.divmod(np.arange(board.levels.size), board.width)
    q, r = to_axial(board.layout, columns, rows)
    in_rows = board.layout.endswith("r")
    centres = np.stack((r * 0.866, q + r / 2) if in_rows else (r + q / 2, q * 0.866), axis=1)
    centres += 0.6 - centres.min(axis=0)
    size = centres.max(axis=0) + 0.6
    scale = min(_HEX_PIXELS, _MOST_PIXELS / size.max())
    pixels = np.moveaxis(np.indices((size * scale).astype(int)), 0, -1) / scale
    gaps, nearest = KDTree(centres).query(pixels, k=2)

    colours = _GROUND[board.terrain.ravel()].astype(float)
    zones = [board.cell(place) for centre in board.zones for place in board.flower(centre)]
    colours[zones] = (colours[zones] + _ZONE) / 2
    levels = board.levels.ravel() - np.median(board.levels)
    colours *= 1 + 0.4 * levels[:, None] / max(2, np.abs(levels).max())
    cells, gap = nearest[..., 0], gaps[..., 0]
    shade = np.where(gaps[..., 1] - gap < 0.06, 0.8, 1) * (gap < 0.58)
    return (colours[cells] * shade[..., None]).clip(0, 255).astype(np.uint8), cells, gap

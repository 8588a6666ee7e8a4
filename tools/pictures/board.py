"""A hex board on matplotlib axes, whose coordinates are then close to (column, row)."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from highground.maps import Board, Hex
from highground.maps.board import TERRAIN_NAMES
from highground.maps.hexes import OFF_BOARD
from highground.tools.pictures.sheet import SIDE_COLOURS, ZONE_COLOUR, add_key, label, sheet

Points = NDArray[np.float64]

_TERRAIN_COLOURS = ("#f3efe4", "#dcc08c", "#93bf85", "#9cc7e8", "#9a9a9a", "#383838")
_CLIFF = "#4a3420"
_ROW_PITCH = math.sqrt(3) / 2
# Of a hex in a staggered row. Side k, from corner k to corner k + 1, faces direction k.
_CORNERS = np.array([(3, -2), (3, 2), (0, 4), (-3, 2), (-3, -2), (0, -4)]) / 6
_MOST_NUMBERED = 1700


def centres(board: Board, places: Iterable[Sequence[float]]) -> Points:
    points = np.array(list(places), float).reshape(-1, 2)
    along = int(board.layout.endswith("q"))
    points[:, along] += (points[:, 1 - along] % 2 == board.layout.startswith("odd")) / 2
    return points


def hexagons(board: Board, places: Iterable[Sequence[float]]) -> Any:
    corners = _CORNERS
    if board.layout.endswith("q"):
        corners = _CORNERS[[2, 1, 0, 5, 4, 3], ::-1]
    return centres(board, places)[:, None] + corners


def _sides(board: Board, cells: Any, directions: Any) -> Any:
    corners, index = hexagons(board, map(board.hex, cells)), np.arange(len(cells))
    return np.stack([corners[index, directions], corners[index, (directions + 1) % 6]], axis=1)


def outline(axes: Axes, board: Board, places: Iterable[Hex], **style: Any) -> None:
    cells = np.array(list(map(board.cell, places)), int)
    which, directions = np.nonzero(~np.isin(board.neighbour_cells[cells], cells))
    sides = _sides(board, cells[which], directions)
    axes.add_collection(LineCollection(sides, capstyle="round", zorder=3, **style))


def panel_size(board: Board, panels: int = 1) -> tuple[float, float]:
    """Inches for the board: a quarter for a hex, within what fits on a screen."""
    width, height = board.width + 1.0, (board.height + 1) * _ROW_PITCH
    if board.layout.endswith("q"):
        width, height = width * _ROW_PITCH, height / _ROW_PITCH
    most = (14 if max(width, height) > 60 else 10) if panels == 1 else 7
    scale = min(max(0.27, 6 / max(width, height)), most / width, 10 / height)
    return width * scale, height * scale


def draw_board(axes: Axes, board: Board, *, numbered: bool = True) -> list[Artist]:
    """Ground, levels and zones. Returns entries for the key."""
    cells, levels = np.arange(board.levels.size), board.levels.ravel()
    places = list(map(board.hex, cells.tolist()))
    heights, counts = np.unique(levels, return_counts=True)
    base = heights[counts.argmax()]
    shade = (levels - heights[0])[:, None] / max(np.ptp(heights), 4) * 0.6
    colours = np.array(list(map(to_rgb, _TERRAIN_COLOURS)))[board.terrain.ravel()]
    is_small = len(cells) <= _MOST_NUMBERED
    axes.add_collection(
        PolyCollection(
            hexagons(board, places),
            facecolors=colours * (1 - shade * (1 - np.array(to_rgb("#8a6a44")))),
            edgecolors="#cfc9ba" if is_small else "face",
            linewidths=0.4,
        )
    )
    key: list[Artist] = [
        Patch(facecolor=_TERRAIN_COLOURS[ground], label=TERRAIN_NAMES[ground].replace("_", " "))
        for ground in np.unique(board.terrain)
        if ground
    ]
    around = board.neighbour_cells
    high, directions = np.nonzero((around != OFF_BOARD) & (levels[:, None] - levels[around] >= 2))
    if len(high):
        sides = _sides(board, high, directions)
        axes.add_collection(
            LineCollection(sides, colors=_CLIFF, linewidths=1.5 if is_small else 0.6)
        )
        key.append(Line2D([], [], color=_CLIFF, label="drop of 2 or more"))
    if is_small and numbered:
        for (x, y), level in zip(centres(board, places), levels, strict=True):
            if level != base:
                axes.text(
                    x, y, str(level), size=6, color=_CLIFF, ha="center", va="center", clip_on=True
                )
    for number, centre in enumerate(board.zones, 1):
        outline(axes, board, board.flower(centre), colors=ZONE_COLOUR, linewidths=1.6)
        if is_small and numbered:
            label(axes, f"Z{number}", centres(board, [centre])[0], ZONE_COLOUR, (0, 9), zorder=3)
    if board.zones:
        key.append(Patch(facecolor="none", edgecolor=ZONE_COLOUR, linewidth=1.6, label="zone"))
    frame(axes, board, places)
    axes.set_aspect(_ROW_PITCH if board.layout.endswith("r") else 1 / _ROW_PITCH)
    axes.tick_params(labelsize=8)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    return key


def frame(axes: Axes, board: Board, places: Iterable[Hex], margin: float = 0.75) -> None:
    """Show these hexes and a margin, as far as the board goes."""
    points = centres(board, places)
    left, top = np.maximum(points.min(axis=0) - margin, -0.75)
    right, bottom = np.minimum(points.max(axis=0) + margin, (board.width + 0.1, board.height + 0.1))
    axes.set(xlim=(left, right), ylim=(bottom, top))


def draw_spawns(axes: Axes, board: Board) -> list[Artist]:
    key: list[Artist] = []
    size = 7 if board.levels.size <= _MOST_NUMBERED else 4
    for side, places in board.spawns.items():
        if places:
            style: Any = {
                "color": SIDE_COLOURS[side],
                "markeredgecolor": "white",
                "markersize": size,
            }
            key += axes.plot(*centres(board, places).T, "o", label=f"spawn of {side}", **style)
    return key


def board_figure(board: Board) -> Figure:
    figure, (axes,) = sheet(board.name, panel_size(board))
    add_key(figure, [*draw_board(axes, board), *draw_spawns(axes, board)])
    return figure

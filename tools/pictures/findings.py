"""What the linter found, drawn on the board."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from highground.maps import Board, Hex
from highground.tools.lint.board import BoardReport, Trap
from highground.tools.lint.words import LEGS, verdict
from highground.tools.pictures.board import centres, draw_board, draw_spawns, hexagons, panel_size
from highground.tools.pictures.sheet import add_key, label, sheet

_TRAP_STYLES: dict[str, dict[str, Any]] = {
    "jump": {"facecolor": "#ff3b3088", "edgecolor": "none"},
    "ordinary": {"facecolor": "#ff950044", "edgecolor": "#c05a00", "hatch": "///", "linewidth": 0},
}
_MOST_NUMBERED = 20


def findings_figure(board: Board, report: BoardReport) -> Figure:
    figure, (axes,) = sheet(verdict(board.name, report.findings), panel_size(board))
    key = [
        *draw_board(axes, board),
        *draw_spawns(axes, board),
        *_draw_traps(axes, board, report.traps),
    ]

    def mark(places: Sequence[Hex], name: str, marker: str, colour: str, **style: Any) -> None:
        if places:
            style = {"markersize": 11, "markeredgecolor": "white", "zorder": 7, **style}
            key.extend(
                axes.plot(*centres(board, places).T, marker, color=colour, label=name, **style)
            )

    cures = [change.at for trap in report.traps if trap.cure for change in trap.cure.changes]
    mark(cures, "change for a way out", "P", "#008a2e")
    mark(report.blocked_centres, "blocked centre", "X", "#e00000")
    ring = {"fillstyle": "none", "markeredgewidth": 2, "markeredgecolor": "#e00000"}
    zones = [item.centre for item in report.unreachable_zones]
    mark(zones, "unreachable zone", "s", "none", **ring, markersize=14)
    mark(
        [item.at for item in report.cut_off_spawns],
        "cut-off spawn",
        "o",
        "none",
        **ring,
        markersize=13,
    )
    add_key(figure, key)
    return figure


def _draw_traps(axes: Axes, board: Board, traps: list[Trap]) -> list[Artist]:
    key: list[Artist] = []
    for legs, style in _TRAP_STYLES.items():
        if cells := [cell for trap in traps if trap.legs == legs for cell in trap.cells]:
            axes.add_collection(PolyCollection(hexagons(board, cells), zorder=2, **style))
            key.append(Patch(label=f"trap for {LEGS[legs]}", **style))
    if ways := [way for trap in traps for way in trap.ways_in]:
        starts, ends = (centres(board, places) for places in zip(*ways, strict=True))
        steps = ends - starts
        arrow: Any = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "x", "width": 0.05}
        axes.quiver(*(starts + steps / 5).T, *(steps / 2).T, headwidth=4, zorder=5, **arrow)
        key.append(
            Line2D([], [], color="black", marker="$→$", linestyle="", markersize=9, label="way in")
        )
    for number, trap in enumerate(traps[:_MOST_NUMBERED], 1):
        middle = centres(board, trap.cells)[len(trap.cells) // 2]
        label(axes, f"T{number}", middle, "#a00000", zorder=6)
    return key

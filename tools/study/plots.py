"""The report's plots."""

import io
import itertools
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LightSource
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from highground.maps import Board, Terrain
from highground.maps.hexes import to_axial
from highground.tools.study.heat import Heat
from highground.tools.study.stage import DEATHS, STALLS
from highground.tools.study.tables import Figures, cells

_STYLE: Any = {
    "text.parse_math": False,  # A label with dollar signs is text.
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_INKS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_HEATS = (("Deaths", DEATHS, "Reds"), ("Stalls", STALLS, "Blues"))
_TERRAIN_BINS = 64


def png(draw: Callable[..., Figure], *arguments: Any) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # A label may be long, or in a script that the font lacks. The tables have it whole.
        warnings.simplefilter("ignore", UserWarning)
        image = io.BytesIO()
        draw(*arguments).savefig(image, format="png", dpi=144, metadata={"Software": None})
    return image.getvalue()


def _axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots()


def _short(label: str) -> str:
    return textwrap.fill(label, 24, max_lines=2, placeholder="...")


def pentanomial(figures: Figures) -> Figure:
    figure, axes = _axes(5, 2.8)
    axes.bar_label(axes.bar(range(5), figures["pentanomial"], color=_INKS[0]), fmt="{:,.0f}")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_xticks(range(5), ["0", "½", "1", "1½", "2"])
    axes.set(xlabel=f"wins of {_short(figures['contestants'][0])} in a pair", ylabel="pairs")
    return figure


def matrix(figures: Figures) -> Figure:
    names, found = figures["contestants"], cells(figures)
    size = min(2.2 + 0.65 * len(names), 12)
    figure, axes = _axes(size, size - 0.7)
    scores = np.full((len(names), len(names)), np.nan)
    for (row, a), (column, b) in itertools.permutations(enumerate(names), 2):
        if (score := found[a, b]["score"]) is not None:
            scores[row, column] = score
            ink = "white" if abs(score - 0.5) > 0.3 else "black"
            axes.text(column, row, f"{score:.0%}", ha="center", va="center", color=ink)
    axes.imshow(scores, cmap="RdBu", vmin=0, vmax=1)
    labels = list(map(_short, names))
    axes.set_xticks(range(len(names)), labels, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), labels)
    axes.spines[:].set_visible(False)
    return figure


def ratings(figures: Figures) -> Figure:
    rated = figures["ratings"][::-1]
    figure, axes = _axes(4.6, min(1.6 + 0.45 * len(rated), 12))
    elos = [item["elo"] for item in rated]
    margins = [item["interval"][1] - item["elo"] for item in rated]
    axes.axvline(0, color="0.8", linewidth=1)
    axes.errorbar(elos, range(len(rated)), xerr=margins, fmt="o", color=_INKS[0], capsize=4)
    axes.set_yticks(range(len(rated)), [_short(item["name"]) for item in rated])
    axes.set(xlabel="Elo", ylim=(-0.6, len(rated) - 0.4))
    return figure


def sweep(figures: Figures, axis: str) -> Figure:
    """Curves over numbers, and points side by side over names."""
    levels, names = figures["sweeps"][axis], figures["contestants"]
    figure, axes = _axes(8, 3.2)
    try:
        places, is_curve = np.array([float(level["value"]) for level in levels]), True
    except ValueError:
        places, is_curve = np.arange(len(levels), dtype=float), False
    order = np.argsort(places)
    handles: list[Any] = []
    axes.axhline(0.5, color="0.8", linewidth=1)
    for number, (name, ink) in enumerate(zip(names, itertools.cycle(_INKS), strict=False)):
        found = [level["scores"][name] for level in levels]
        score = np.array([item["score"] for item in found], float)[order]
        low, high = np.array([item["interval"] for item in found])[order].T
        x = places[order] + (0 if is_curve else 0.4 * ((number + 0.5) / len(names) - 0.5))
        spans, style = np.abs([score - low, high - score]), "o-" if is_curve else "o"
        handles.append(axes.errorbar(x, score, spans, fmt=style, color=ink, ms=4, capsize=3))
    slant: Any = {"rotation": 30, "ha": "right"} if len(levels) > 5 and not is_curve else {}
    axes.set_xticks(places, [_short(level["value"]) for level in levels], **slant)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=axis, ylabel="score against the rest")
    figure.legend(handles, list(map(_short, names)), loc="outside right upper", frameon=False)
    return figure


def heat(found: Heat) -> Figure:
    ground = found.ground
    height = float(np.clip(3.9 * ground.height / ground.width + 0.5, 2, 6))
    figure = Figure((10, height), layout="constrained")
    for axes, (title, kinds, colours) in zip(figure.subplots(1, 2), _HEATS, strict=True):
        places = [(column, row) for kind, column, row in found.marks if kind in kinds]
        if isinstance(ground, Board):
            layer = _on_board(axes, ground, Counter(places), colours)
        else:
            layer = _on_terrain(axes, ground, np.reshape(places, (-1, 2)), colours)
        layer.set_clim(0, max(1, layer.get_array().max() if places else 0))
        figure.colorbar(layer, ax=axes, shrink=0.75, ticks=MaxNLocator(5, integer=True))
        axes.set(title=f"{title}: {len(places):,}", aspect="equal")
    return figure


def _hexagons(board: Board, places: Any, size: float = 1.0) -> NDArray[np.float64]:
    """The corners of each hex, in units where a neighbour is 1 away."""
    columns, rows = np.reshape(places, (-1, 2)).astype(np.int64).T
    q, r = to_axial(board.layout, columns, rows)
    is_pointed = board.layout.endswith("r")
    x, y = (q + r / 2, r * 3**0.5 / 2) if is_pointed else (q * 3**0.5 / 2, r + q / 2)
    angles = np.radians(np.arange(6) * 60 + 30 * is_pointed)
    corners = np.stack([np.cos(angles), np.sin(angles)], axis=1) * size / 3**0.5
    return np.asarray(np.stack([x, y], axis=1)[:, None] + corners)


def _on_board(axes: Axes, board: Board, counts: Counter[Any], colours: str) -> Any:
    def add(places: Any, size: float, **style: Any) -> PolyCollection:
        layer = PolyCollection(list(_hexagons(board, places, size)), **style)
        axes.add_collection(layer)
        return layer

    rise = (board.levels - board.levels.min()) / max(np.ptp(board.levels), 1)
    shades = np.where(board.passable, 0.95 - 0.35 * rise, 0.2).ravel()
    every = [board.hex(cell) for cell in range(shades.size)]
    add(every, 1, facecolors=np.stack([shades] * 3, axis=1), edgecolors="white", linewidths=0.3)
    zones = [place for centre in board.zones for place in board.flower(centre)]
    add(zones, 0.92, facecolors="none", edgecolors="#e69f00", linewidths=0.9)
    layer = add(list(counts), 0.72, array=list(counts.values()), cmap=colours)
    layer.set(edgecolor=matplotlib.colormaps[colours](0.7), linewidth=0.3)
    axes.autoscale_view()
    axes.margins(0.01)
    axes.invert_yaxis()
    axes.set_axis_off()
    return layer


def _on_terrain(axes: Axes, terrain: Terrain, places: NDArray[np.float64], colours: str) -> Any:
    stride = max(1, max(terrain.heights.shape) // 512)
    heights = np.nan_to_num(terrain.heights[::stride, ::stride], nan=terrain.min_m)
    extent = (-0.5, terrain.width - 0.5, terrain.height - 0.5, -0.5)
    step_m = terrain.cell_m * stride
    relief = LightSource().hillshade(heights, dx=step_m, dy=step_m)
    axes.imshow(relief, cmap="gray", vmin=-0.6, vmax=1.1, extent=extent)
    side = max(terrain.heights.shape) / _TERRAIN_BINS
    bins, counts = np.unique(places // side, axis=0, return_counts=True)
    x, y = ((bins + 0.5) * side).T
    edge = matplotlib.colormaps[colours](0.9)
    layer = axes.scatter(x, y, 30, counts, cmap=colours, edgecolors=[edge], linewidths=0.6)
    axes.set(xlim=extent[:2], ylim=extent[2:])
    return layer

"""The report's plots."""

import io
import itertools
import textwrap
import warnings
from collections.abc import Callable
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from highground.maps import Board
from highground.systems.patrol.game import Patrol
from highground.tools.pictures.board import draw_board, hexagons
from highground.tools.pictures.sheet import add_key
from highground.tools.pictures.terrain import draw_theatre
from highground.tools.study.heat import Heat, ground_of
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
    ground = ground_of(found.game)
    assert ground is not None
    height = float(np.clip(4 * ground.height / ground.width + 0.9, 2.4, 6.5))
    figure = Figure((11, height), layout="constrained")
    for axes, (title, kinds, colours) in zip(figure.subplots(1, 2), _HEATS, strict=True):
        places = np.reshape([at for kind, *at in found.marks if kind in kinds], (-1, 2))
        if isinstance(ground, Board):
            key = draw_board(axes, ground, numbered=False)
            hexes, counts = np.unique(places, axis=0, return_counts=True)
            layer: Any = axes.add_collection(PolyCollection(hexagons(ground, hexes), array=counts))
        else:
            key = draw_theatre(axes, cast(Patrol, found.game))
            axes.images[0].set_alpha(0.55)
            side = max(ground.width, ground.height) / _TERRAIN_BINS
            bins, counts = np.unique(places // side, axis=0, return_counts=True)
            columns, rows = (bins.T + 0.5) * side
            layer = axes.scatter(columns, rows, 30, counts, zorder=5)
        edge = matplotlib.colormaps[colours](0.9)
        layer.set(cmap=colours, clim=(0, counts.max(initial=1)), edgecolor=edge, linewidth=0.5)
        figure.colorbar(layer, ax=axes, shrink=0.75, ticks=MaxNLocator(5, integer=True))
        axes.set_title(f"{title}: {len(places):,}")
    add_key(figure, key)
    return figure

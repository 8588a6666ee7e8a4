"""A decision's scores as a heat map, with a panel for each policy."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from highground.game import InputError
from highground.tools.debug.explain import NO_ROUTE_WORDS, Explanation, Option, Ranking
from highground.tools.debug.words import heading
from highground.tools.pictures.board import centres, draw_board, frame, hexagons, outline
from highground.tools.pictures.sheet import SIDE_COLOURS, add_key, caption, label, sheet
from highground.tools.pictures.terrain import draw_theatre

_PANEL_IN = (5.4, 5.0)
_MOST_NUMBERED = 130
_UNSCORED = "#f0d8e8"
_PICK = "#ff2fb0"


def heat_figure(found: Explanation) -> Figure:
    rankings = [ranking for ranking in (found.played, *found.others) if ranking.is_scored]
    if not rankings or rankings[0].options[0].at is None:
        raise InputError(
            f"--plot: step {found.step} has no scores to draw; give a step that picks a place, "
            "and a policy that scores with --as"
        )
    figure, panels = sheet(heading(found), _PANEL_IN, len(rankings))
    key: list[Artist] = []
    for axes, ranking in zip(panels, rankings, strict=True):
        scale = _scale(ranking)
        draw = _draw_on_board if hasattr(found.view, "board") else _draw_on_relief
        key += draw(axes, found.view, ranking, scale)
        caption(axes, f"{ranking.policy}\n{ranking.options[0].option}", _PANEL_IN[0])
        bar = figure.colorbar(scale, ax=axes, shrink=0.7, pad=0.02)
        bar.ax.tick_params(labelsize=8)
        bar.set_label("score", fontsize=8)
    add_key(figure, key)
    return figure


def _is_lost(option: Option) -> bool:
    return option.trap or NO_ROUTE_WORDS in option.routes.values()


def _scale(ranking: Ranking) -> ScalarMappable:
    """The penalty for having no route would flatten every other difference, so it sets no limit."""
    scored = [option for option in ranking.options if option.score is not None]
    usual = [option for option in scored if not _is_lost(option)] or scored
    low, high = usual[-1].score or 0, scored[0].score or 0
    return ScalarMappable(Normalize(min(low, high - 0.1), high), colormaps["viridis"])


def _colours(options: list[Option], scale: ScalarMappable) -> list[Any]:
    return [_UNSCORED if o.score is None else scale.to_rgba(np.array(o.score)) for o in options]


def _draw_on_board(axes: Axes, view: Any, ranking: Ranking, scale: ScalarMappable) -> list[Artist]:
    board, options = view.board, ranking.options
    places: list[Any] = [option.at for option in options]
    key = draw_board(axes, board, numbered=False)
    fill = _colours(options, scale)
    axes.add_collection(
        PolyCollection(
            hexagons(board, places), facecolors=fill, edgecolors="white", linewidths=0.4, zorder=1.5
        )
    )
    if any(option.score is None for option in options):
        key.append(Patch(facecolor=_UNSCORED, label="never taken"))
    if lost := [place for place, option in zip(places, options, strict=True) if _is_lost(option)]:
        style: Any = {"facecolor": "none", "edgecolor": "#e00000", "hatch": "///", "linewidth": 0}
        axes.add_collection(PolyCollection(hexagons(board, lost), zorder=2, **style))
        key.append(Patch(label=NO_ROUTE_WORDS, **style))
    outline(axes, board, places[:1], colors=_PICK, linewidths=3)
    key.append(Line2D([], [], color=_PICK, linewidth=3, label="its pick"))
    for option, point in zip(options, centres(board, places), strict=True):
        if option.score is not None and len(options) <= _MOST_NUMBERED and option.index:
            label(
                axes,
                f"{option.score:.{int(option.score > -100)}f}",
                point,
                fontsize=6.5,
                fontweight="normal",
            )
    for unit in view.units:
        _badge(axes, view.name(unit), centres(board, [view.hex(unit)])[0])
    frame(axes, board, places, margin=3.5)
    return key


def _badge(axes: Axes, name: str, at: Any) -> None:
    box = {"boxstyle": "circle,pad=0.15", "fc": SIDE_COLOURS[name[0].lower()], "ec": "white"}
    label(axes, name, at, "white", bbox=box, path_effects=[], fontsize=7)


def _draw_on_relief(axes: Axes, view: Any, ranking: Ranking, scale: ScalarMappable) -> list[Artist]:
    """Enemies are where the side believes them to be."""
    options = ranking.options[::-1]  # The best are drawn last, on top.
    places = np.array([option.at for option in options])
    contacts = {str(seen.name): (seen.column, seen.row) for seen in view.contacts}
    key = draw_theatre(axes, view._game, [*places, *contacts.values()])
    axes.scatter(
        places[:, 0], places[:, 1], s=60, c=_colours(options, scale), edgecolors="white", zorder=5
    )
    ring: Any = {"fillstyle": "none", "markeredgewidth": 2, "zorder": 6}
    if any(lost := list(map(_is_lost, options))):
        key += axes.plot(*places[lost].T, "x", color="#e00000", ms=5, label=NO_ROUTE_WORDS, **ring)
    key += axes.plot(*places[-1], "o", color=_PICK, ms=12, label="its pick", **ring)
    label(axes, f"{options[-1].score:.2f}", places[-1], offset_pt=(0, -13))
    for name, at in (contacts | {view.name: view.position}).items():
        _badge(axes, name, at)
    return key

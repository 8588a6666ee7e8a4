"""The trajectories of saved matches, a panel for each."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from highground.game import Game
from highground.tools.debug.tracks import Point, Track
from highground.tools.pictures.board import Points, centres, draw_board, frame, panel_size
from highground.tools.pictures.sheet import add_key, caption, label, sheet
from highground.tools.pictures.terrain import draw_theatre

_SHADES = {
    "a": ("#1560bd", "#00a0b0", "#262680", "#6a4cff"),
    "b": ("#d1301f", "#ec8000", "#8c1040", "#f0509a"),
}
_LINES: Mapping[str, dict[str, Any]] = {
    "move": {"linewidth": 1.8, "zorder": 4},
    "boost": {"linewidth": 1.8, "linestyle": (0, (1.5, 1.2)), "zorder": 4},
    "withdraw": {"linewidth": 1.8, "linestyle": (0, (4, 1.5)), "zorder": 4},
    "fall": {"linewidth": 6, "color": "#ffd400", "zorder": 3.5},
}
_MARKS: Mapping[str, dict[str, Any]] = {
    "start": {"marker": "o", "markersize": 7, "markerfacecolor": "white", "markeredgewidth": 1.8},
    "stop": {"marker": "o", "markersize": 3.5},
    "end": {"marker": "o", "markersize": 8, "markeredgecolor": "white"},
    "fall": {"marker": "v", "markersize": 9, "color": "#ffd400", "markeredgecolor": "black"},
    "contact": {
        "marker": "*",
        "markersize": 9,
        "color": "#ffd400",
        "markeredgecolor": "black",
        "markeredgewidth": 0.5,
    },
    "wound": {"marker": "P", "markersize": 7, "markeredgecolor": "white", "markeredgewidth": 0.6},
    "stall": {"marker": "s", "markersize": 11, "fillstyle": "none", "markeredgecolor": "black"},
    "stranded": {"marker": "D", "markersize": 13, "fillstyle": "none", "markeredgewidth": 1.5},
    "kill": {"marker": "X", "markersize": 10, "color": "black", "markeredgecolor": "white"},
}
_WIDEST_WHOLE = 60  # Of a larger board, only the part that was fought over is shown.
_NAMES = {"boost": "Boost", "kill": "killed here", "wound": "wounded here"}


class Panel(NamedTuple):
    caption: str
    game: Game
    tracks: Mapping[str, Track]


def tracks_figure(title: str, panels: Sequence[Panel]) -> Figure:
    games: list[Any] = [panel.game for panel in panels]
    side_in = 8.5 if len(panels) == 1 else 6.5
    sizes = [
        panel_size(g.board, len(games)) if hasattr(g, "board") else (side_in,) * 2 for g in games
    ]
    width_in, height_in = map(max, zip(*sizes, strict=True))
    figure, all_axes = sheet(title, (width_in, height_in + 0.2), len(panels))
    key: list[Artist] = []
    for axes, game, panel in zip(all_axes, games, panels, strict=True):
        # Runs on one map are drawn to one scale.
        alike = (other for other in panels if _map_of(other.game) == _map_of(game))
        tracks = [track for other in alike for track in other.tracks.values()]
        points: list[Any] = [point for track in tracks for leg in track.legs for point in leg.path]
        points += [track.start for track in tracks]
        if hasattr(game, "board"):
            key += draw_board(axes, game.board)
            key += _draw_tracks(axes, panel.tracks, functools.partial(centres, game.board))
            if max(game.board.width, game.board.height) > _WIDEST_WHOLE:
                frame(axes, game.board, points, margin=8)
        else:
            key += draw_theatre(axes, game, points)
            key += _draw_tracks(axes, panel.tracks, np.array)
        caption(axes, panel.caption, width_in)
    add_key(figure, key)
    return figure


def _map_of(game: Game) -> object:
    return game.resolved.get("board") or game.resolved["terrain"]


def _draw_tracks(
    axes: Axes, tracks: Mapping[str, Track], project: Callable[[Sequence[Point]], Points]
) -> list[Artist]:
    key: dict[str, Artist] = {}

    def draw(kind: str, places: Sequence[Point], colour: str, style: dict[str, Any]) -> None:
        if places:
            inked, plain = (dict[str, Any](color=ink) | style for ink in (colour, "0.3"))
            axes.plot(*project(places).T, scalex=False, scaley=False, **inked)
            key[kind] = Line2D([], [], label=_NAMES.get(kind, kind), **plain)

    for name, track in tracks.items():
        colour = _SHADES[name[0].lower()][(ord(name[-1]) - ord("1")) % 4]
        for leg in track.legs:
            draw(leg.kind, leg.path, colour, _LINES[leg.kind])
        marks = {
            "start": [track.start],
            "stop": [leg.path[-1] for leg in track.legs if leg.kind != "fall"],
            "end": [track.end],
            "fall": [leg.path[-1] for leg in track.legs if leg.kind == "fall"],
        }
        for mark in track.marks:
            marks.setdefault(mark.kind, []).append(mark.at)
        for layer, (kind, style) in enumerate(_MARKS.items()):
            draw(
                kind,
                marks.get(kind, []),
                colour,
                style | {"linestyle": "", "zorder": 5 + layer / 9},
            )
        label(axes, name, project([track.end])[0], colour, (-15 if name[0] == "A" else 15, 0))
    return [key[kind] for kind in {**_LINES, **_MARKS} if kind in key]

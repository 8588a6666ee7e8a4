"""The trajectories of saved matches, a panel for each."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from highground.game import Game
from highground.tools.debug.tracks import Point, Track
from highground.tools.pictures.board import Points, centres, draw_board, panel_size
from highground.tools.pictures.sheet import add_key, caption, label, sheet

_SHADES = {"a": ("#1560bd", "#00a0b0", "#262680"), "b": ("#d1301f", "#ec8000", "#8c1040")}
_LINES: Mapping[str, dict[str, Any]] = {
    "move": {"linewidth": 1.8, "zorder": 4},
    "boost": {"linewidth": 1.8, "linestyle": (0, (1.5, 1.2)), "zorder": 4},
    "fall": {"linewidth": 6, "color": "#ffd400", "zorder": 3.5},
}
_MARKS: Mapping[str, dict[str, Any]] = {
    "start": {"marker": "o", "markersize": 7, "markerfacecolor": "white", "markeredgewidth": 1.8},
    "stop": {"marker": "o", "markersize": 3.5},
    "end": {"marker": "o", "markersize": 8, "markeredgecolor": "white"},
    "fall": {"marker": "v", "markersize": 9, "color": "#ffd400", "markeredgecolor": "black"},
    "stall": {"marker": "s", "markersize": 11, "fillstyle": "none", "markeredgecolor": "black"},
    "stranded": {"marker": "D", "markersize": 13, "fillstyle": "none", "markeredgewidth": 1.5},
    "kill": {"marker": "X", "markersize": 10, "color": "black", "markeredgecolor": "white"},
}
_NAMES = {"boost": "Boost", "kill": "killed here"}


class Panel(NamedTuple):
    caption: str
    game: Game
    tracks: Mapping[str, Track]


def tracks_figure(title: str, panels: Sequence[Panel]) -> Figure:
    games: list[Any] = [panel.game for panel in panels]
    widths, heights = zip(*(panel_size(game.board, len(panels)) for game in games), strict=True)
    figure, all_axes = sheet(title, (max(widths), max(heights) + 0.2), len(panels))
    key: list[Artist] = []
    for axes, game, panel in zip(all_axes, games, panels, strict=True):
        key += draw_board(axes, game.board)
        key += _draw_tracks(axes, panel.tracks, functools.partial(centres, game.board))
        caption(axes, panel.caption, max(widths))
    add_key(figure, key)
    return figure


def _draw_tracks(
    axes: Axes, tracks: Mapping[str, Track], project: Callable[[Sequence[Point]], Points]
) -> list[Artist]:
    key: dict[str, Artist] = {}

    def draw(kind: str, places: Sequence[Point], colour: str, style: dict[str, Any]) -> None:
        if places:
            axes.plot(*project(places).T, scalex=False, scaley=False, **{"color": colour} | style)
            key[kind] = Line2D([], [], label=_NAMES.get(kind, kind), **{"color": "0.3"} | style)

    for number, (name, track) in enumerate(tracks.items()):
        colour = _SHADES[name[0].lower()][number % 3]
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

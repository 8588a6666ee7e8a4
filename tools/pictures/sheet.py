"""What these pictures share: panels side by side, labels, a key, and the sides' colours."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from highground.tools.figures import new_figure, printable

SIDE_COLOURS = {"a": "#1560bd", "b": "#d1301f"}
ZONE_COLOUR = "#a020c0"
HALO = [withStroke(linewidth=2.2, foreground="white")]

_LETTERS_AN_INCH = 11


def sheet(title: str, size_in: tuple[float, float], panels: int = 1) -> tuple[Figure, list[Axes]]:
    """Up to three panels lie in a row, and more in a grid."""
    columns = panels if panels <= 3 else math.ceil(math.sqrt(panels))
    rows = math.ceil(panels / columns)
    width = max((size_in[0] + 0.5) * columns, 6.5)
    figure = new_figure(width, (size_in[1] + 0.7) * rows + 0.8, _fitted(title, width))
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]


def _fitted(text: str, width_in: float) -> str:
    lines = (
        textwrap.wrap(line, int(width_in * _LETTERS_AN_INCH), max_lines=2)
        for line in text.split("\n")[:2]
    )
    return "\n".join(part for line in lines for part in line)


def caption(axes: Axes, text: str, width_in: float) -> None:
    axes.set_title(printable(_fitted(text, 1.2 * max(width_in, 4))), fontsize=9, parse_math=False)


def label(
    axes: Axes,
    text: str,
    at: Any,
    colour: Any = "black",
    offset_pt: tuple[float, float] = (0, 0),
    **style: Any,
) -> None:
    style = {"fontsize": 8, "fontweight": "bold", "zorder": 9, "path_effects": HALO, **style}
    axes.annotate(
        printable(text),
        tuple(at),
        offset_pt,
        textcoords="offset points",
        color=colour,
        ha="center",
        va="center",
        parse_math=False,
        in_layout=False,
        **style,
    )


def add_key(figure: Figure, entries: Iterable[Artist]) -> None:
    """Rows under the panels, with each label once."""
    unique = list({entry.get_label(): entry for entry in entries}.values())
    if unique:
        rows = math.ceil(len(unique) / (figure.get_figwidth() // 1.5))
        columns = math.ceil(len(unique) / rows)
        figure.legend(
            handles=unique, loc="outside lower center", ncols=columns, frameon=False, fontsize=8
        )

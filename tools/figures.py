"""Figures that need no display, and their files."""

import io
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from highground.game.errors import InputError
from highground.game.files import write_atomically
from highground.game.inputs import StrPath


def new_figure(width_in: float, height_in: float, title: str) -> Figure:
    figure = Figure(figsize=(width_in, height_in), dpi=100, layout="constrained")
    figure.suptitle(printable(title), parse_math=False, fontsize=12)
    return figure


def printable(text: str) -> str:
    """Users' text with nothing that a font or an SVG cannot hold. Draw it with parse_math=False."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def picture_format(path: StrPath) -> str:
    """By its suffix. Ask before long work, so that a wrong name is refused at once."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise InputError(f"{path}: a picture's name ends in .png or .svg")
    return suffix[1:]


def save_figure(figure: Figure, path: StrPath) -> None:
    """Replace the file whole. The same figure gives the same bytes."""
    data = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "highground"}):
        figure.savefig(data, format=picture_format(path), metadata={"Date": None})
    write_atomically(path, data.getvalue())

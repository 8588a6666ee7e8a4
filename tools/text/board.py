"""A hex board in the terminal. It reads without colour too."""

import functools
from collections.abc import Mapping

import numpy as np
from typer import style

from highground.maps import Board, Ground, Hex
from highground.maps.board import SYMBOLS
from highground.tools.text.layout import Styled

_INK = {Ground.ROUGH: "yellow", Ground.FOREST: "green", Ground.WATER: "cyan"}
_SIDE_INK = {"a": "bright_blue", "b": "bright_red"}
LEGEND = ". open  r rough  f forest  ~ water  w low wall  # wall  * zone  numbers: level"


def draw_board(board: Board, marks: Mapping[Hex, str]) -> list[str]:
    """`marks` are names such as A1, drawn in place of the ground that they stand on."""
    zones = {place for centre in board.zones for place in board.flower(centre)}
    levels, counts = np.unique(board.levels, return_counts=True)
    base = int(levels[counts.argmax()])
    word = functools.cache(functools.partial(_word, base))
    grid = [
        [word(ground, level, False) for ground, level in zip(*lines, strict=True)]
        for lines in zip(board.terrain.tolist(), board.levels.tolist(), strict=True)
    ]
    for column, row in zones:
        grid[row][column] = word(
            board.terrain.item(row, column), board.levels.item(row, column), True
        )
    for (column, row), name in marks.items():
        grid[row][column] = name, style(name, fg=_SIDE_INK[name[0].lower()], bold=True)
    words = set().union(*grid)
    width = 1 + max(*(len(plain) for plain, _ in words), len(str(board.width - 1)))
    padded = {(plain, inked): inked + " " * (width - len(plain)) for plain, inked in words}

    shoved = int(board.layout.startswith("odd"))
    lines = ["    " + "".join(str(column).ljust(width) for column in range(board.width))]
    for row in range(board.height):
        cells = [padded[item] for item in grid[row]]
        if board.layout.endswith("r"):
            lines.append(f"{row:3} " + " " * (width // 2 * (row % 2 == shoved)) + "".join(cells))
            continue
        for margin, is_low in ((f"{row:3} ", False), ("    ", True)):
            half = (
                text if (i % 2 == shoved) == is_low else " " * width for i, text in enumerate(cells)
            )
            lines.append(margin + "".join(half))
    return [*(Styled(line.rstrip()) for line in lines), f"    {LEGEND}, if not {base}"]


def _word(base: int, ground: int, level: int, in_zone: bool) -> tuple[str, str]:
    """What stands for a hex: plain, and in its colour."""
    word = ("" if ground == Ground.OPEN else SYMBOLS[ground]) + "*" * in_zone
    word = word + ("" if level == base else str(level)) or "."
    ink = "bright_magenta" if in_zone else _INK.get(Ground(ground))
    return word, style(word, fg=ink, bold=False) if ink else word

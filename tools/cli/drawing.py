"""A hex board in the terminal. It reads without colour too."""

from collections.abc import Mapping

import numpy as np
from typer import style

from highground.maps import Board, Ground, Hex
from highground.maps.board import SYMBOLS
from highground.tools.cli.output import Styled

_INK = {Ground.ROUGH: "yellow", Ground.FOREST: "green", Ground.WATER: "cyan"}
_SIDE_INK = {"a": "bright_blue", "b": "bright_red"}
LEGEND = ". open  r rough  f forest  ~ water  w low wall  # wall  * zone  numbers: level"


def draw_board(board: Board, marks: Mapping[Hex, str]) -> list[str]:
    """`marks` are names such as A1, drawn in place of the ground that they stand on."""
    zones = {place for centre in board.zones for place in board.flower(centre)}
    levels, counts = np.unique(board.levels, return_counts=True)
    base = int(levels[counts.argmax()])
    words = {
        (column, row): marks.get((column, row)) or _word(board, (column, row), zones, base)
        for row in range(board.height)
        for column in range(board.width)
    }
    longest = max(*map(len, words.values()), len(str(board.width - 1)))
    width = longest + 1

    def cell(place: Hex) -> str:
        ink = _INK.get(Ground(board.terrain[place[1], place[0]]))
        if place in marks:
            ink = _SIDE_INK[marks[place][0].lower()]
        elif place in zones:
            ink = "bright_magenta"
        word = words[place]
        return (style(word, fg=ink, bold=place in marks) if ink else word) + " " * (
            width - len(word)
        )

    shoved = int(board.layout.startswith("odd"))
    lines = ["    " + "".join(str(column).ljust(width) for column in range(board.width))]
    for row in range(board.height):
        cells = [cell((column, row)) for column in range(board.width)]
        if board.layout.endswith("r"):
            lines.append(f"{row:3} " + " " * (width // 2 * (row % 2 == shoved)) + "".join(cells))
            continue
        for margin, is_low in ((f"{row:3} ", False), ("    ", True)):
            half = (
                text if (i % 2 == shoved) == is_low else " " * width for i, text in enumerate(cells)
            )
            lines.append(margin + "".join(half))
    return [*(Styled(line.rstrip()) for line in lines), f"    {LEGEND}, if not {base}"]


def _word(board: Board, place: Hex, zones: set[Hex], base: int) -> str:
    ground, level = board.terrain[place[1], place[0]], board.levels[place[1], place[0]]
    word = ("" if ground == Ground.OPEN else SYMBOLS[ground]) + ("*" if place in zones else "")
    return word + ("" if level == base else str(level)) or "."

"""A terrain in the terminal. It reads without colour too."""

import math

import numpy as np
from typer import style

from highground.maps import Terrain
from highground.tools.overview import Mask, Window, overview
from highground.tools.text.layout import Styled

_COLUMNS, _ROWS = 72, 32
_FIRST_GREY = 237  # In the 256-colour palette, where greys brighten up to 255.
_INK = {"#": "red", "~": "bright_blue"}


def draw_terrain(terrain: Terrain, passable: Mask) -> list[str]:
    # A character is about twice as tall as it is wide.
    across = math.ceil(max(terrain.width / _COLUMNS, terrain.height / _ROWS / 2))
    down = 2 * across
    view = overview(terrain, passable, Window(0, 0, terrain.width, terrain.height), across, down)
    step_m = (terrain.max_m - terrain.min_m) / 10
    tenths = np.nan_to_num((view.heights - terrain.min_m) / (step_m or 1)).clip(0, 9).astype(int)
    letters = np.select(
        [view.no_data > 0.5, view.river > 0.15, view.impassable >= 0.5],
        [" ", "~", "#"],
        tenths.astype(str) if step_m else np.where(view.impassable > 0.1, ":", "."),
    )
    for name, (column, row) in terrain.landmarks.items():
        letters[row // down, column // across] = name[0].upper() if name[:1].isalpha() else "*"
    heights = f"0-9 height, in steps of {step_m:.3g} m" if step_m else ". open  : partly blocked"
    legend = f"{heights}  # impassable  ~ river  blank: no data"
    return [*(Styled("".join(map(_inked, row)).rstrip()) for row in letters.tolist()), legend]


def _inked(letter: str) -> str:
    if letter in "0123456789":
        return style(letter, fg=244, bg=_FIRST_GREY + 2 * int(letter))
    if letter in " .:":
        return letter
    return style(letter, fg=_INK.get(letter, "bright_green"), bold=True)

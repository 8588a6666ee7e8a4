"""`map show`."""

from typing import Annotated

from typer import Argument

from highground.maps import load_board
from highground.maps.board import TERRAIN_NAMES
from highground.tools.cli import options
from highground.tools.cli.drawing import draw_board
from highground.tools.cli.output import say, say_json


def show(
    name: Annotated[str, Argument(metavar="MAP", help="A bundled map or a file.")],
    as_json: options.Json = False,
) -> None:
    """Draw a map, with its zones and spawns.

    Example: highground map show quarry
    """
    board = load_board(name)
    if as_json:
        say_json(
            {
                "name": board.name,
                "width": board.width,
                "height": board.height,
                "layout": board.layout,
                "levels": board.levels.tolist(),
                "terrain": [[TERRAIN_NAMES[ground] for ground in row] for row in board.terrain],
                "zones": board.zones,
                "spawns": board.spawns,
            }
        )
        return
    marks = {
        place: f"{side.upper()}{number}"
        for side, places in board.spawns.items()
        for number, place in enumerate(places, 1)
    }
    zones = ", ".join(f"{n} at ({c},{r})" for n, (c, r) in enumerate(board.zones, 1))
    say(
        f"{board.name}: {board.width}x{board.height} {board.layout}, "
        f"levels {board.levels.min()} to {board.levels.max()}",
        *draw_board(board, marks),
        f"Zones: {zones or 'none'}",
    )

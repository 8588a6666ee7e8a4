"""`map show` and `map generate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from highground.game.errors import unknown
from highground.maps import bundled_boards, is_terrain, load_board
from highground.maps.board import TERRAIN_NAMES
from highground.maps.terrain_file import refuse_options
from highground.tools.cli import options, terrain
from highground.tools.cli.drawing import draw_board
from highground.tools.cli.output import say, say_json


def show(
    name: Annotated[str, Argument(metavar="MAP", help="A bundled map, valley:SEED or a file.")],
    plot: terrain.Plot = None,
    cell_m: terrain.CellM = None,
    crs: terrain.Crs = None,
    nodata: terrain.NoData = None,
    z_scale: terrain.ZScale = None,
    as_json: options.Json = False,
) -> None:
    """Draw a board with its zones and spawns, or a terrain with its relief.

    Example: highground map show quarry
    """
    reading = terrain.Reading(cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
    if is_terrain(name):
        terrain.show_terrain(name, reading, plot, as_json)
        return
    if name.isalpha() and name.lower() not in bundled_boards() and not Path(name).exists():
        raise unknown("map", name, [*bundled_boards(), "valley"])
    board = load_board(name)
    refuse_options("a board", plot=plot, **reading)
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


def generate(
    out: Annotated[Path, Option(metavar="FILE", help="The file to write: a .tif for a valley.")],
    kind: Annotated[str, Argument(metavar="KIND", help="What to make: valley.")] = "valley",
    seed: Annotated[str, Option("--seed", metavar="SEED", help="A whole number or a word.")] = "0",
    size: Annotated[int, Option(metavar="CELLS", help="The side of a valley.")] = 512,
    plot: terrain.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Make a map from a seed, and write it to a file.

    Example: highground map generate valley --seed marmot --out marmot.tif
    """
    if kind != "valley":
        raise unknown("kind of map", kind, ["valley"])
    terrain.generate_terrain(seed, size, out, plot, as_json)

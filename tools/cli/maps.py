"""`map show`, `map convert` and `map generate`."""

import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from highground.game.errors import InputError, unknown
from highground.game.files import write_atomically
from highground.game.inputs import Document
from highground.tools.cli import options, terrain
from highground.tools.cli.output import note, say, say_json

if TYPE_CHECKING:
    from highground.maps import Board

USUAL_UNITS = 3

MapName = Annotated[str, Argument(metavar="MAP", help="A bundled map, valley:SEED or a file.")]
Units = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Spawns to place for a side. [default: 3]"),
]


def check_known(name: str) -> None:
    """A bare word may be a mistyped board or a mistyped valley."""
    from highground.maps import bundled_boards

    if name.isalpha() and name.lower() not in bundled_boards() and not Path(name).exists():
        raise unknown("map", name, [*bundled_boards(), "valley"])


def _read(name: str, legend: str | None, units: int | None) -> "Board":
    """A map with no room for a match can still be looked at, and edited."""
    from highground.game.state import SIDES
    from highground.maps import load_board
    from highground.systems.skirmish.components import MAX_PER_SIDE
    from highground.systems.skirmish.scenario import board_for

    if units and units > MAX_PER_SIDE:
        raise InputError(f"--units {units}: a side has at most {MAX_PER_SIDE}")
    board = load_board(name, legend=legend)
    if units and all(board.spawns.values()):
        warnings.warn(f"{name} has spawns of its own, so --units places none", stacklevel=1)
    try:
        return board_for(board, Path(), {}, {}, dict.fromkeys(SIDES, units or USUAL_UNITS))
    except InputError as error:
        warnings.warn(str(error), stacklevel=1)
        return board


def show(
    name: MapName,
    legend: options.Legend = None,
    plot: options.Plot = None,
    cell_m: options.CellM = None,
    crs: options.Crs = None,
    nodata: options.NoData = None,
    z_scale: options.ZScale = None,
    as_json: options.Json = False,
) -> None:
    """Draw a board with its zones and spawns, or a terrain with its relief.

    Example: highground map show quarry
    """
    from highground.maps import is_terrain
    from highground.maps.terrain_file import refuse_options

    reading = options.Reading(cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
    if is_terrain(name):
        refuse_options("a terrain", legend=legend)
        terrain.show_terrain(name, reading, plot, as_json)
        return
    check_known(name)
    options.check_files(name, plot=plot)
    board = _read(name, legend, None)
    refuse_options("a board", **reading)
    _plot(board, plot)
    say_json(_facts(board)) if as_json else _draw(board)


def convert(
    name: Annotated[str, Argument(metavar="MAP", help="A Tiled map, a .board or a board of ours.")],
    out: Annotated[
        Path | None, Option(metavar="FILE.toml", help="[default: standard output]")
    ] = None,
    legend: options.Legend = None,
    units: Units = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Write a hex map as a board file, with any zones and spawns that it lacks.

    Example: highground map convert island.tmx --legend 5=forest,*=open --out island.toml
    """
    from highground.maps import is_terrain

    if is_terrain(name):
        raise InputError(f"{name}: this is a terrain, and only hex maps are converted")
    _check_outputs(name, out, plot)
    _write(_read(name, legend, units), out, plot, as_json)


def generate(
    kind: Annotated[
        str | None,
        Argument(metavar="[KIND]", help="board, or valley, which a .tif for --out implies."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .toml for a board, a .tif for a valley.")
    ] = None,
    seed: Annotated[str, Option("--seed", metavar="SEED", help="A whole number or a word.")] = "0",
    size: Annotated[
        str | None, Option("--size", metavar="WxH", help="[default: 32x20; for a valley, 512]")
    ] = None,
    layout: Annotated[
        str | None, Option(metavar="NAME", help="odd-r, even-r, odd-q or even-q. [default: odd-r]")
    ] = None,
    units: Units = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Make a map from a seed: a symmetric board that lints clean, or a mountain valley.

    Example: highground map generate board --seed marmot --size 24x16 --out marmot.toml
    """
    from highground.maps import is_terrain
    from highground.maps.terrain_file import refuse_options

    kind = kind.lower() if kind else "valley" if out and is_terrain(str(out)) else "board"
    if kind not in ("board", "valley"):
        raise unknown("kind of map", kind, ["board", "valley"])
    width, height = _size(size or ("32x20" if kind == "board" else "512"))
    if kind == "valley":
        refuse_options("a valley", layout=layout, units=units)
        if width != height or out is None:
            raise InputError("a valley is square and needs a file: --size 512 --out valley.tif")
        terrain.generate_terrain(seed, width, out, plot, as_json)
        return
    from highground.tools.arenas import generate_board

    _check_outputs(None, out, plot)
    grid: Any = (layout or "odd-r").lower()
    _write(generate_board(seed, width, height, grid, units or USUAL_UNITS), out, plot, as_json)


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})(?:\s*[xX,\u00d7]\s*([0-9]{1,9}))?\s*", text)):
        raise InputError(f"--size {text}: write it as WIDTHxHEIGHT, or one number for a square")
    return int(found[1]), int(found[2] or found[1])


def _check_outputs(source: str | None, out: Path | None, plot: Path | None) -> None:
    options.check_files(source, out=out, plot=plot)
    if out and out.suffix.lower() != ".toml":
        raise InputError(f"--out {out}: a board file's name ends in .toml")


def _write(board: "Board", out: Path | None, plot: Path | None, as_json: bool) -> None:
    from highground.maps.board_file import board_text

    _plot(board, plot)
    if out:
        write_atomically(out, board_text(board).encode(errors="replace"))
    if as_json:
        say_json(_facts(board) | {"file": out and str(out)})
    elif out:
        say(_title(board), f"Wrote {out}")
    else:
        say(*board_text(board).rstrip("\n").split("\n"))


def _plot(board: "Board", plot: Path | None) -> None:
    if plot:
        from highground.tools.pictures.board import board_figure

        write_picture(board_figure(board), plot)


def write_picture(figure: Any, path: Path) -> None:
    from highground.tools.figures import save_figure

    save_figure(figure, path)
    note(f"Wrote {path}")


def _facts(board: "Board") -> Document:
    from highground.maps.board import TERRAIN_NAMES

    return {
        "name": board.name,
        "width": board.width,
        "height": board.height,
        "layout": board.layout,
        "levels": board.levels.tolist(),
        "terrain": [[TERRAIN_NAMES[ground] for ground in row] for row in board.terrain],
        "zones": board.zones,
        "spawns": board.spawns,
    }


def _title(board: "Board") -> str:
    return (
        f"{board.name}: {board.width}x{board.height} {board.layout}, "
        f"levels {board.levels.min()} to {board.levels.max()}"
    )


def _draw(board: "Board") -> None:
    from highground.tools.text.board import draw_board

    marks = {
        place: f"{side.upper()}{number}"
        for side, places in board.spawns.items()
        for number, place in enumerate(places, 1)
    }
    zones = ", ".join(f"{n} at ({c},{r})" for n, (c, r) in enumerate(board.zones, 1))
    say(_title(board), *draw_board(board, marks), f"Zones: {zones or 'none'}")

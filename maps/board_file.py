"""The board file: TOML with two grids of cells separated by white space."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import msgspec

from highground.game.errors import InputError
from highground.game.inputs import (
    Document,
    StrPath,
    convert,
    find_file,
    located,
    read_toml,
    toml_files,
    toml_value,
)
from highground.maps.board import MAX_LEVEL, SYMBOLS, Board, check_size
from highground.maps.hexes import Hex, Layout
from highground.maps.terrain_file import is_terrain

TILED_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")
MEGAMEK_SUFFIX = ".board"


class _BoardFile(msgspec.Struct, forbid_unknown_fields=True):
    terrain: str
    levels: str | None = None
    name: str | None = None
    layout: str = "odd-r"
    zones: list[Hex] = []
    spawns: dict[str, list[Hex]] = {}


def bundled_boards() -> dict[str, Path]:
    return toml_files(Path(__file__).parent / "boards")


def load_board(source: StrPath, folder: Path = Path(), *, legend: object = None) -> Board:
    """A bundled board by name, or by its path from `folder` a board file, Tiled map or `.board`.

    `legend` says what another program's tiles stand for: "5=forest,*=open", or the same as a dict.
    """
    if is_terrain(source):
        raise InputError(
            f"{source} is terrain, and not a hex board; play it in the scenario `valley`"
        )
    path = find_file("map", source, bundled_boards(), folder)
    suffix = path.suffix.lower()
    if suffix in (*TILED_SUFFIXES, MEGAMEK_SUFFIX):
        from highground.maps.legend import Legend
        from highground.maps.megamek import read_megamek
        from highground.maps.tiled import read_tiled

        with located("legend"):
            meanings = Legend(legend)
        with located(path):
            return (read_megamek if suffix == MEGAMEK_SUFFIX else read_tiled)(path, meanings)
    if suffix in (".tsx", ".tsj"):
        raise InputError(f"{path}: this is a tileset; give the map that uses it")
    if legend:
        raise InputError(f"{source}: a legend is only for Tiled maps and MegaMek boards")
    document = read_toml(path)
    with located(path):
        return parse_board(document, path.stem)


def parse_board(document: object, name: str = "Board") -> Board:
    """A board from the keys of a board file. With no `levels`, it is flat."""
    file = convert(document, _BoardFile)
    terrain = _parse_grid("terrain", file.terrain, _parse_symbol)
    levels = [[0] * len(row) for row in terrain]
    if file.levels is not None:
        levels = _parse_grid("levels", file.levels, _parse_level)
    spawns = {side.lower(): hexes for side, hexes in file.spawns.items()}
    if len(spawns) < len(file.spawns):
        raise InputError("spawns lists a side twice")
    return Board(
        levels,
        terrain,
        name=file.name or name,
        layout=cast(Layout, file.layout.lower()),
        zones=file.zones,
        spawns=spawns,
    )


def board_document(board: Board) -> Document:
    """The keys of the board's file, which `parse_board` reads back."""

    return {
        "name": board.name,
        "layout": board.layout,
        "levels": _grid_text(board.levels, str),
        "terrain": _grid_text(board.terrain, SYMBOLS.__getitem__),
        "zones": [list(centre) for centre in board.zones],
        "spawns": {side: [list(place) for place in hexes] for side, hexes in board.spawns.items()},
    }


def board_text(board: Board) -> str:
    """The board's file, with its rows set out as the hexes lie."""
    width = max(len(str(level)) for level in (board.levels.min(), board.levels.max()))
    shoved = {"odd-r": 1, "even-r": 0}.get(board.layout)
    levels = _grid_text(board.levels, lambda level: f"{level:{width}}", shoved)
    terrain = _grid_text(board.terrain, SYMBOLS.__getitem__, shoved)
    return (
        f"name = {toml_value(board.name)}\nlayout = {toml_value(board.layout)}\n"
        f'levels = """\n{levels}"""\nterrain = """\n{terrain}"""\n'
        f"zones = {toml_value(board.zones)}\n\n[spawns]\n"
        + "".join(f"{side} = {toml_value(hexes)}\n" for side, hexes in board.spawns.items())
    )


def _grid_text(grid: Any, show: Callable[[int], str], shoved: int | None = None) -> str:
    """Rows whose number leaves `shoved` when halved are set in by a space."""
    words = {value: show(value) for value in range(grid.min(), grid.max() + 1)}
    return "".join(
        " " * (number % 2 == shoved) + " ".join(map(words.__getitem__, row)) + "\n"
        for number, row in enumerate(grid.tolist())
    )


def _parse_symbol(word: str) -> int:
    if len(word) != 1 or word.lower() not in SYMBOLS:
        raise InputError(f"one of {' '.join(SYMBOLS)}")
    return SYMBOLS.index(word.lower())


def _parse_level(word: str) -> int:
    if not re.fullmatch(r"[+-]?0?[0-9]{1,2}", word):
        raise InputError(f"a whole number from -{MAX_LEVEL} to {MAX_LEVEL}")
    return int(word)


def _parse_grid(what: str, text: str, parse: Callable[[str], int]) -> list[list[int]]:
    rows = [words for line in text.splitlines() if (words := line.split())]
    if not rows:
        raise InputError(f"{what} has no rows")
    width = Counter(map(len, rows)).most_common(1)[0][0]
    check_size(width, len(rows))
    values: dict[str, int] = {}
    for row, words in enumerate(rows):
        if len(words) != width:
            raise InputError(
                f"{what} is ragged: row {row} has {len(words)} cells, and others have {width}"
            )
        for word in sorted(set(words) - values.keys(), key=words.index):
            try:
                values[word] = parse(word)
            except InputError as expected:
                raise InputError(
                    f"{what} at {words.index(word), row} is {word[:20]!r}; expected {expected}, "
                    "with white space between cells"
                ) from None
    return [list(map(values.__getitem__, words)) for words in rows]

"""A board from a hexagonal map of the Tiled editor, in TMX or JSON."""

import warnings
from collections import Counter
from pathlib import Path
from typing import cast

import numpy as np

from highground.game.errors import InputError, unknown
from highground.game.inputs import located
from highground.maps.board import Board, Ground
from highground.maps.hexes import Layout
from highground.maps.legend import Legend, Meaning, ground_named, parse_level, tally
from highground.maps.tiled_file import Described, Map, Neighbours, Tile, Tileset, read_file
from highground.maps.tiled_layers import TILE_BITS, Patch, bounds, flattened, patches
from highground.maps.tiled_objects import with_objects

MAX_TILESETS = 256
MAX_KINDS = 100_000
_UNSET = -1000


class _Tiles:
    """What a map's tilesets say of each tile, by its number in the map."""

    def __init__(self, tilesets: list[Tileset], neighbours: Neighbours) -> None:
        if len(tilesets) > MAX_TILESETS:
            raise InputError(f"it has {len(tilesets)} tilesets; the limit is {MAX_TILESETS}")
        self._sets = [
            (entry.firstgid, neighbours.get(entry.source, Tileset) or entry)
            for entry in sorted(tilesets, key=lambda entry: -entry.firstgid)
        ]
        for _, tileset in self._sets:
            if isinstance(tileset.tiles, list):
                tileset.tiles = {tile.id: tile for tile in tileset.tiles}
            for number, properties in tileset.tileproperties.items():
                tileset.tiles.setdefault(number, Tile()).properties = properties

    def find(self, number: int) -> tuple[Tile, Tileset]:
        for first, tileset in self._sets:
            if first <= number and isinstance(tileset.tiles, dict):
                return tileset.tiles.get(number - first) or Tile(), tileset
        return Tile(), Tileset()

    def as_object(self, gid: int) -> tuple[str, str]:
        tile, tileset = self.find(gid & TILE_BITS)
        return tile.class_ or tile.type, tileset.objectalignment.replace(
            "unspecified", "bottomleft"
        )


def read_tiled(path: Path, legend: Legend) -> Board:
    file = read_file(path, Map)
    if file.orientation != "hexagonal":
        raise InputError(
            f"the map's orientation is {file.orientation!r:.40}; only hexagonal maps are read"
            if file.orientation
            else "this is not a Tiled map: it has no orientation"
        )
    for key, known in (("staggeraxis", ("x", "y")), ("staggerindex", ("odd", "even"))):
        if getattr(file, key) not in known:
            raise unknown(key, getattr(file, key), known)
    neighbours = Neighbours(path)
    layers, tiles = list(flattened(file.layers)), _Tiles(file.tilesets, neighbours)
    painted = patches(file, layers)
    left, top, width, height = bounds(file, painted)
    if (left, top) != (0, 0):
        warnings.warn(
            f"{path.name}: the map is infinite; its painted part is {width}x{height}, "
            f"and hex 0,0 is Tiled's {left},{top}",
            stacklevel=2,
        )
    canvas = _Canvas(width, height, tiles, legend)
    for patch in painted:
        canvas.paint(patch._replace(columns=patch.columns - left, rows=patch.rows - top))
    canvas.finish(path.name)
    # Starting from an odd line swaps which lines are shoved.
    is_odd = (file.staggerindex == "odd") != bool((left if file.staggeraxis == "x" else top) % 2)
    layout = f"{'odd' if is_odd else 'even'}-{'q' if file.staggeraxis == 'x' else 'r'}"
    name = str(file.get("name") or path.stem)
    board = Board(
        canvas.levels, canvas.terrain, name=name, layout=cast(Layout, layout), imported=True
    )
    return with_objects(board, path.name, neighbours, file, layers, (left, top), tiles.as_object)


class _Canvas:
    """Terrain and levels, each decided by the highest layer that says anything of it."""

    def __init__(self, width: int, height: int, tiles: _Tiles, legend: Legend) -> None:
        self._tiles, self._legend = tiles, legend
        self.terrain, self.levels = np.full((2, height, width), _UNSET)
        self._is_painted = np.zeros((height, width), bool)
        self._unknown: Counter[str] = Counter()
        self._used = {0}

    def paint(self, patch: Patch) -> None:
        with located(f"layer {patch.layer.name!r:.60}"):
            of_layer, layer_word = self._stated(patch.layer, "")
        numbers, which, counts = np.unique(patch.tiles, return_inverse=True, return_counts=True)
        self._used.update(numbers.tolist())
        if len(self._used) > MAX_KINDS:
            raise InputError(f"it uses more than the limit of {MAX_KINDS:,} different tiles")
        meanings = []
        for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
            tile, _ = self._tiles.find(number)
            with located(f"tile {number}"):
                stated, word = self._stated(tile, tile.class_ or tile.type)
            meaning = self._legend.of_number(number).over(stated).over(of_layer)
            word = word or layer_word
            if meaning.ground is None and word:
                self._unknown[f"{word[:40]!r}"] += count
            elif meaning == Meaning() and self._legend.default.ground is None:
                self._unknown[f"tile {number}"] += count
            meanings.append([_UNSET if value is None else value for value in meaning])
        for grid, values in zip((self.terrain, self.levels), np.array(meanings).T, strict=True):
            said = values[which] != _UNSET
            grid[patch.rows[said], patch.columns[said]] = values[which][said]
        self._is_painted[patch.rows, patch.columns] = True

    def _stated(self, item: Described, word: str) -> tuple[Meaning, str]:
        """What a tile's or layer's properties say, and its own word for its terrain."""
        word, level = str(item.get("terrain") or word), item.get("level", "elevation", "height")
        own = Meaning(ground_named(word), None if level is None else parse_level(level))
        return self._legend.of_name(word).over(own), word

    def finish(self, source: str) -> None:
        """Fill in what no layer has decided, and say what was guessed."""
        legend = self._legend
        empty = legend.of_number(0).over(Meaning(Ground.WALL, 0))
        default = legend.default.over(Meaning(Ground.OPEN, 0))
        for grid, blank, usual in zip((self.terrain, self.levels), empty, default, strict=True):
            grid[~self._is_painted] = blank
            grid[grid == _UNSET] = usual
        notes = []
        if self._unknown:
            notes.append(
                f"no terrain is known for {tally(self._unknown)}. Where no other layer gives one, "
                f"these are {Ground(default.ground or 0).name.lower()}. Give the tiles a "
                "`terrain` property, or use a legend: --legend 5=forest,*=open"
            )
        if (holes := int((~self._is_painted).sum())) and legend.of_number(0).ground is None:
            notes.append(f"the {holes} hexes with no tile are walls; --legend 0=open opens them")
        for first, last, _ in legend.ranges:
            if not any(first <= number <= last for number in self._used):
                span = first if first == last else f"{first}-{last}"
                notes.append(f"the legend has tile {span}, which the map does not use")
        for note in notes:
            warnings.warn(f"{source}: {note}", stacklevel=2)
        legend.report_unused(source)

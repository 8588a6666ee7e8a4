"""Reading and converting each kind of map, at a usual size and at ten times that."""

import base64
import json
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from highground.maps import Board, Terrain, load_board, load_terrain, terrain_geotiff
from highground.maps.board import TERRAIN_NAMES
from highground.maps.board_file import board_text
from highground.maps.board_generator import generate_ground
from highground.maps.terrain_geo import import_rasterio
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.timing import Figure

BOARD_SIDES, TERRAIN_SIDES, SRTM_SIDES = (80, 256), (512, 1620), (1201, 3601)
_LEVELS = 8  # A tile's number is 1 + its terrain times this + its level.
_FEATURES = ("", "rough:1", "woods:1", "water:1", "impassable:1", "impassable:1")


def _tiles(board: Board) -> Any:
    return (1 + board.terrain * _LEVELS + board.levels).astype("<u4")


def _tmx(board: Board, encoding: str) -> str:
    tiles = _tiles(board)
    data = {
        "csv": '<data encoding="csv">' + ",".join(map(str, tiles.flat)),
        "xml": "<data>" + "".join(f'<tile gid="{tile}"/>' for tile in tiles.flat),
        "zlib": '<data encoding="base64" compression="zlib">'
        + base64.b64encode(zlib.compress(tiles.tobytes())).decode(),
    }[encoding]
    tileset = "".join(
        f'<tile id="{number}" class="{TERRAIN_NAMES[number // _LEVELS]}"><properties>'
        f'<property name="level" value="{number % _LEVELS}"/></properties></tile>'
        for number in range(len(TERRAIN_NAMES) * _LEVELS)
    )
    return (
        f'<map orientation="hexagonal" width="{board.width}" height="{board.height}">'
        f'<tileset firstgid="1">{tileset}</tileset><layer>{data}</data></layer></map>'
    )


def _infinite_json(board: Board) -> str:
    tiles = _tiles(board)
    chunks = [
        {"x": x, "y": y, "width": 16, "height": 16, "data": part.ravel().tolist()}
        for y in range(0, board.height, 16)
        for x in range(0, board.width, 16)
        for part in [tiles[y : y + 16, x : x + 16]]
    ]
    tileset = [
        {"id": n, "type": TERRAIN_NAMES[n // _LEVELS], "properties": {"level": n % _LEVELS}}
        for n in range(len(TERRAIN_NAMES) * _LEVELS)
    ]
    parts = {"tilesets": [{"tiles": tileset}], "layers": [{"chunks": chunks}]}
    return json.dumps({"orientation": "hexagonal", "infinite": True, **parts})


def _megamek(board: Board) -> str:
    hexes = zip(board.levels.flat, board.terrain.flat, strict=True)
    lines = (f'hex 0101 {level} "{_FEATURES[ground]}" ""\n' for level, ground in hexes)
    return f"size {board.width} {board.height}\n{''.join(lines)}end\n"


_BOARDS: dict[str, tuple[str, Callable[[Board], str]]] = {
    "board file": (".toml", board_text),
    "Tiled CSV": (".tmx", partial(_tmx, encoding="csv")),
    "Tiled zlib": (".tmx", partial(_tmx, encoding="zlib")),
    "Tiled XML": (".tmx", partial(_tmx, encoding="xml")),
    "Tiled JSON in chunks": (".tmj", _infinite_json),
    "MegaMek": (".board", _megamek),
}


def boards(peers: Path | None) -> Iterator[Figure]:
    grounds = [generate_ground("bench", side, side, "odd-r") for side in BOARD_SIDES]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, (suffix, text_of) in _BOARDS.items():
            paths = [Path(folder, f"{side}{suffix}") for side in BOARD_SIDES]
            for path, board in zip(paths, grounds, strict=True):
                path.write_text(text_of(board), "utf-8")
            works = [partial(load_board, path) for path in paths]
            yield from _both(f"load, {name}", "hexes", BOARD_SIDES, works)
            lines = [command("map", "convert", path) for path in paths]
            yield from _both(f"`map convert`, {name}", "hexes", BOARD_SIDES, lines)


def _hills(side: int) -> Any:
    waves = 400 * np.sin(np.arange(side) / 90)
    rough = np.random.default_rng(0).random((side, side))
    return (1500 + np.add.outer(waves, waves) + rough).astype(np.float32)


def _raster(path: Path, side: int, kind: str, step: float, crs: str | None = None) -> None:
    rasterio = import_rasterio()
    place = rasterio.Affine(step, 0, 11 if step < 1 else 500_000, 0, -step, 47)
    shape = {"width": side, "height": side, "count": 1, "dtype": kind}
    with rasterio.open(path, "w", transform=place, crs=crs, **shape) as file:
        file.write(_hills(side).astype(kind), 1)


def _whole(path: Path, side: int) -> None:
    path.write_bytes(terrain_geotiff(Terrain.from_heights(_hills(side))))


def _ascii(path: Path, side: int) -> None:
    header = f"ncols {side}\nnrows {side}\nxllcorner 500000\nyllcorner 0\ncellsize 5"
    np.savetxt(path, _hills(side), "%.2f", header=header, comments="")


def _srtm(path: Path, side: int) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(path.stem, _hills(side).astype(">i2").tobytes())


def _moving_ai(path: Path, side: int) -> None:
    rows = np.where(_hills(side) > 2000, b"@", b".")
    header = f"type octile\nheight {side}\nwidth {side}\nmap".encode()
    path.write_bytes(b"\n".join([header, *(row.tobytes() for row in rows)]))


_TERRAIN_FILES: dict[str, tuple[str, Callable[[Path, int], None]]] = {
    "GeoTIFF in metres": ("a.tif", partial(_raster, kind="float32", step=5, crs="EPSG:32632")),
    "GeoTIFF in degrees": ("a.tif", partial(_raster, kind="int16", step=1e-4, crs="EPSG:4326")),
    "GeoTIFF with cover": ("a.tif", _whole),
    "PNG": ("a.png", partial(_raster, kind="uint16", step=5)),
    "ASCII grid": ("a.asc", _ascii),
    "zipped SRTM tile": ("N47E011.hgt.zip", _srtm),
    "Moving AI": ("a.map", _moving_ai),
}


def terrains(peers: Path | None) -> Iterator[Figure]:
    for name, (file, write) in _TERRAIN_FILES.items():
        sides = SRTM_SIDES if write is _srtm else TERRAIN_SIDES
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            paths = [Path(one, file), Path(other, file)]
            for path, side in zip(paths, sides, strict=True):
                write(path, side)
            scale = 1 if name == "PNG" else None
            works = [partial(load_terrain, path, z_scale=scale) for path in paths]
            yield from _both(f"load, {name}", "cells", sides, works)
    writes = [partial(terrain_geotiff, Terrain.from_heights(_hills(n))) for n in TERRAIN_SIDES]
    yield from _both("write, GeoTIFF with cover", "cells", TERRAIN_SIDES, writes)


def _both(name: str, unit: str, sides: tuple[int, int], works: list[Any]) -> Iterator[Figure]:
    return growth(name, unit, Job(sides[0] ** 2, works[0]), Job(sides[1] ** 2, works[1]))

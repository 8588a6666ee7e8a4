"""The tile layers of a Tiled map, as grids of tile numbers."""

import base64
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError
from highground.game.inputs import located
from highground.maps.board import MAX_SIDE, check_size
from highground.maps.tiled_file import Chunk, Layer, Map

TILE_BITS = 0x0FFF_FFFF  # The four bits above these flip and turn the picture.
MAX_TILES = 64 * MAX_SIDE * MAX_SIDE
_USUAL_CHUNK = 16 * 16  # A smaller one costs as much to read.


class Patch(NamedTuple):
    """The painted hexes of one layer, in Tiled's coordinates."""

    layer: Layer
    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    tiles: NDArray[np.integer]


def flattened(layers: list[Layer], x: float = 0, y: float = 0) -> Iterator[Layer]:
    """The layers from the bottom up, out of their groups and with the groups' offsets added."""
    for layer in layers:
        layer.offsetx, layer.offsety = layer.offsetx + x, layer.offsety + y
        yield layer
        yield from flattened(layer.layers, layer.offsetx, layer.offsety)


def patches(file: Map, layers: list[Layer]) -> list[Patch]:
    chunked = [(layer, chunks) for layer in layers if (chunks := _chunks(file, layer))]
    sizes = (chunk.width * chunk.height for _, chunks in chunked for chunk in chunks)
    if sum(max(size, _USUAL_CHUNK) for size in sizes) > MAX_TILES:
        raise InputError(f"its layers hold more than the limit of {MAX_TILES:,} tiles")
    found = []
    for layer, chunks in chunked:
        with located(f"layer {layer.name!r:.60}"):
            patch = Patch(layer, *np.hstack([_painted(layer, chunk) for chunk in chunks]))
        if len(patch.tiles):
            found.append(patch)
    if not found:
        raise InputError("the map is empty: no layer has a tile on it")
    return found


def bounds(file: Map, painted: list[Patch]) -> tuple[int, int, int, int]:
    """Left, top, width and height. An infinite map is as large as what is painted on it."""
    if not file.infinite:
        return 0, 0, file.width, file.height
    left = min(int(patch.columns.min()) for patch in painted)
    top = min(int(patch.rows.min()) for patch in painted)
    width = max(int(patch.columns.max()) for patch in painted) - left + 1
    height = max(int(patch.rows.max()) for patch in painted) - top + 1
    check_size(width, height)
    return left, top, width, height


def _chunks(file: Map, layer: Layer) -> list[Chunk]:
    if file.infinite:
        return layer.chunks
    if layer.chunks:
        raise InputError(f"layer {layer.name!r:.60} has chunks, but the map is not infinite")
    check_size(file.width, file.height)
    return [] if layer.data is None else [Chunk(0, 0, file.width, file.height, layer.data)]


def _painted(layer: Layer, chunk: Chunk) -> NDArray[np.int64]:
    """The columns, the rows and the tiles."""
    check_size(chunk.width, chunk.height)
    tiles = _decode(layer, chunk).reshape(chunk.height, chunk.width) & TILE_BITS
    rows, columns = np.nonzero(tiles)
    return np.array([columns + chunk.x, rows + chunk.y, tiles[rows, columns]], np.int64)


def _decode(layer: Layer, chunk: Chunk) -> NDArray[np.uint32]:
    count, data = chunk.width * chunk.height, chunk.data
    if isinstance(data, list):
        tiles = np.array(data, np.uint32)
    elif layer.encoding == "base64":
        raw = _unpacked(data, layer.compression, 4 * count)
        tiles = np.frombuffer(raw, "<u4", len(raw) // 4)
    elif layer.encoding == "csv":
        words = data.replace(",", " ").split(None, count + 1)[: count + 1]
        for index, word in enumerate(words):
            if not (word.isdecimal() and len(word) <= 10 and int(word) < 2**32):
                place = index % chunk.width + chunk.x, index // chunk.width + chunk.y
                raise InputError(f"{word!r:.20} at {place} is not a tile's number")
        tiles = np.array(list(map(int, words)), np.uint32)
    else:
        raise InputError(f"its encoding is {layer.encoding!r:.20}; expected csv or base64")
    if len(tiles) != count:
        found = "more" if len(tiles) > count else len(tiles)
        raise InputError(f"{chunk.width}x{chunk.height} is {count} tiles, but it has {found}")
    return tiles


def _unpacked(text: str, compression: str, size: int) -> bytes:
    """Never much more than `size` bytes, whatever the data would grow to."""
    if compression not in ("", "zlib", "gzip"):
        raise InputError(
            f"{compression!r:.20} compression is not read; in Tiled's map properties, "
            "set Tile Layer Format to CSV, zlib or gzip"
        )
    try:
        raw = base64.b64decode("".join(text.split()), validate=True)
        return (
            zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(raw, size + 4)
            if compression
            else raw
        )
    except (ValueError, zlib.error) as error:
        raise InputError(f"its data is damaged: {error}") from None

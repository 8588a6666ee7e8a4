"""A terrain as plain data, for saves that hold their own ground."""

import msgspec
import numpy as np

from highground.game.errors import InputError
from highground.game.inputs import Document, convert
from highground.maps.terrain import Cell, Terrain, check_size
from highground.maps.terrain_geo import Georeference


class _TerrainDocument(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    width: int
    height: int
    cell_m: float
    heights: bytes
    cover: bytes
    landmarks: dict[str, Cell]
    georeference: Georeference | None


def terrain_document(terrain: Terrain) -> Document:
    """What `parse_terrain` reads back. Grids are row by row; heights are little-endian float32."""
    return {
        "name": terrain.name,
        "width": terrain.width,
        "height": terrain.height,
        "cell_m": terrain.cell_m,
        "heights": terrain.heights.astype("<f4", copy=False).tobytes(),
        "cover": terrain.cover.tobytes(),
        "landmarks": {name: list(cell) for name, cell in terrain.landmarks.items()},
        "georeference": msgspec.to_builtins(terrain.georeference),
    }


def parse_terrain(document: object) -> Terrain:
    """A terrain from a document that may be damaged. Its grids share the document's bytes."""
    file = convert(document, _TerrainDocument)
    check_size(file.width, file.height)
    cells = file.width * file.height
    for what, data, size in (("heights", file.heights, 4 * cells), ("cover", file.cover, cells)):
        if len(data) != size:
            raise InputError(
                f"{what} has {len(data)} bytes, but {file.width}x{file.height} cells need {size}"
            )
    shape = file.height, file.width
    return Terrain(
        np.frombuffer(file.heights, "<f4").astype(np.float32, copy=False).reshape(shape),
        np.frombuffer(file.cover, np.uint8).reshape(shape),
        file.cell_m,
        name=file.name,
        landmarks=file.landmarks,
        georeference=file.georeference,
    )

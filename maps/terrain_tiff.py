"""A GeoTIFF that holds a whole terrain: heights, a band of land cover, and a tag of landmarks."""

from typing import Any

import msgspec
import numpy as np

from highground.game.errors import InputError
from highground.maps.terrain import Cover, Heights, Terrain
from highground.maps.terrain_geo import Georeference, Point, gdal
from highground.maps.terrain_grid import Placing

_TAG = "HIGHGROUND"


class _Notes(msgspec.Struct):
    name: str
    landmarks: dict[str, Point]  # In map coordinates, which stay true when a GIS crops the file.


def terrain_geotiff(terrain: Terrain) -> bytes:
    """A file for `load_terrain`. Ground with no place gets metres from its bottom left corner."""
    cell_m = terrain.cell_m
    grid = terrain.georeference or Georeference(cell_m / 2, (terrain.height - 0.5) * cell_m, cell_m)
    half = grid.step / 2
    with gdal("the terrain cannot be written") as rasterio, rasterio.MemoryFile() as memory:
        transform = rasterio.Affine(grid.step, 0, grid.x - half, 0, -grid.step, grid.y + half)
        places = {
            name: transform @ (c + 0.5, r + 0.5) for name, (c, r) in terrain.landmarks.items()
        }
        with memory.open(
            driver="GTiff",
            width=terrain.width,
            height=terrain.height,
            count=2,
            dtype="float32",
            crs=grid.grid_crs,
            transform=transform,
            nodata=np.nan,
            compress="deflate",
            interleave="band",
        ) as file:
            file.write(terrain.heights, 1)
            file.write(terrain.cover.astype(np.float32), 2)
            file.descriptions, file.units = ("height", "cover"), ("m", "")
            file.update_tags(**{_TAG: msgspec.json.encode(_Notes(terrain.name, places)).decode()})
        return bytes(memory.read())


def is_whole_terrain(file: Any) -> bool:
    return file.count > 1 and _TAG in file.tags()


def read_whole_terrain(file: Any, heights: Heights, placing: Placing) -> Terrain:
    """`heights` are those of the open file, on its own grid."""
    grid = placing.georeference
    if placing.warped or grid is None or file.transform.e > 0:
        raise InputError(
            "this terrain's land cover cannot be resampled: keep its grid as it was written, "
            "and leave out cell_m (--cell-m) and crs (--crs)"
        )
    try:
        notes = msgspec.json.decode(file.tags()[_TAG], type=_Notes)
    except msgspec.DecodeError as error:
        raise InputError(f"its {_TAG} tag is damaged: {error}") from None
    cover = file.read(2)
    if not np.isin(cover, list(Cover)).all():
        raise InputError(f"band 2 must hold Cover values, whole numbers from 0 to {max(Cover)}")
    places = {name: grid.from_map(*point) for name, point in notes.landmarks.items()}
    landmarks = {
        name: (round(column), round(row))
        for name, (column, row) in places.items()
        if -0.5 < column < file.width - 0.5 and -0.5 < row < file.height - 0.5
    }
    return Terrain(
        heights,
        cover.astype(np.uint8),
        placing.cell_m,
        name=notes.name,
        landmarks=landmarks,
        georeference=grid,
    )

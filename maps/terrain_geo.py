"""Where a terrain lies on the map that it was read from, and on the Earth."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import msgspec

from highground.game.errors import InputError, missing_extra

Point = tuple[float, float]


def import_rasterio() -> Any:
    try:
        rasterio = import_module("rasterio")
        import_module("rasterio.warp")
    except ImportError:
        raise missing_extra("geo", "this") from None
    return rasterio


@contextmanager
def gdal(failure: str) -> Iterator[Any]:
    """rasterio, with GDAL's errors raised as input errors that begin with `failure`."""
    rasterio = import_rasterio()
    errors = rasterio.errors
    try:
        with rasterio.Env():
            yield rasterio
    except (errors.RasterioError, errors.CRSError, rasterio._err.CPLE_BaseError) as error:
        raise InputError(f"{failure}: {error.__cause__ or error}") from None
    except UnicodeError:
        raise InputError(f"{failure}: a name or a coordinate system is not UTF-8 text") from None


class Georeference(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A north-up grid of square cells, `step` units apart, with cell (0, 0) centred on (x, y).

    `grid_crs` is the system of those numbers and `map_crs` that of the source file, both as WKT.
    They differ where the raster was reprojected, and are None where the file names none.
    """

    x: float
    y: float
    step: float
    grid_crs: str | None = None
    map_crs: str | None = None

    def __post_init__(self) -> None:
        if not (all(map(math.isfinite, (self.x, self.y, self.step))) and self.step > 0):
            raise InputError("a georeference needs a finite origin and a step above 0")
        if (self.grid_crs is None) != (self.map_crs is None):
            raise InputError("a georeference needs both coordinate systems or neither")

    def from_map(self, x: float, y: float) -> Point:
        return self._to_cell(*_transform(self.map_crs, self.grid_crs, x, y))

    def to_map(self, column: float, row: float) -> Point:
        return _transform(self.grid_crs, self.map_crs, *self._to_grid(column, row))

    def from_lonlat(self, lon: float, lat: float) -> Point:
        if not (abs(lon) <= 360 and abs(lat) <= 90):
            raise InputError(f"{lon:g},{lat:g} is not a longitude and a latitude, in that order")
        return self._to_cell(*_transform(self._lonlat_crs(), self.grid_crs, lon, lat))

    def to_lonlat(self, column: float, row: float) -> Point:
        return _transform(self.grid_crs, self._lonlat_crs(), *self._to_grid(column, row))

    def _to_cell(self, x: float, y: float) -> Point:
        return (x - self.x) / self.step, (self.y - y) / self.step

    def _to_grid(self, column: float, row: float) -> Point:
        return self.x + float(column) * self.step, self.y - float(row) * self.step

    def _lonlat_crs(self) -> str:
        if self.grid_crs is None:
            raise InputError(
                "the file names no coordinate system, so longitude and latitude are unknown; "
                "give it with crs (--crs), such as EPSG:32632"
            )
        return str(import_rasterio().crs.CRS.from_epsg(4326).to_wkt())


def _transform(source: str | None, target: str | None, x: float, y: float) -> Point:
    if source == target:
        return float(x), float(y)
    failure = f"the point {x:g},{y:g} cannot be converted"
    with gdal(failure) as rasterio:
        # Only WKT is parsed: other spellings of a CRS can name a file or a URL.
        parse = rasterio.crs.CRS.from_wkt
        (new_x,), (new_y,) = rasterio.warp.transform(parse(source), parse(target), [x], [y])
    if not (math.isfinite(new_x) and math.isfinite(new_y)):
        raise InputError(f"{failure}: it lies outside the map's projection")
    return new_x, new_y

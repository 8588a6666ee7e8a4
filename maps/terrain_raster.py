"""Elevation files, through rasterio: GeoTIFF, ESRI ASCII grids, SRTM tiles and grey PNGs."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from highground.game.errors import InputError
from highground.game.inputs import StrPath
from highground.maps.terrain import Heights, Terrain
from highground.maps.terrain_geo import gdal, import_rasterio
from highground.maps.terrain_grid import Placing, parse_crs, place, unit_m
from highground.maps.terrain_text import check_ascii_grid
from highground.maps.terrain_tiff import is_whole_terrain, read_whole_terrain

_TIFF = "GTiff", "a GeoTIFF"
_SRTM = "SRTMHGT", "a whole SRTM tile, named for its corner like N42E001.hgt or N42E001.hgt.zip"
# GDAL's driver for each suffix, and what it expects. No other driver may look at the file.
DRIVERS = {
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".asc": ("AAIGrid", "an ESRI grid (ASCII with no byte order mark, beginning with ncols)"),
    ".hgt": _SRTM,
    ".zip": _SRTM,
    ".png": ("PNG", "a PNG"),
}
MAX_SOURCE_SIDE = 131_072
# These mean no data even where the file does not say so, unless they scale to a likely height.
USUAL_VOIDS = (-99999.0, -32768.0, -32767.0, -9999.0, 32767.0, 65535.0)
LOWEST_LAND_M, HIGHEST_LAND_M = -500.0, 9000.0
_HUGE = 1e30
_LARGEST_TILE_BYTES = 2 * 7201**2
_SPARE_BLOCK_CELLS = 4096**2
_FOOT_M, _SURVEY_FOOT_M = 0.3048, 1200 / 3937
_STRIP_CELLS, _LARGEST_BLOCK = 1 << 19, 64
_GDAL_CACHE_BYTES, _WARP_MB = 32 << 20, 16


@dataclass(frozen=True)
class _Encoding:
    """A stored value is no data if it is one of `voids`, and otherwise value * scale + offset."""

    scale: float
    offset_m: float
    voids: list[float]


def read_raster(
    path: Path,
    *,
    cell_m: float | None,
    crs: str | int | None,
    nodata: float | None,
    z_scale: float | None,
) -> Terrain:
    driver, expected = DRIVERS[path.suffix.lower()]
    options = {"driver": driver} | ({"DATATYPE": "Float64"} if driver == "AAIGrid" else {})
    with (
        gdal(f"this cannot be read as {expected}") as rasterio,
        warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning),
        _unzipped(path) if path.suffix.lower() == ".zip" else nullcontext(path.absolute()) as name,
    ):
        with rasterio.open(name, **options) as file:
            _check_bands(file)
            system, transform = file.crs if crs is None else parse_crs(crs), file.transform
            _check_scales(file, cell_m, crs, z_scale)
            placing = place(file.width, file.height, transform, system, cell_m)
            encoding = _encoding(file, system, nodata, z_scale)
            if driver == "AAIGrid":
                check_ascii_grid(path, file.width, file.height)
        across, down = _block(file, placing)
        # Cells are read with no side files in sight: a mask or an overview may point at a URL.
        alone = rasterio.Env(
            GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR",
            GDAL_PAM_ENABLED=False,
            GDAL_CACHEMAX=_GDAL_CACHE_BYTES,
        )
        with alone, rasterio.open(name, **options) as file:
            south_up = transform.e > 0 and not (placing.warped or transform.is_identity)
            heights = np.empty((file.height // down, file.width // across), np.float32)
            _read_heights(file, encoding, across, down, heights[::-1] if south_up else heights)
            if is_whole_terrain(file):
                return read_whole_terrain(file, heights, placing)
        if placing.warped:
            heights = _warp(heights, transform @ transform.scale(across, down), placing)
    return Terrain(
        heights,
        np.zeros(heights.shape, np.uint8),
        placing.cell_m,
        name=re.sub(r"(?i)\.hgt$", "", path.stem),
        georeference=placing.georeference,
    )


@contextmanager
def _unzipped(path: Path) -> Iterator[str]:
    """A name for the tile in an archive. GDAL's own unzipping can crash on a damaged one."""
    try:
        with zipfile.ZipFile(path) as archive:
            tiles = [item for item in archive.infolist() if item.filename.lower().endswith(".hgt")]
            tiles = [item for item in tiles if _corner(item.filename) == _corner(path)]
            if not tiles or tiles[0].file_size > _LARGEST_TILE_BYTES:
                raise InputError(f"this cannot be read as {_SRTM[1]}")
            if tiles[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("its kind of compression is not read; unzip it first")
            with archive.open(tiles[0]) as tile:
                data = tile.read(tiles[0].file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"the archive is damaged: {error}") from None
    with import_rasterio().MemoryFile(data, filename=f"{_corner(path)}.hgt") as memory:
        yield memory.name


def _corner(name: StrPath) -> str:
    return Path(name).name[:7].upper()


def _check_bands(file: Any) -> None:
    kinds = [kind.name for kind in file.colorinterp if kind.name != "alpha"]
    if {"red", "palette"} & set(kinds) or not kinds or file.dtypes[0].startswith("complex"):
        raise InputError("this is a picture, not heights; export one grey band of 16 bits or more")
    if max(file.width, file.height) > MAX_SOURCE_SIDE:
        raise InputError(
            f"the raster is {file.width}x{file.height}, too large even for cell_m (--cell-m) to "
            f"resample; crop it to {MAX_SOURCE_SIDE} cells a side"
        )
    # GDAL makes room for a whole block, with every band that is woven into it.
    rows, columns = file.block_shapes[0]
    bands = file.count if file.profile.get("interleave") == "pixel" else 1
    if rows * columns * bands > 4 * file.width * file.height + _SPARE_BLOCK_CELLS:
        raise InputError(
            f"it is stored in blocks of {columns}x{rows}x{bands} values, far more than its "
            f"{file.width}x{file.height} cells need; export the heights alone, in smaller tiles"
        )


def _check_scales(file: Any, cell_m: float | None, crs: object, z_scale: float | None) -> None:
    if file.driver == "PNG" and z_scale is None and file.scales[0] == 1:
        wanted = "the metres in one grey level with z_scale (--z-scale)"
        if cell_m is None and file.transform.is_identity:
            wanted = f"the width of a pixel in metres with cell_m (--cell-m), and {wanted}"
        raise InputError(f"a PNG holds no scale; give {wanted}")
    if crs is not None and file.transform.is_identity:
        raise InputError("the file holds no coordinates for crs (--crs) to apply to")


def _encoding(file: Any, crs: Any, nodata: float | None, z_scale: float | None) -> _Encoding:
    metres = z_scale or _height_unit_m(file.units[0], crs)
    scale, offset_m = file.scales[0] * metres, file.offsets[0] * metres
    voids = [v for v in USUAL_VOIDS if not LOWEST_LAND_M <= v * scale + offset_m <= HIGHEST_LAND_M]
    return _Encoding(scale, offset_m, voids + [v for v in (file.nodata, nodata) if v is not None])


def _height_unit_m(unit: str | None, crs: Any) -> float:
    name = (unit or "").strip().lower()
    if re.fullmatch(r"m|met(er|re)s?", name):
        return 1.0
    if re.search(r"ft|f(oo|ee)t", name):
        return _SURVEY_FOOT_M if "us" in name else _FOOT_M
    if name in (parts := {"dm": 0.1, "cm": 0.01, "mm": 0.001}):
        return parts[name]
    metres = unit_m(crs)
    if metres != 1:
        warnings.warn(
            f"the file gives no unit of height, so that of its grid ({metres:.4g} m) is assumed; "
            "set z_scale (--z-scale) to 1 if heights are in metres",
            stacklevel=5,
        )
    return metres


def _block(file: Any, placing: Placing) -> tuple[int, int]:
    """How many of the file's columns and rows to average into one, so that it need not fit."""
    if not placing.warped:
        return 1, 1
    across, down = (
        max(1, min(int(placing.cell_m / span_m), _LARGEST_BLOCK, cells // 2))
        for span_m, cells in zip(placing.source_m, (file.width, file.height), strict=True)
    )
    return across, down


def _read_heights(file: Any, encoding: _Encoding, across: int, down: int, heights: Heights) -> None:
    """Fill `heights` strip by strip. A block with any void in it has no data."""
    rows, columns = heights.shape
    strip = max(1, _STRIP_CELLS // (file.width * down))
    for row in range(0, rows, strip):
        end = min(row + strip, rows)
        stored = file.read(1, window=((row * down, end * down), (0, columns * across)), masked=True)
        values = stored.data.astype(np.float64)
        void = np.ma.getmaskarray(stored) | ~(np.abs(values) < _HUGE)
        with np.errstate(over="ignore"):
            for value in encoding.voids:
                void |= stored.data == value
            values[void] = np.nan
            blocks = values.reshape(end - row, down, columns, across).mean(axis=(1, 3))
            heights[row:end] = blocks * encoding.scale + encoding.offset_m


def _warp(source: Heights, transform: Any, placing: Placing) -> Heights:
    """Voids are left to spread through the interpolation, so that thin ones never close."""
    rasterio, grid = import_rasterio(), placing.georeference
    assert grid is not None
    heights = np.full((placing.height, placing.width), np.nan, np.float32)
    half, any_plane = grid.step / 2, "EPSG:3857"
    rasterio.warp.reproject(
        source,
        heights,
        src_transform=transform,
        src_crs=grid.map_crs or any_plane,
        dst_transform=rasterio.Affine(grid.step, 0, grid.x - half, 0, -grid.step, grid.y + half),
        dst_crs=grid.grid_crs or any_plane,
        resampling=rasterio.warp.Resampling.bilinear,
        init_dest_nodata=False,
        warp_mem_limit=_WARP_MB,
    )
    heights[np.isnan(heights)] = np.nan
    return heights

"""Terrain by name: a generated valley, or a file whose suffix says what it is."""

import math
from pathlib import Path

from highground.game.errors import InputError, unknown
from highground.game.inputs import StrPath, file_size, located, typed_path
from highground.maps.terrain import Terrain, check_cell_size
from highground.maps.terrain_raster import DRIVERS, read_raster
from highground.maps.terrain_text import read_moving_ai
from highground.maps.valley import generate_valley

TERRAIN_SUFFIXES = (*DRIVERS, ".map")


def is_terrain(source: StrPath) -> bool:
    """Whether a map's name is one for `load_terrain`, and not a board's.

    >>> is_terrain("valley:7"), is_terrain("alps.TIF"), is_terrain("quarry")
    (True, True, False)
    """
    return _valley_seed(source) is not None or Path(source).suffix.lower() in TERRAIN_SUFFIXES


def _valley_seed(source: StrPath) -> str | None:
    kind, colon, seed = source.partition(":") if isinstance(source, str) else ("", "", "")
    if kind.strip().lower() != "valley":
        return None
    return seed if colon else "0"


def load_terrain(
    source: StrPath,
    *,
    folder: Path = Path(),
    cell_m: float | None = None,
    crs: str | int | None = None,
    nodata: float | None = None,
    z_scale: float | None = None,
) -> Terrain:
    """`valley`, `valley:SEED`, or a file by its path from `folder`.

    `cell_m` resamples a raster whose scale is known, and states the scale of any other. `crs`
    replaces the file's coordinate system. `nodata` is one more stored value that means no data.
    `z_scale` is the metres in one unit of height.
    """
    if (seed := _valley_seed(source)) is not None:
        refuse_options("a generated valley", cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
        return generate_valley(seed)
    if isinstance(source, str) and "://" in source:
        raise InputError(f"{source}: only local files are read; download it first")
    path = typed_path(source, folder)
    suffix = path.suffix.lower()
    if not (suffix or path.exists() or len(Path(source).parts) > 1):
        raise unknown("terrain", str(source), ["valley"])
    with located(path):
        size = file_size(path)
        if suffix not in TERRAIN_SUFFIXES:
            raise InputError(f"a terrain file's name ends in one of {' '.join(TERRAIN_SUFFIXES)}")
        if not size:
            raise InputError("the file is empty")
        if cell_m is not None:
            check_cell_size(cell_m)
        if z_scale is not None and not (math.isfinite(z_scale) and z_scale):
            raise InputError(f"z_scale (--z-scale) is {z_scale:g}; it must be finite and not 0")
        if suffix == ".map":
            refuse_options("a Moving AI map", crs=crs, nodata=nodata, z_scale=z_scale)
            return read_moving_ai(path, cell_m or 5.0)
        return read_raster(path, cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)


def refuse_options(what: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} (--{name.replace('_', '-')}) does not apply to {what}")

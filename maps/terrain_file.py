"""Terrain by name: a generated valley, or a file whose suffix says what it is."""

import math
from pathlib import Path

from highground.game.errors import InputError, unknown
from highground.game.inputs import StrPath, located
from highground.maps.terrain import Terrain, check_cell_size
from highground.maps.terrain_raster import DRIVERS, read_raster
from highground.maps.terrain_text import read_moving_ai
from highground.maps.valley import generate_valley

TERRAIN_SUFFIXES = (*DRIVERS, ".map")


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
    if isinstance(source, str):
        kind, colon, seed = source.partition(":")
        if kind.strip().lower() == "valley":
            _refuse("a generated valley", cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
            return generate_valley(seed if colon else 0)
        if "://" in source:
            raise InputError(f"{source}: only local files are read; download it first")
    path = folder / Path(source).expanduser()
    suffix = path.suffix.lower()
    if not (suffix or path.exists() or len(Path(source).parts) > 1):
        raise unknown("terrain", str(source), ["valley"])
    with located(path):
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("this is not a file")
        if suffix not in TERRAIN_SUFFIXES:
            raise InputError(f"a terrain file's name ends in one of {' '.join(TERRAIN_SUFFIXES)}")
        if not size:
            raise InputError("the file is empty")
        if cell_m is not None:
            check_cell_size(cell_m)
        if z_scale is not None and not (math.isfinite(z_scale) and z_scale):
            raise InputError(f"z_scale (--z-scale) is {z_scale:g}; it must be finite and not 0")
        if suffix == ".map":
            _refuse("a Moving AI map", crs=crs, nodata=nodata, z_scale=z_scale)
            return read_moving_ai(path, cell_m or 5.0)
        return read_raster(path, cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)


def _refuse(what: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name} (--{name.replace('_', '-')}) does not apply to {what}")

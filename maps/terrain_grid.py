"""Choosing the grid of square, north-up cells that a raster is put on, and measuring it."""

import math
import re
from dataclasses import dataclass
from typing import Any

from highground.game.errors import InputError
from highground.maps.terrain import MAX_SIDE, check_cell_size, check_size
from highground.maps.terrain_geo import Georeference, gdal, import_rasterio

# A raster keeps its own grid while its cells are this nearly square and true to scale.
SQUARE_WITHIN, TRUE_WITHIN = 0.001, 0.01
WIDEST_M = 2_000_000.0
_LARGEST_DEGREE_STEP = 0.1


@dataclass(frozen=True)
class Placing:
    """The grid to fill. If `warped`, it is not the file's own, whose cells measure `source_m`."""

    width: int
    height: int
    cell_m: float
    georeference: Georeference | None
    warped: bool = False
    source_m: tuple[float, float] = (0.0, 0.0)


def parse_crs(crs: str | int) -> Any:
    """A code, WKT or a PROJ string. GDAL's other spellings can name a file or a URL."""
    text = str(crs).strip()
    with gdal(f"crs (--crs) {text[:40]!r} is not a coordinate system such as EPSG:4326") as rio:
        if code := re.fullmatch(r"(?:([A-Za-z]+):\s*)?([0-9]{1,9})", text):
            return rio.crs.CRS.from_authority((code[1] or "EPSG").upper(), code[2])
        return (rio.crs.CRS.from_proj4 if text.startswith("+") else rio.crs.CRS.from_wkt)(text)


def unit_m(crs: Any) -> float:
    """The metres in one unit of a flat coordinate system; 1 for any other."""
    return float(crs.units_factor[1]) if crs and not crs.is_geographic else 1.0


def is_on_earth(crs: Any) -> bool:
    return bool(crs and (crs.is_geographic or crs.is_projected))


def place(width: int, height: int, transform: Any, crs: Any, cell_m: float | None) -> Placing:
    """`transform` takes the corner of a cell to the coordinates of `crs`, which may be None."""
    if not all(map(math.isfinite, transform)) or transform.is_degenerate:
        raise InputError("the file's origin or cell size is 0 or not a number")
    if doubt := _doubt_about_scale(width, height, transform, crs):
        if cell_m is None:
            raise InputError(doubt)
        check_size(width, height)
        grid = None if transform.is_identity else _own(transform, None, height)
        return Placing(width, height, cell_m, grid)
    map_crs = crs.to_wkt() if is_on_earth(crs) else None
    grid_crs, metres = map_crs, unit_m(crs)
    middle = width / 2, height / 2
    probes = [transform @ (middle[0] + c, middle[1] + r) for c in (0, 1) for r in (0, 1)]
    spans_m = [metres * math.dist(probes[0], probe) for probe in probes[1:]]
    if map_crs:
        local = _local_crs(crs, *probes[0])
        on_ground = _convert(crs, local, probes)
        true_m = [math.dist(on_ground[0], probe) for probe in on_ground[1:]]
        errors = [abs(span / true - 1) for span, true in zip(spans_m, true_m, strict=True) if true]
        if crs.is_geographic or max(errors, default=1) > TRUE_WITHIN:
            grid_crs, metres, spans_m = local, 1.0, true_m
    down_m, across_m, _ = spans_m
    if (
        grid_crs == map_crs
        and transform.b == transform.d == 0 < transform.a
        and math.isclose(across_m, down_m, rel_tol=SQUARE_WITHIN)
        and math.isclose(cell_m or across_m, across_m, rel_tol=1e-6)
    ):
        own_m = metres * transform.a
        _check_fit(width, height, own_m)
        return Placing(width, height, own_m, _own(transform, map_crs, height))

    cell_m = cell_m or float(f"{math.sqrt(across_m * down_m):.3g}")
    check_cell_size(cell_m)
    outline = [transform @ (width * c / 8, height * r / 8) for c in range(9) for r in range(9)]
    if grid_crs != map_crs:
        if max(width * across_m, height * down_m) > WIDEST_M:
            raise InputError(
                f"the raster spans over {WIDEST_M / 1000:g} km, too far to lay flat; crop it, "
                "or correct its coordinate system with crs (--crs)"
            )
        outline = _convert(crs, grid_crs, outline)
    xs, ys = zip(*outline, strict=True)
    step = cell_m / metres
    columns, rows = (round((max(values) - min(values)) / step) for values in (xs, ys))
    _check_fit(columns, rows, cell_m)
    grid = Georeference(min(xs) + step / 2, max(ys) - step / 2, step, grid_crs, map_crs)
    return Placing(columns, rows, cell_m, grid, warped=True, source_m=(across_m, down_m))


def _doubt_about_scale(width: int, height: int, transform: Any, crs: Any) -> str | None:
    if transform.is_identity:
        return "the file does not say how wide its cells are; give metres with cell_m (--cell-m)"
    x, y = transform @ (width / 2, height / 2)
    step = math.hypot(transform.a, transform.d)
    if not crs and step < _LARGEST_DEGREE_STEP and abs(x) <= 360 and abs(y) <= 90:
        return (
            f"cells of {step:g} look like degrees, but the file names no coordinate system; "
            "give it with crs (--crs), such as EPSG:4326, or state metres with cell_m (--cell-m)"
        )
    return None


def _own(transform: Any, crs: str | None, height: int) -> Georeference:
    """The file's own grid. A south-up one is turned over, so its last row comes first."""
    x, y = transform @ (0.5, height - 0.5 if transform.e > 0 else 0.5)
    return Georeference(x, y, math.hypot(transform.a, transform.d), crs, crs)


def _local_crs(crs: Any, x: float, y: float) -> str:
    """A projection that is true to scale, with north up, around this point."""
    ((lon, lat),) = _convert(crs, "EPSG:4326", [(x, y)])
    if abs(lat) > 90 or abs(lon) > 360:
        raise InputError(
            f"the middle of the raster, {x:g},{y:g}, is not a longitude and a latitude; "
            "give the right coordinate system with crs (--crs)"
        )
    proj = f"+proj=tmerc +lon_0={lon:.6f} +lat_0={lat:.6f} +datum=WGS84 +units=m"
    return str(import_rasterio().crs.CRS.from_proj4(proj).to_wkt())


def _convert(source: Any, target: Any, points: list[Any]) -> list[Any]:
    failure = "the raster lies outside its coordinate system; give the right one with crs (--crs)"
    with gdal(failure) as rasterio:
        xs, ys = rasterio.warp.transform(source, target, *zip(*points, strict=True))
    if not all(map(math.isfinite, (*xs, *ys))):
        raise InputError(failure)
    return list(zip(xs, ys, strict=True))


def _check_fit(width: int, height: int, cell_m: float) -> None:
    if max(width, height) > MAX_SIDE:
        enough_m = cell_m * max(width, height) / MAX_SIDE
        raise InputError(
            f"the terrain would be {width}x{height} cells of {cell_m:g} m, past the limit of "
            f"{MAX_SIDE} a side; crop it, or resample it with cell_m (--cell-m) of "
            f"{math.ceil(enough_m * 10) / 10:g} or more"
        )
    check_size(width, height)
    check_cell_size(cell_m)

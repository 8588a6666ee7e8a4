"""Mountain ground: a raster of heights and land cover."""

from collections.abc import Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from highground.game.errors import InputError
from highground.maps.terrain_geo import Georeference, Point

MAX_SIDE = 8192
MIN_CELL_M, MAX_CELL_M = 0.01, 10_000.0
MAX_HEIGHT_M = 100_000.0

Cell = tuple[int, int]
Heights = NDArray[np.float32]
Covers = NDArray[np.uint8]


class Cover(IntEnum):
    """What lies on the ground of a cell. BUILT is the ground of a village or a base."""

    OPEN = 0
    TRAIL = 1
    FIELD = 2
    SCRUB = 3
    FOREST = 4
    SCREE = 5
    FORD = 6
    BUILT = 7
    RIVER = 8
    WALL = 9


IMPASSABLE_COVER = (Cover.RIVER, Cover.WALL)


def check_size(width: int, height: int) -> None:
    if not (2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE):
        raise InputError(
            f"the terrain is {width}x{height}; each side must be from 2 to {MAX_SIDE} cells"
        )


def check_cell_size(cell_m: float) -> None:
    if not MIN_CELL_M <= cell_m <= MAX_CELL_M:
        raise InputError(
            f"a cell of {cell_m:g} m is out of range; cell_m (--cell-m) must be "
            f"from {MIN_CELL_M:g} to {MAX_CELL_M:g}"
        )


class Terrain:
    """Checked, read-only ground. Arrays are indexed [row, column]; points are (column, row).

    Whole numbers are cell centres, and row 0 is at the top. A height of NaN is no data.
    The constructor keeps the arrays that it is given, and locks them; `from_heights` copies.
    """

    def __init__(
        self,
        heights: Heights,
        cover: Covers,
        cell_m: float,
        *,
        name: str = "Terrain",
        landmarks: Mapping[str, Cell] | None = None,
        georeference: Georeference | None = None,
    ) -> None:
        if heights.dtype != np.float32 or cover.dtype != np.uint8 or heights.ndim != 2:
            raise InputError("expected grids of float32 and uint8; from_heights takes any array")
        self.height, self.width = heights.shape
        check_size(self.width, self.height)
        check_cell_size(cell_m)
        _check_cover(cover, heights.shape)
        self.min_m, self.max_m = _height_range(heights)
        self.heights, self.cover = np.ascontiguousarray(heights), np.ascontiguousarray(cover)
        self.heights.flags.writeable = self.cover.flags.writeable = False
        self.cell_m, self.name, self.georeference = float(cell_m), name, georeference
        self._landmarks = {key: (int(c), int(r)) for key, (c, r) in (landmarks or {}).items()}
        for key, (column, row) in self._landmarks.items():
            if not (0 <= column < self.width and 0 <= row < self.height):
                raise InputError(
                    f"landmark {key!r} at {column, row} is off the "
                    f"{self.width}x{self.height} terrain"
                )

    @classmethod
    def from_heights(
        cls, array: ArrayLike, cell_m: float = 5.0, cover: ArrayLike | None = None
    ) -> Self:
        """Ground from rows of heights in metres. NaN, infinite and masked cells have no data.

        >>> Terrain.from_heights([[0, 1, 2], [1, 2, float("nan")]]).max_m
        2.0
        """
        given = _grid("heights", array, "iuf", "numbers")
        with np.errstate(over="ignore"):
            heights = np.array(given, dtype=np.float32, order="C")
        # Every NaN is written again, because their bits differ between machines.
        heights[~np.isfinite(heights)] = np.nan
        if np.ma.is_masked(given):
            heights[np.ma.getmaskarray(given)] = np.nan
        if cover is None:
            return cls(heights, np.zeros(heights.shape, np.uint8), cell_m)
        kinds = _grid("cover", cover, "iu", "Cover values")
        _check_cover(kinds, heights.shape)
        return cls(heights, np.array(kinds, dtype=np.uint8, order="C"), cell_m)

    @property
    def landmarks(self) -> Mapping[str, Cell]:
        """Named cells. A generated valley has "gate", "base", "village_1"..., "ford_1"..."""
        return MappingProxyType(self._landmarks)

    def from_map(self, x: float, y: float) -> Point:
        """The (column, row) of a point in the coordinates of the source file."""
        return self._placed().from_map(x, y)

    def to_map(self, column: float, row: float) -> Point:
        return self._placed().to_map(column, row)

    def from_lonlat(self, lon: float, lat: float) -> Point:
        """The (column, row) of a point in degrees east and north, on WGS 84."""
        return self._placed().from_lonlat(lon, lat)

    def to_lonlat(self, column: float, row: float) -> Point:
        return self._placed().to_lonlat(column, row)

    def _placed(self) -> Georeference:
        if self.georeference is None:
            raise InputError(
                f"{self.name!r} has no place on any map: give points as column,row, "
                "or load a georeferenced file such as a GeoTIFF"
            )
        return self.georeference

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Unpickled arrays are writable, and numba would compile every kernel again for them.
        self.__dict__.update(state)
        self.heights.flags.writeable = self.cover.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Terrain {self.name!r}, {self.width}x{self.height} cells of {self.cell_m:g} m>"


def _grid(what: str, values: ArrayLike, kinds: str, expected: str) -> NDArray[Any]:
    complaint = InputError(f"{what} must be rows of {expected}, all of one length")
    try:
        grid = np.asanyarray(values)
    except ValueError:
        raise complaint from None
    if grid.ndim != 2 or grid.dtype.kind not in kinds:
        raise complaint
    check_size(grid.shape[1], grid.shape[0])
    return grid


def _check_cover(cover: NDArray[Any], shape: tuple[int, ...]) -> None:
    if cover.shape != shape:
        raise InputError(f"cover has the shape {cover.shape}, but heights has {shape}")
    for value in (int(cover.min()), int(cover.max())):
        if not 0 <= value <= max(Cover):
            raise InputError(f"cover holds {value}; Cover values are from 0 to {max(Cover)}")


def _height_range(heights: Heights) -> tuple[float, float]:
    # Not nanmin: a signalling NaN in a damaged save makes it forget the values before it.
    known = np.isnan(heights)
    np.logical_not(known, out=known)
    low = float(heights.min(where=known, initial=np.inf))
    high = float(heights.max(where=known, initial=-np.inf))
    if low > high:
        raise InputError("no cell has a height: the whole terrain is no data")
    for value in (low, high):
        if abs(value) > MAX_HEIGHT_M:
            raise InputError(
                f"a height of {value:g} m is past the limit of {MAX_HEIGHT_M:g} m; mark no data "
                "with NaN or nodata (--nodata), and convert other units with z_scale (--z-scale)"
            )
    return low, high

"""A terrain at the resolution of a picture."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highground.maps import Cover, Terrain

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]


class Window(NamedTuple):
    """A rectangle of cells. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Overview:
    """An item stands for a block of cells. Shares, unlike samples, never miss a thin wall."""

    heights: Floats  # The mean of those known, or NaN.
    cover: NDArray[np.uint8]  # Of the first cell.
    no_data: Floats  # These three are shares of the block, and do not overlap.
    river: Floats
    impassable: Floats


def overview(terrain: Terrain, passable: Mask, window: Window, across: int, down: int) -> Overview:
    """In blocks of `across` by `down` cells; the last ones may be smaller."""
    cells = np.s_[window.top : window.bottom, window.left : window.right]
    heights, cover = terrain.heights[cells], terrain.cover[cells]
    columns = np.arange(0, heights.shape[1], across)

    def means(values: NDArray[Any]) -> Floats:
        # Strip by strip, or numpy would first widen the whole raster to floats.
        strips = [values[top : top + down].mean(axis=0) for top in range(0, len(values), down)]
        sums = np.add.reduceat(np.array(strips, np.float32), columns, axis=1)
        return (sums / np.diff(columns, append=heights.shape[1])).astype(np.float32)

    known = ~np.isnan(heights)
    river = known & (cover == Cover.RIVER)
    known_share = means(known)
    with np.errstate(invalid="ignore"):
        mean_heights = means(np.where(known, heights, 0)) / known_share
    blocked = known & ~river & ~passable[cells]
    return Overview(
        mean_heights, cover[::down, ::across], 1 - known_share, means(river), means(blocked)
    )

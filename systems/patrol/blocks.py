"""Coarse grids that keep the shape of the ground.

A block's node stands for the largest connected piece of its passable cells, and two nodes are
linked only where their cells meet. What becomes of a lesser piece depends on the grid:

- COARSE drops it. A field never hops a river, however thin, and finds a ford, however narrow,
  unless the only way to it is through such a piece.
- CORRIDOR drops only the cells that there is a way round. It has every route that the fine grid
  has, and now and then a false one, which the search of cells finds out.
"""

import numpy as np

from highground.game.jit import helper, threaded_kernel
from highground.systems.patrol.land import (
    ACROSS,
    COARSE,
    DOWN,
    EAST,
    NO_NODE,
    SOUTH,
    Land,
    cell_at,
    cell_of,
)

_UNLISTED = 128  # A bit of `Land.joined`, set only while a block's pieces are being listed.


def _has_a_way_round(ring: int) -> bool:
    """Whether a cell's neighbours along the axes are connected without it. Bit n is way n."""
    sides = sum(ring >> way & 1 for way in range(0, 8, 2))
    corners = sum(ring * 257 >> way & 7 == 7 for way in range(0, 8, 2))
    return sides - corners <= 1


_HAS_A_WAY_ROUND = np.array([_has_a_way_round(ring) for ring in range(256)], np.uint8)


@helper
def _list_pieces(land: Land, corner: int, columns: int, rows: int) -> tuple[int, int, int]:
    """List a block's passable cells in `land.pieces`, piece by piece.

    Returns where the largest piece begins and ends, and where the list ends.
    """
    joined, pieces, pitch = land.joined, land.pieces, int(land.pitch)
    first, last, count = 0, 0, 0
    for row in range(rows):
        for cell in range(corner + row * pitch, corner + row * pitch + columns):
            joined[cell] |= (joined[cell] & 1) * _UNLISTED
    for row in range(rows):
        for seed in range(corner + row * pitch, corner + row * pitch + columns):
            begun = taken = count
            pieces[count] = seed
            count += int(joined[seed] >= _UNLISTED)
            joined[seed] &= _UNLISTED - 1
            while taken < count:
                for way in range(0, 8, 2):
                    cell = pieces[taken] + DOWN[way] * pitch + ACROSS[way]
                    pieces[count] = cell
                    count += int(joined[cell] >= _UNLISTED)
                    joined[cell] &= _UNLISTED - 1
                taken += 1
            if count - begun > last - first:
                first, last = begun, count
    return first, last, count


@helper
def _drop_lesser_pieces(land: Land, level: int, corner: int, columns: int, rows: int) -> None:
    joined, pitch = land.joined, int(land.pitch)
    first, last, count = _list_pieces(land, corner, columns, rows)
    dropping = True
    while dropping:
        dropping = False
        for index in range(count):
            cell = int(land.pieces[index])
            if first <= index < last or not joined[cell] >> level & 1:
                continue
            ring = 0
            for way in range(8):
                ring |= (int(joined[cell + DOWN[way] * pitch + ACROSS[way]]) >> level & 1) << way
            if level == COARSE or _HAS_A_WAY_ROUND[ring]:
                joined[cell] ^= 1 << level
                dropping = True


@helper
def _sum_up_block(land: Land, level: int, node: int, corner: int, columns: int, rows: int) -> int:
    """Describe a block by its joined cells, and link it west and north. Returns their number."""
    joined, pitch = land.joined, int(land.pitch)
    count, height_m, footing, ease, west, north = 0, 0.0, 0, 0, 0, 0
    for row in range(rows):
        for column in range(columns):
            cell = corner + row * pitch + column
            if joined[cell] >> level & 1:
                count += 1
                height_m += np.float64(land.heights[cell])
                footing = max(footing, int(land.footing[cell]))  # A walker keeps to the trail.
                ease += int(land.ease[cell])
                west |= 0 if column else int(joined[cell - 1])
                north |= 0 if row else int(joined[cell - pitch])
    share, above = 1.0 / max(count, 1), node - int(land.grids[level].pitch)
    land.heights[node], land.footing[node] = height_m * share, footing
    land.ease[node] = int(ease * share + 0.5)
    land.exits[node - 1] = (west >> level & 1) << EAST
    land.exits[above] = land.exits[above] & 1 << EAST | (north >> level & 1) << SOUTH
    return count


@threaded_kernel
def gather_blocks(land: Land, level: int) -> None:
    """Fill in a coarse grid that is laid out and zeroed, with every passable cell joined to it."""
    grid = land.grids[level]
    stride = int(grid.stride)
    for down in range(grid.height):
        rows = min(stride, int(land.height) - down * stride)
        for across in range(grid.width):
            columns = min(stride, int(land.width) - across * stride)
            node = int(grid.start) + (down + 1) * int(grid.pitch) + across + 1
            corner, sifted = cell_of(land, across * stride, down * stride), False
            while _sum_up_block(land, level, node, corner, columns, rows) < rows * columns:
                if sifted:
                    break
                _drop_lesser_pieces(land, level, corner, columns, rows)
                sifted = True


@helper
def node_at(land: Land, level: int, x: float, y: float) -> int:
    """The node that stands for a point, or else one a short straight walk away, or NO_NODE."""
    grid, pitch, cell = land.grids[level], int(land.pitch), cell_at(land, x, y)
    stride, open_ways = int(grid.stride), 255
    for steps in range(2 * stride):
        for way in range(8):
            if open_ways >> way & 1:
                reached = cell + steps * (DOWN[way] * pitch + ACROSS[way])
                if land.joined[reached] >> level & 1:
                    across, down = (reached % pitch - 1) // stride, (reached // pitch - 1) // stride
                    return int((down + 1) * grid.pitch + across + 1)
                open_ways &= int(land.exits[reached]) | ~(1 << way)
    return NO_NODE

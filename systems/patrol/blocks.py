"""Coarse grids that keep the shape of the ground.

A block's node stands for the largest connected piece of its passable cells, and two nodes are
linked only where their pieces meet. So a coarse route never hops a river, however thin, and it
finds a ford, however narrow, unless that lies in a block's lesser piece.
"""

import numpy as np

from highground.game.jit import helper, threaded_kernel
from highground.systems.patrol.land import (
    ACROSS,
    DOWN,
    EAST,
    NO_NODE,
    SOUTH,
    Land,
    cell_at,
    cell_of,
)

_SEEN = 128  # A bit of `Land.joined`, set only while a block is being gathered.


@helper
def open_exits(land: Land, level: int) -> None:
    """Given each node's east and south exits, work out the other six.

    On the fine grid a diagonal needs both ways round its corner. Between blocks one is enough.
    """
    grid = land.grids[level]
    exits, pitch = land.exits[grid.start :], int(grid.pitch)
    north_west, north, north_east = exits[0:], exits[1:], exits[2:]
    west, here, east = exits[pitch:], exits[pitch + 1 :], exits[pitch + 2 :]
    south_west, south = exits[2 * pitch :], exits[2 * pitch + 1 :]
    enough = 2 if grid.stride == 1 else 1
    for node in range(grid.nodes - 2 * pitch - 2):
        e, s = here[node] & 1, here[node] >> SOUTH & 1
        w, n = west[node] & 1, north[node] >> SOUTH & 1
        se = (e & east[node] >> SOUTH) + (s & south[node]) >= enough
        sw = (w & west[node] >> SOUTH) + (s & south_west[node]) >= enough
        nw = (w & north_west[node] >> SOUTH) + (n & north_west[node]) >= enough
        ne = (e & north_east[node] >> SOUTH) + (n & north[node]) >= enough
        here[node] |= np.uint8(2 * int(se) + 8 * int(sw) + 32 * int(nw) + 128 * int(ne))
        here[node] |= 16 * w + 64 * n


@helper
def _flood_piece(land: Land, corner: int, columns: int, rows: int, seed: int, bit: int) -> int:
    """Set a bit in the cells that a seed reaches within its block. Returns how many they are."""
    joined, exits, pitch = land.joined, land.exits, int(land.pitch)
    waiting, count, taken = land.piece, 1, 0
    waiting[0] = seed
    joined[corner + (seed >> 8) * pitch + (seed & 255)] |= bit
    while taken < count:
        column, row = int(waiting[taken]) & 255, int(waiting[taken]) >> 8
        taken += 1
        open_ways = exits[corner + row * pitch + column]
        for way in range(0, 8, 2):
            c, r = column + ACROSS[way], row + DOWN[way]
            cell = corner + r * pitch + c
            if open_ways >> way & 1 and 0 <= c < columns and 0 <= r < rows:
                waiting[count] = r << 8 | c
                count += int(joined[cell] & bit == 0)
                joined[cell] |= bit
    return count


@helper
def _join_largest_piece(land: Land, corner: int, columns: int, rows: int, bit: int) -> None:
    joined, pitch = land.joined, int(land.pitch)
    largest, largest_seed = 0, 0
    for row in range(rows):
        for column in range(columns):
            if joined[corner + row * pitch + column] & (_SEEN | 1) == 1:
                count = _flood_piece(land, corner, columns, rows, row << 8 | column, _SEEN)
                if count > largest:
                    largest, largest_seed = count, row << 8 | column
    if largest:
        _flood_piece(land, corner, columns, rows, largest_seed, bit)


@helper
def _gather_block(land: Land, level: int, across: int, down: int) -> None:
    """Choose a block's piece, average it, and link it to the blocks west and north of it."""
    grid, joined, pitch, bit = land.grids[level], land.joined, int(land.pitch), 1 << level
    stride = int(grid.stride)
    columns = min(stride, int(land.width) - across * stride)
    rows = min(stride, int(land.height) - down * stride)
    corner = cell_of(land, across * stride, down * stride)
    whole = 1
    for row in range(rows):
        for cell in range(corner + row * pitch, corner + row * pitch + columns):
            whole &= int(joined[cell])
    if not whole:
        _join_largest_piece(land, corner, columns, rows, bit)

    count, height_m, footing, ease = 0, 0.0, 0, 0
    for row in range(rows):
        for cell in range(corner + row * pitch, corner + row * pitch + columns):
            if whole or joined[cell] & bit:
                joined[cell] |= bit
                count += 1
                height_m += np.float64(land.heights[cell])
                footing = max(footing, int(land.footing[cell]))
                ease += int(land.ease[cell])
    node = int(grid.start) + (down + 1) * int(grid.pitch) + across + 1
    share = 1.0 / max(count, 1)
    land.heights[node] = height_m * share
    land.footing[node], land.ease[node] = footing, int(ease * share + 0.5)

    for cell in range(corner, corner + rows * pitch, pitch):
        if joined[cell] & joined[cell - 1] & bit:
            land.exits[node - 1] |= 1 << EAST
    for cell in range(corner, corner + columns):
        if joined[cell] & joined[cell - pitch] & bit:
            land.exits[node - grid.pitch] |= 1 << SOUTH


@threaded_kernel
def gather_blocks(land: Land, level: int) -> None:
    """Fill in a coarse grid that has been laid out."""
    grid, kept = land.grids[level], 255 - _SEEN - (1 << level)
    for cell in range(land.grids[0].nodes):
        land.joined[cell] &= kept
    for node in range(grid.start, grid.start + grid.nodes):
        land.heights[node], land.footing[node], land.exits[node] = 0.0, 0, 0
    for down in range(grid.height):
        for across in range(grid.width):
            _gather_block(land, level, across, down)
    open_exits(land, level)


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
                    return (down + 1) * int(grid.pitch) + across + 1
                open_ways &= int(land.exits[reached]) | ~(1 << way)
    return NO_NODE

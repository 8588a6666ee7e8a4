"""The walking rules again, in plain numpy and scipy: the planners' peer, and their oracle."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from highground.game.errors import InputError
from highground.maps.terrain import Cell, Cover, Terrain
from highground.systems.patrol import Navigator, plan_route
from highground.systems.patrol.laws import FOOTING

Floats = NDArray[np.float64]
LAWS = ("linear", "tobler")
_REACH = {8: 1, 16: 2, 32: 3}


def reference_passable(terrain: Terrain) -> NDArray[np.bool_]:
    heights = terrain.heights.astype(np.float64)
    gentle = np.hypot(*np.gradient(heights, terrain.cell_m)) <= 1.4
    gaps = np.lib.stride_tricks.sliding_window_view(np.pad(np.isnan(heights), 1), (3, 3))
    passable: NDArray[np.bool_] = gentle & ~gaps.any(axis=(2, 3)) & (_land_factors(terrain) > 0)
    return passable


def reference_speed(law: str, grade: Any, land: Any = 1.0) -> Any:
    """Metres a second."""
    if law == "linear":
        return 1.4 * np.clip(land * np.clip(1 - 0.62 * grade, 0, 1), 0.1, 1)
    return 1.4 * land * np.exp(-3.5 * (np.abs(grade + 0.05) - 0.05))


def _land_factors(terrain: Terrain) -> Floats:
    return np.array([FOOTING[cover] / 100 for cover in Cover])[terrain.cover]


def touched_cells(across: int, down: int) -> list[Cell]:
    """The cells that a leg from the centre of (0, 0) touches, in exact arithmetic."""
    return [
        (column, row)
        for column in range(min(across, 0), max(across, 0) + 1)
        for row in range(min(down, 0), max(down, 0) + 1)
        if 2 * abs(column * down - row * across) <= abs(across) + abs(down)
    ]


def reference_graph(terrain: Terrain, law: str, headings: int = 8) -> Any:
    """The seconds of every walkable step, between cells numbered row by row."""
    reach = _REACH[headings]
    rim, pitch = reach + 1, terrain.width + 2 * (reach + 1)
    inner = reference_passable(terrain)
    passable, land = np.pad(inner, rim).ravel(), np.pad(_land_factors(terrain), rim).ravel()
    heights = np.pad(np.nan_to_num(terrain.heights.astype(np.float64)), rim).ravel()
    numbers, cells = np.flatnonzero(inner), np.flatnonzero(passable)

    def height_at(origins: Any, x: float, y: float) -> Any:
        corner, u, v = origins + math.floor(y) * pitch + math.floor(x), x % 1, y % 1
        upper = heights[corner] * (1 - u) + heights[corner + 1] * u
        lower = heights[corner + pitch] * (1 - u) + heights[corner + pitch + 1] * u
        return upper * (1 - v) + lower * v

    tails, heads, seconds = [], [], []
    span = range(-reach, reach + 1)
    for across, down in ((a, d) for a in span for d in span if math.gcd(a, d) == 1):
        touched = [passable[cells + r * pitch + c] for c, r in touched_cells(across, down)]
        is_open = np.logical_and.reduce(touched)
        origins, length = cells[is_open], math.hypot(across, down)
        steps = math.ceil(2 * length)
        step_m, total_s = length * terrain.cell_m / steps, np.zeros(len(origins))
        profile = [
            height_at(origins, across * n / steps, down * n / steps) for n in range(steps + 1)
        ]
        for step in range(steps):
            column, row = (math.floor(d * (step + 0.5) / steps + 0.5) for d in (across, down))
            grade = (profile[step + 1] - profile[step]) / step_m
            total_s += step_m / reference_speed(law, grade, land[origins + row * pitch + column])
        tails.append(numbers[is_open].astype(np.int32))
        heads.append(tails[-1] + np.int32(down * terrain.width + across))
        seconds.append(total_s)
    links = (np.concatenate(seconds), (np.concatenate(tails), np.concatenate(heads)))
    return csr_array(links, shape=(inner.size, inner.size))


def reference_times(graph: Any, terrain: Terrain, start: Cell) -> Floats:
    """The seconds from a cell to every other, as [row, column]."""
    seconds: Floats = dijkstra(graph, indices=start[1] * terrain.width + start[0])
    return seconds.reshape(terrain.height, terrain.width)


def pick_climbs(terrain: Terrain, count: int, seed: int = 0) -> list[tuple[Cell, Cell]]:
    """Connected pairs of cells 250 to 1,300 m apart, which rise by 60 m and by 0.12 or more."""
    regions, rng = Navigator(terrain).regions, np.random.default_rng(seed)
    cells, climbs = np.argwhere(regions), list[tuple[Cell, Cell]]()
    for _ in range(2000 * count if len(cells) else 0):
        (r0, c0), (r1, c1) = cells[rng.integers(len(cells), size=2)].tolist()
        crow_m = math.hypot(c1 - c0, r1 - r0) * terrain.cell_m
        rises = terrain.heights[r1, c1] - terrain.heights[r0, c0] >= max(60, 0.12 * crow_m)
        if 250 <= crow_m <= 1300 and rises and regions[r0, c0] == regions[r1, c1]:
            climbs.append(((c0, r0), (c1, r1)))
            if len(climbs) == count:
                return climbs
    raise InputError(f"{terrain.name!r} has too few climbs of 250 to 1,300 m to measure")


def times_over_best(terrain: Terrain, law: str, count: int, seed: int = 0) -> Floats:
    """For some climbs, the planned time over that of Dijkstra with 32 headings."""
    graph = reference_graph(terrain, law, 32)
    return np.array(
        [
            plan_route(terrain, start, goal, "climb", law).time_s
            / reference_times(graph, terrain, start)[goal[::-1]]
            for start, goal in pick_climbs(terrain, count, seed)
        ]
    )

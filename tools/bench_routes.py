"""Routes and travel fields, measured beside scipy's Dijkstra in one run.

The reference graph is built from the rules in plain numpy, and shares no code with the planners.
"""

import functools
import math
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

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


class Row(NamedTuple):
    """`ratio` is the peer's figure over ours, so it meets its `target` by being no smaller."""

    name: str
    ours: float
    peer: float
    ratio: float
    target: float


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


def _least_ms(work: Callable[[], object], repeats: int) -> float:
    times_s = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - began)
    return 1000 * min(times_s)


def bench_climbs(terrain: Terrain, target: float = 10, count: int = 25, seed: int = 0) -> list[Row]:
    """The median milliseconds of `plan_route`, against a search of a prebuilt 8-heading graph."""
    climbs, rows = pick_climbs(terrain, count, seed), []
    for law in LAWS:
        graph, ours_ms, peer_ms = reference_graph(terrain, law), [], []
        for start, goal in climbs:
            climb = functools.partial(plan_route, terrain, start, goal, "climb", law)
            ours_ms.append(_least_ms(climb, 2))
            peer_ms.append(_least_ms(functools.partial(reference_times, graph, terrain, start), 2))
        ours, peer = statistics.median(ours_ms), statistics.median(peer_ms)
        rows.append(Row(f"climb on {terrain.name}, {law} (ms)", ours, peer, peer / ours, target))
    return rows


def bench_climb_quality(terrain: Terrain, count: int = 25, seed: int = 0) -> list[Row]:
    """The travel time of climbs, on average and at worst, against Dijkstra over 32 headings."""
    climbs, rows = pick_climbs(terrain, count, seed), []
    for law in LAWS:
        graph = reference_graph(terrain, law, 32)
        ours = [plan_route(terrain, *climb, "climb", law).time_s for climb in climbs]
        peer = [reference_times(graph, terrain, start).item(r, c) for start, (c, r) in climbs]
        excess = [mine / theirs for mine, theirs in zip(ours, peer, strict=True)]
        name, mean = f"travel time on {terrain.name}, {law}", statistics.fmean
        worst = excess.index(max(excess))
        rows += [
            Row(f"{name}, mean (s)", mean(ours), mean(peer), 1 / mean(excess), 1 / 1.01),
            Row(f"{name}, worst (s)", ours[worst], peer[worst], 1 / excess[worst], 1 / 1.03),
        ]
    return rows


def bench_goal_field(terrain: Terrain, count: int = 5, seed: int = 0) -> list[Row]:
    """The median milliseconds of a field to a goal in the largest region, at full resolution."""
    navigators, rows = {law: Navigator(terrain, law) for law in LAWS}, []
    regions = navigators["linear"].regions
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    goals = [(c, r) for r, c in np.random.default_rng(seed).choice(cells, count).tolist()]
    for law, navigator in navigators.items():
        graph, ours_ms, peer_ms = reference_graph(terrain, law).T.tocsr(), [], []
        for goal in goals:
            ours_ms.append(_least_ms(functools.partial(navigator.travel_field, [goal]), 2))
            peer_ms.append(_least_ms(functools.partial(reference_times, graph, terrain, goal), 2))
        ours, peer = statistics.median(ours_ms), statistics.median(peer_ms)
        name = f"goal field on {terrain.width}x{terrain.height}, {law} (ms)"
        rows.append(Row(name, ours, peer, peer / ours, 4))
    return rows

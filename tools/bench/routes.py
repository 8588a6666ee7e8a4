"""Routes and travel fields, beside scipy's Dijkstra on a prebuilt graph of eight headings."""

import functools
import os
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from highground.maps import Terrain, generate_valley, load_terrain
from highground.systems.patrol import Navigator, plan_route
from highground.tools.bench.reference import (
    LAWS,
    pick_climbs,
    reference_graph,
    reference_times,
    times_over_best,
)
from highground.tools.bench.timing import Figure, seconds_and_megabytes

Work = Callable[[], object]

# Real 5 m rasters of Tirol, each with its target.
_RASTERS = {"dem/avaAlr.tif": 15, "dem/avaKot.asc": 10}
_CLIMBS, _SEED = 25, 1000


def _grounds() -> Iterator[tuple[Terrain, float | None]]:
    """The real rasters, if HIGHGROUND_SAMPLES names their folder, and a generated valley."""
    if folder := os.environ.get("HIGHGROUND_SAMPLES"):
        yield from ((load_terrain(Path(folder, name)), goal) for name, goal in _RASTERS.items())
    yield generate_valley(_SEED), None


def _median_rates(pairs: Sequence[tuple[Work, Work]]) -> tuple[float, float]:
    """Ours and the peer's take turns on each case, and the quicker of two runs counts."""

    def seconds(work: Work) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    times = [[min(seconds(work), seconds(work)) for work in pair] for pair in pairs]
    ours, theirs = (1 / statistics.median(column) for column in zip(*times, strict=True))
    return ours, theirs


def climbs(peers: Path | None) -> Iterator[Figure]:
    for terrain, target in _grounds():
        for law in LAWS:
            graph, name = reference_graph(terrain, law), f"climb, {terrain.name}, {law}"
            ours, theirs = _median_rates(
                [
                    (
                        functools.partial(plan_route, terrain, start, goal, "climb", law),
                        functools.partial(reference_times, graph, terrain, start),
                    )
                    for start, goal in pick_climbs(terrain, _CLIMBS, _SEED)
                ]
            )
            yield Figure(name, ours, "routes/s", "scipy", theirs, target)
            over = 100 * (times_over_best(terrain, law, _CLIMBS, _SEED) - 1)
            for what, percent, most in (("mean", over.mean(), 1), ("worst", over.max(), 3)):
                unit = f"% over 32 headings, {what}"
                yield Figure(name, float(percent), unit, target=target and most, most=True)


def fields(peers: Path | None) -> Iterator[Figure]:
    terrain = generate_valley(_SEED)
    for law in LAWS:
        navigator, graph = Navigator(terrain, law), reference_graph(terrain, law).T.tocsr()
        ours, theirs = _median_rates(
            [
                (
                    functools.partial(navigator.travel_field, [goal]),
                    functools.partial(reference_times, graph, terrain, goal),
                )
                for goal in terrain.landmarks.values()
            ]
        )
        yield Figure(f"goal field, 512x512, {law}", ours, "fields/s", "scipy", theirs, 4)


def cross_the_largest() -> None:
    """Corner to corner over 4,096x4,096 cells: a valley, mirrored eight times each way."""
    heights = np.pad(generate_valley(_SEED).heights, (0, 4096 - 512), "symmetric")
    navigator = Navigator(Terrain.from_heights(heights))
    del heights
    column, row = generate_valley(_SEED).landmarks["gate"]
    route = navigator.route((column, row), (4095 - column, 4095 - row))
    if not route.reached:
        raise RuntimeError("the benchmark's route was not found")


def size(peers: Path | None) -> Iterator[Figure]:
    seconds, megabytes = seconds_and_megabytes(f"from {__name__} import *\ncross_the_largest()")
    yield Figure("route, 4096x4096, whole process", seconds, "s")
    yield Figure("route, 4096x4096, whole process", megabytes, "MB", target=1024, most=True)

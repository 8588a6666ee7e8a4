"""The calls and commands on terrain, for a valley and for one of ten times its area."""

import functools
import itertools
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from highground.maps import Terrain, generate_valley
from highground.systems.patrol import Navigator, plan_route
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.routes import Work
from highground.tools.bench.timing import Figure
from highground.tools.probes import FIRST_SEED, PROBES

SIDES = (512, 1620)
_SEED = 2000


def by_area(name: str, work_on: Callable[[Terrain], Work]) -> Iterator[Figure]:
    jobs = (Job(side * side, work_on(valley_of(side))) for side in SIDES)
    return growth(name, "cells", *jobs)


@functools.cache
def valley_of(side: int) -> Terrain:
    return generate_valley(_SEED, side)


def _ends(terrain: Terrain) -> tuple[tuple[int, int], tuple[int, int]]:
    """The gate, and the highest cell that can be reached from it."""
    gate, regions = terrain.landmarks["gate"], Navigator(terrain).regions
    highest = (terrain.heights * (regions == regions[gate[::-1]])).argmax()
    row, column = divmod(int(highest), terrain.width)
    return gate, (column, row)


def calls(peers: Path | None) -> Iterator[Figure]:
    def route_on(terrain: Terrain, planner: str, law: str) -> Work:
        return functools.partial(plan_route, terrain, *_ends(terrain), planner, law)

    def field_on(terrain: Terrain, stride: int) -> Work:
        goals = [terrain.landmarks["gate"]]
        return functools.partial(Navigator(terrain).travel_field, goals, stride=stride)

    yield from by_area("generate_valley", lambda t: lambda: generate_valley(_SEED, t.width))
    yield from by_area("Terrain.from_heights", lambda t: lambda: Terrain.from_heights(t.heights))
    yield from by_area("Navigator", lambda t: lambda: Navigator(t))
    for planner, law in (("valley", "linear"), ("climb", "linear"), ("climb", "tobler")):
        work_on = functools.partial(route_on, planner=planner, law=law)
        yield from by_area(f"plan_route to the summit, {planner}, {law}", work_on)
    for stride in (1, 4):
        work_on = functools.partial(field_on, stride=stride)
        yield from by_area(f"travel_field, stride {stride}", work_on)


def commands(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
        folder, minutes = Path(name), itertools.cycle(range(1, 1000))
        plot = "--plot", folder / "picture.png"

        def file(terrain: Terrain) -> Path:
            return folder / f"{terrain.width}.tif"

        def generate(terrain: Terrain) -> Work:
            options = "--seed", _SEED, "--size", terrain.width, "--out", file(terrain)
            return command("map", "generate", *options)

        def route(terrain: Terrain, *options: object) -> Work:
            column, row = _ends(terrain)[1]
            ends = "--from", "gate", "--to", f"{column},{row}"
            return command("route", file(terrain), *ends, "--planner", "climb", *options)

        def lint(terrain: Terrain, *options: object) -> Work:
            """Each has other rules, or it would find the last one's game ready made."""
            words = "map", "lint", file(terrain), *options, "--set"
            return lambda: command(*words, f"rules.minutes={next(minutes)}")()

        yield from by_area("`map generate`", generate)
        yield from by_area("`map show`", lambda t: command("map", "show", file(t)))
        yield from by_area("`map show --plot`", lambda t: command("map", "show", file(t), *plot))
        yield from by_area("`map lint`", lint)
        yield from by_area("`map lint --plot`", lambda t: lint(t, *plot))
        yield from by_area("`route`", route)
        yield from by_area("`route --plot`", lambda t: route(t, *plot))
        yield from by_area("`route --geojson`", lambda t: route(t, "--geojson", folder / "r.json"))


def probes(peers: Path | None) -> Iterator[Figure]:
    for name in PROBES:
        jobs = (
            Job(count, command("probe", name, "--seeds", f"{FIRST_SEED}-{FIRST_SEED + count - 1}"))
            for count in (2, 20)
        )
        yield from growth(f"`probe {name}`", "seeds", *jobs)

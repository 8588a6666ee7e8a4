"""The patrol's benchmarks."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from highground.game import Setup, run_batch
from highground.tools.bench.timing import (
    Figure,
    Peer,
    Rates,
    in_turn,
    rates,
    run_python,
    seconds_and_megabytes,
)

_MATCH = ("-m", "highground.tools.cli", "match", "valley")


def _playing(setup: Setup, matches: int) -> Callable[[], Rates]:
    """Each match also makes and prepares its own valley, and that is in the time."""
    starts = itertools.count(1000, matches)

    def work() -> Rates:
        start = next(starts)
        rows = run_batch(setup, range(start, start + matches), threads=1)
        return {"agent_steps": int(rows["agent_steps"].sum()), "matches": len(rows)}

    return lambda: rates(work)


def batch(peers: Path | None) -> Iterator[Figure]:
    with Peer(peers, "magent") as peer:
        theirs, ours = in_turn(peer, _playing(Setup("valley"), 6))
    beside, unit = ("MAgent2 battle", theirs.get("agent_steps")), "soldier-ticks/s"
    yield Figure("batch, valley", ours["agent_steps"], unit, *beside, 10)
    yield Figure("batch, valley", ours["matches"], "matches/s")
    largest = _playing(largest_setup(), 3)()["agent_steps"]
    yield Figure("batch, 2,000 soldiers", largest, unit, *beside, 10)
    yield Figure("batch, 2,000 soldiers", largest, unit, "64 soldiers", ours["agent_steps"], 0.5)


def largest_setup() -> Setup:
    """2,000 soldiers in 250 squads."""
    return Setup("valley", roster_a=["rifle"] * 125, roster_b=["rifle"] * 125)


def size(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        cold, _ = run_python(*_MATCH, env={**os.environ, "NUMBA_CACHE_DIR": folder})
    run_python(*_MATCH)
    yield Figure("`match valley`, warm", run_python(*_MATCH)[0], "s")
    yield Figure("`match valley`, first run", cold, "s", target=30, most=True)
    code = f"from {__name__} import *\nrun_batch(largest_setup(), [0])"
    seconds, megabytes = seconds_and_megabytes(code)
    yield Figure("2,000 soldiers, whole process", seconds, "s")
    yield Figure("2,000 soldiers, whole process", megabytes, "MB")

"""The skirmish's benchmarks."""

import functools
import importlib.util
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from highground.game import CompiledPolicy, Policy, Session, Setup, View, kernel, run_batch
from highground.game.rng import roll
from highground.maps import Board
from highground.systems.skirmish.arena import Gait, Way
from highground.systems.skirmish.steps import step_graph
from highground.tools.bench.timing import (
    Figure,
    Peer,
    Rates,
    in_turn,
    rates,
    run_python,
    seconds_and_megabytes,
)

BOARDS = ("foundry", "quarry", "crossing", "citadel")
_MATCH = ("-m", "highground.tools.cli", "match")
_ONE_KERNEL = "import numba\n\n@numba.njit(cache=True)\ndef f(x):\n    return x + 1\n\nf(1)\n"


class _Trivial(Policy):
    """It keeps the match lively by trying each option in turn."""

    calls = 0

    def choose(self, view: View) -> int:
        self.calls += 1
        return self.calls % len(view.options)


def _batches(setup: Setup, matches: int, threads: int = 1) -> Callable[[], Rates]:
    starts = itertools.count(0, matches)

    def work() -> Rates:
        start = next(starts)
        rows = run_batch(setup, range(start, start + matches), threads)
        counts = {name: int(rows[name].sum()) for name in ("decisions", "activations")}
        return {"matches": matches, **counts}

    return work


def batch(peers: Path | None) -> Iterator[Figure]:
    works = [_batches(Setup(board), 2000) for board in BOARDS]
    with Peer(peers, "smax") as smax:
        theirs, *ours = in_turn(smax, *(functools.partial(rates, work) for work in works))
    peer = ("SMAX 3m decisions", theirs.get("decisions"))
    for board, rate in zip(BOARDS, ours, strict=True):
        yield Figure(f"batch, {board}", rate["decisions"], "decisions/s", *peer, 2)
        yield Figure(f"batch, {board}", rate["activations"], "activations/s", *peer, 0.7)
        yield Figure(f"batch, {board}", rate["matches"], "matches/s")


def threads(peers: Path | None) -> Iterator[Figure]:
    setup = Setup()
    one, two = in_turn(
        lambda: rates(_batches(setup, 10_000), clock=time.perf_counter),
        lambda: rates(_batches(setup, 20_000, threads=2), clock=time.perf_counter),
    )
    yield Figure(
        "batch, two threads", two["matches"], "matches/s", "one thread", one["matches"], 1.8
    )


def session(peers: Path | None) -> Iterator[Figure]:
    setup, seeds = Setup(a=_Trivial(), b=_Trivial()), itertools.count()

    def work() -> Rates:
        return {"steps": Session(setup.with_seed(next(seeds))).run().steps}

    with Peer(peers, "connect_four") as peer:
        theirs, ours = in_turn(peer, lambda: rates(work))
    yield Figure(
        "session, Python policy", ours["steps"], "steps/s", "connect_four", theirs.get("steps"), 2
    )


@kernel
def _roll_for_it(match: Any, arena: Any, seat: Any) -> int:
    return roll(seat.rng, match.decision.count)


class _OutsideRandom(CompiledPolicy):
    def kernel_for(self, ruleset: str) -> Any:
        return _roll_for_it


def plugin(peers: Path | None) -> Iterator[Figure]:
    """A compiled policy from outside the engine, beside the built-in one that does the same."""
    setups = Setup(a=_OutsideRandom, b=_OutsideRandom), Setup(a="random", b="random")
    ours, theirs = in_turn(*(functools.partial(rates, _batches(setup, 3000)) for setup in setups))
    yield Figure(
        "batch, compiled plugin", ours["matches"], "matches/s", "random", theirs["matches"], 0.9
    )


def field(peers: Path | None) -> Iterator[Figure]:
    game: Any = Setup().game
    cells = np.flatnonzero(game.board.passable)[::7].tolist()
    goals = [[game.board.hex(cell)] for cell in cells]

    def fields(make: Callable[[Any], object], arguments: list[Any]) -> Rates:
        return rates(lambda: {"fields": len(list(map(make, arguments)))})

    contenders: list[Callable[[], Rates]] = [lambda: fields(game.goal_field, goals), dict]
    if importlib.util.find_spec("scipy"):
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import dijkstra

        links = step_graph(game.board, game.rules, Gait.ORDINARY, Way.IN)
        start, way = np.nonzero(links["to"] != np.arange(len(links))[:, None])
        ends = start.astype(np.int32), links["to"][start, way].astype(np.int32)
        edges = links["cost"][start, way].astype(float), ends
        graph = csr_matrix(edges, shape=(len(links), len(links)))
        contenders[1] = lambda: fields(lambda cell: dijkstra(graph, indices=cell), cells)
    ours, theirs = in_turn(*contenders)
    yield Figure("goal field, 32x20", ours["fields"], "fields/s", "scipy", theirs.get("fields"), 5)


def start_up(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "one_kernel.py")
        script.write_text(_ONE_KERNEL)
        ours, theirs = in_turn(
            lambda: {"s": run_python(*_MATCH)[0]}, lambda: {"s": run_python(str(script))[0]}
        )
        cold, _ = run_python(*_MATCH, env={**os.environ, "NUMBA_CACHE_DIR": folder})
    yield Figure("`match`, warm", ours["s"], "s", "one cached kernel", theirs["s"], 2.5, most=True)
    yield Figure("`--help`", min(run_python(*_MATCH[:2], "--help")[0] for _ in range(3)), "s")
    yield Figure("`match`, first run", cold, "s", target=30, most=True)


def largest_setup() -> Setup:
    """64 a side on 256x256 hexes of hills and woods, close enough to fight."""
    random = np.random.default_rng(0)
    levels = np.kron(random.integers(0, 3, (32, 32)), np.ones((8, 8), int))
    terrain = random.choice(6, (256, 256), p=[0.78, 0.06, 0.08, 0.02, 0.03, 0.03])
    terrain[:, [110, 145]] = 0
    board = Board(
        levels,
        terrain,
        zones=[(128, row) for row in range(16, 256, 32)],
        spawns={side: [(c, r) for r in range(0, 256, 4)] for side, c in (("a", 110), ("b", 145))},
    )
    roster = ["bulwark", "duelist", "skylark", "rifle_squad"] * 16
    return Setup(map=board, roster_a=roster, roster_b=roster, a="baseline")


def size(peers: Path | None) -> Iterator[Figure]:
    imports = f"from {__name__} import *\n"
    seconds, megabytes = seconds_and_megabytes(imports + "Session(largest_setup()).run()")
    yield Figure("largest match, whole process", seconds, "s", target=10, most=True)
    yield Figure("largest match, whole process", megabytes, "MB", target=1024, most=True)
    few, many = (
        seconds_and_megabytes(imports + f"run_batch(Setup(), range({matches}))")[1]
        for matches in (10_000, 210_000)
    )
    row = run_batch(Setup(), [0]).itemsize
    yield Figure("batch memory", (many - few) * 2**20 / 200_000, "bytes/match", "its row", row)
    played = Session(Setup())
    played.run()
    yield Figure("finished Foundry save", len(played.to_bytes()) / 1000, "KB", target=32, most=True)

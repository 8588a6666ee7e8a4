"""How strong `search` is against `safeapproach`, and how long its matches take."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game import Session, Setup, run_batch
from highground.game.state import SIDES
from highground.maps import Board
from highground.tools.arenas import generate_board
from highground.tools.bench.growth import Job, growth
from highground.tools.bench.sessions import largest_board, largest_forces
from highground.tools.bench.skirmish import BOARDS
from highground.tools.bench.timing import Figure, Rates, rates
from highground.tools.study.stats import estimate

ROSTERS = ("armored", "melee", "ranged", "combined")
# The policy was tuned on seeds below 4,000, and on the generated boards 1,000 to 1,003.
_FIRST_SEED = 100_000
_PAIRS = 48


def _setup(policy: str, side: str, board: str | Board, seed: int) -> Setup:
    """Both sides field one roster, and the seeds take the rosters in turn."""
    roster = ROSTERS[seed % len(ROSTERS)]
    a, b = (policy if seat == side else "safeapproach" for seat in SIDES)
    return Setup(map=board, roster_a=roster, roster_b=roster, a=a, b=b)


def pair_scores(policy: str, board: str | Board, seeds: Iterable[int]) -> NDArray[np.float64]:
    """For each seed, the policy's mean score from the two sides. A draw counts a half."""

    def score(side: str, seed: int) -> float:
        winner = run_batch(_setup(policy, side, board, seed), [seed], threads=1)["winner"][0]
        return 0.5 if winner == "" else float(winner == side)

    return np.array([np.mean([score(side, seed) for side in SIDES]) for seed in seeds])


def _figure(where: str, scores: NDArray[np.float64]) -> Figure:
    """The name has the 95% interval, for which a pair is one sample."""
    low, high = estimate(scores).interval
    name = f"search, {where}: {len(scores)} pairs, {low:.1%} to {high:.1%}"
    return Figure(name, 100 * float(scores.mean()), "%", target=70)


def bundled(peers: Path | None) -> Iterator[Figure]:
    seeds, scores = itertools.count(_FIRST_SEED), []
    for board in BOARDS:
        scores.append(pair_scores("search", board, itertools.islice(seeds, _PAIRS)))
        yield _figure(board, scores[-1])
    yield _figure("those four", np.concatenate(scores))


def generated(peers: Path | None) -> Iterator[Figure]:
    """Each pair has a board of its own."""
    seeds = range(_FIRST_SEED, _FIRST_SEED + 2 * _PAIRS)
    scores = [pair_scores("search", generate_board(seed), [seed]) for seed in seeds]
    yield _figure("generated boards", np.concatenate(scores))


def speed(peers: Path | None) -> Iterator[Figure]:
    def matches(board: str) -> Rates:
        return {"matches": 2 * len(pair_scores("search", board, range(len(ROSTERS))))}

    pair_scores("search,simulations=2", BOARDS[0], [0])  # It may compile.
    for board in BOARDS:
        rate = rates(functools.partial(matches, board))["matches"]
        yield Figure(f"search, a match on {board}", 1 / rate, "s", target=1, most=True)


def size(peers: Path | None) -> Iterator[Figure]:
    """Its first move, on Foundry and with 64 units a side on the largest board.

    A roll-out is of whole rounds, in which every unit weighs every enemy.
    """

    def opening(units: int, **keys: Any) -> Job:
        setup = Setup(a="search,simulations=16", **keys)
        return Job(units * units, lambda: Session(setup).run(2))

    large = opening(128, map=largest_board(), **largest_forces())
    yield from growth("search, 16 simulations of a move", "pairs of units", opening(6), large)

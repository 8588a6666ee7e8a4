"""The study's benchmarks."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from highground.game import Setup, run_batch
from highground.maps import Board
from highground.tools.arenas import generate_board
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.timing import Figure, Rates, in_turn, rates, seconds_and_megabytes
from highground.tools.study import Study, run_study

_PAIRS = 5_000  # For each worker, in each round.
_BOARDS = 40


def study(pairs: int, *options: str) -> None:
    """`highground study` in this process, from its arguments to its summary, into a new file."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        command("study", "--pairs", pairs, "--out", "results.db", *options)()


def _study(workers: int) -> Rates:
    study(workers * _PAIRS, "--workers", str(workers))
    return {"matches": 2 * workers * _PAIRS}


def _same_matches_bare(workers: int) -> Rates:
    for a, b in (("armored", "melee"), ("melee", "armored")):
        for start, first in enumerate("ab"):
            setup = Setup(roster_a=a, roster_b=b, first=first)
            run_batch(setup, range(start, workers * _PAIRS, 2), workers)
    return {"matches": 2 * workers * _PAIRS}


def rate(peers: Path | None) -> Iterator[Figure]:
    for workers, name in ((1, "study, one worker"), (2, "study, two workers")):
        works = (functools.partial(work, workers) for work in (_study, _same_matches_bare))
        ours, bare = in_turn(*(functools.partial(rates, w, clock=time.perf_counter) for w in works))
        yield Figure(name, ours["matches"], "matches/s", "bare batch", bare["matches"], 0.8)


def million(peers: Path | None, matches: int = 1_000_000) -> Iterator[Figure]:
    code = f"from {__name__} import study\nstudy({matches // 2}, '--report', 'report.html')"
    seconds, megabytes = seconds_and_megabytes(code)
    name = f"study of {matches:,} matches, with its report"
    yield Figure(name, megabytes, "MB", target=500, most=True)
    yield Figure(name, seconds, "s")


def _on_boards(boards: list[Board]) -> None:
    """One pair on each."""
    with run_study(Study(maps=boards, pairs=1), workers=1) as result:
        dict(result)


def new_boards(peers: Path | None) -> Iterator[Figure]:
    """Each pair has a board of its own, which is made beforehand and timed apart."""
    boards = [generate_board(seed) for seed in range(10 * _BOARDS)]
    few = boards[:_BOARDS]

    def bare() -> None:
        for board in few:
            for a, b in (("armored", "melee"), ("melee", "armored")):
                run_batch(Setup(map=board, roster_a=a, roster_b=b), [0], 1)

    def pairs(work: Callable[[], object]) -> Callable[[], Rates]:
        return functools.partial(rates, lambda: {"pairs": _BOARDS * len([work()])})

    ours, batch, fixed, made = in_turn(
        pairs(lambda: _on_boards(few)),
        pairs(bare),
        pairs(lambda: dict(run_study(Study(map=few[0], pairs=_BOARDS), workers=1))),
        pairs(lambda: list(map(generate_board, range(_BOARDS)))),
    )
    name = "study, a new board for each pair"
    yield Figure(name, ours["pairs"], "pairs/s", "bare batch", batch["pairs"], 0.8)
    yield Figure(name, ours["pairs"], "pairs/s", "one board", fixed["pairs"])
    yield Figure("generating those boards", made["pairs"], "boards/s")
    usual, large = (Job(len(some), functools.partial(_on_boards, some)) for some in (few, boards))
    yield from growth("study", "boards", usual, large)


def results(peers: Path | None) -> Iterator[Figure]:
    """What is done with a result file: a finished study's resumption is all reading."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        sizes = 1_000, 20_000
        for pairs in sizes:
            command("study", "--pairs", pairs, "--out", f"{pairs}.db")()
        for name, words in {
            "resumed": "--pairs {0} --out {0}.db",
            "--report": "{0}.db --report report.html",
            "--export": "{0}.db --export rows.csv",
            "--match": "{0}.db --match {0} --save match.hgs",
        }.items():
            usual, large = (Job(n, command("study", *words.format(n).split())) for n in sizes)
            yield from growth(f"`study` {name}", "pairs", usual, large)

"""The study's benchmarks."""

import contextlib
import functools
import io
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from highground.game import Setup, run_batch
from highground.tools.bench.timing import Figure, Rates, in_turn, rates, seconds_and_megabytes
from highground.tools.cli import run

_PAIRS = 5_000  # For each worker, in each round.


def command(pairs: int, *options: str) -> None:
    """`highground study` in this process, from its arguments to its summary, into a new file."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.chdir(folder),
    ):
        try:
            run(["study", "--pairs", str(pairs), "--out", "results.db", *options])
        except SystemExit as stop:
            if stop.code:
                raise


def _study(workers: int) -> Rates:
    command(workers * _PAIRS, "--workers", str(workers))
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
    code = f"from {__name__} import command\ncommand({matches // 2}, '--report', 'report.html')"
    seconds, megabytes = seconds_and_megabytes(code)
    name = f"study of {matches:,} matches, with its report"
    yield Figure(name, megabytes, "MB", target=500, most=True)
    yield Figure(name, seconds, "s")

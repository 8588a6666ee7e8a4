"""Whether a call's time grows no faster than its job."""

import contextlib
import io
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from highground.game import HighgroundError
from highground.tools.bench.timing import Figure, rates
from highground.tools.cli import run

# A large job falls out of the processor's caches, and may sort what it holds.
SLACK = 2


class Job(NamedTuple):
    size: int
    work: Callable[[], object]


def seconds_for(work: Callable[[], object]) -> float:
    """The least CPU time of three tries, of which the first may compile. A long job gets two."""
    tries: list[float] = []
    while len(tries) < 2 or (len(tries) < 3 and min(tries) < 2):
        tries.append(1 / rates(lambda: {"calls": len([work()])}, 0.1, time.process_time)["calls"])
    return min(tries)


def growth(name: str, unit: str, usual: Job, large: Job) -> Iterator[Figure]:
    """Both jobs' times, with the large one's beside the usual one's scaled up by their sizes."""
    short, long = seconds_for(usual.work) * 1000, seconds_for(large.work) * 1000
    yield Figure(f"{name}, {usual.size:,} {unit}", short, "ms")
    scaled = short * large.size / usual.size
    yield Figure(f"{name}, {large.size:,} {unit}", long, "ms", "in proportion", scaled, SLACK, True)


def command(*arguments: object) -> Callable[[], None]:
    """A command line, to run in this process, so that start-up does not hide how it grows."""

    def work() -> None:
        said = io.StringIO()
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
                run([str(argument) for argument in arguments])
        except SystemExit as stop:
            if stop.code not in (0, 1):
                raise HighgroundError(f"{arguments[0]} failed: {said.getvalue()}") from None

    return work

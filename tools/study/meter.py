"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import contextlib
import datetime
import sys
import time
from collections.abc import Callable, Iterator

from rich import progress
from rich.console import Console

from highground.tools.study.dispatch import Progress

_LOG_SECONDS = 10.0


class _Pace:
    """Counts only this run's matches, and not those that a resumed study already had."""

    def __init__(self) -> None:
        self._start: tuple[float, int] | None = None

    def words(self, now: Progress) -> str:
        began, had = self._start = self._start or (time.monotonic(), now.done)
        parts = [f"{now.done:,} of {now.total:,} matches"]
        if not now.workers:
            parts.append("waiting for a worker")
        elif now.done > had:
            rate = (now.done - had) / max(time.monotonic() - began, 1e-3)
            left = datetime.timedelta(seconds=round((now.total - now.done) / rate))
            parts += [f"{rate:,.{0 if rate >= 100 else 1}f}/s", f"{left} left"]
        return ", ".join(parts + [f"{now.errors:,} failed"] * bool(now.errors))


@contextlib.contextmanager
def meter(log: Callable[[str], None]) -> Iterator[Callable[[Progress], None]]:
    pace, due = _Pace(), time.monotonic() + _LOG_SECONDS

    def write(now: Progress) -> None:
        nonlocal due
        words = pace.words(now)
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            log(words)

    if not sys.stderr.isatty():
        yield write
        return
    columns = progress.BarColumn(30), progress.TextColumn("{task.description}")
    with progress.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(
            task, completed=now.done, total=now.total, description=pace.words(now)
        )

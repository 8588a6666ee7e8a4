"""Sharing out a study's pairs, and taking the results back in schedule order."""

import functools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from highground.tools.study.blocks import Block
from highground.tools.study.ledger import Ledger
from highground.tools.study.plan import Code
from highground.tools.study.pools import Pool
from highground.tools.study.rows import Played
from highground.tools.study.store import Store

_WAKE_SECONDS = 0.1
_MAX_PAIRS = 10_000  # In a block.
# For each thread: blocks that are not finished, and blocks in all. The rest wait for a slow one.
_BUSY, _WAITING = 2, 32


class Progress(NamedTuple):
    """In matches. The total falls when a matchup stops early."""

    done: int
    total: int
    errors: int
    workers: int


class _Sent(NamedTuple):
    matchup: int
    future: Future[tuple[Played, float]]


class Dispatcher:
    """Results are taken in order, so short matches that finish early bias no decision to stop."""

    def __init__(
        self, store: Store, ledgers: Sequence[Ledger], pool: Pool, block: Callable[[int], Block]
    ) -> None:
        self._store, self._ledgers, self._pool = store, ledgers, pool
        self._block_of = functools.lru_cache(1)(block)
        self._pairs = store.plan.pairs
        self._sizes: dict[tuple[Code, Code], int] = {}  # A block's pairs, by who is playing.
        self._sent: deque[_Sent] = deque()
        self._done = 2 * sum(ledger.played for ledger in ledgers)
        self._total = 2 * sum(item.played if item.stop else self._pairs for item in ledgers)
        self._errors = sum(ledger.errors for ledger in ledgers)

    def run(self, report: Callable[[Progress], None]) -> None:
        unsent = self._send()
        while True:
            threads = self._pool.threads()
            report(Progress(self._done, self._total, self._errors, threads))
            if self._done == self._total:
                return
            width = max(threads, 1)
            busy = [sent.future for sent in self._sent if not sent.future.done()]
            while len(busy) < _BUSY * width and len(self._sent) < _WAITING * width:
                if (sent := next(unsent, None)) is None:
                    break
                self._sent.append(sent)
                busy.append(sent.future)
            if not self._sent[0].future.done():
                wait(busy, _WAKE_SECONDS, FIRST_COMPLETED)
            while self._sent and self._sent[0].future.done():
                self._take(self._sent.popleft())
            self._store.commit_if_due()

    def _send(self) -> Iterator[_Sent]:
        for number, ledger in enumerate(self._ledgers):
            start = ledger.played
            while start < self._pairs and ledger.stop is None:
                stop = min(start + self._sizes.get(self._players(number), 1), self._pairs)
                block = self._block_of(number)._replace(pairs=range(start, stop))
                yield _Sent(number, self._pool.submit(block))
                start = stop

    def _players(self, matchup: int) -> tuple[Code, Code]:
        return self._ledgers[matchup].matchup.leg(0, 0).policies

    def _take(self, sent: _Sent) -> None:
        (rows, errors), seconds = self._pool.result(sent.future)
        pairs, ledger = len(rows) // 2, self._ledgers[sent.matchup]
        fitting = int(pairs * self._pool.block_seconds / max(seconds, 1e-6))
        self._sizes[self._players(sent.matchup)] = max(1, min(fitting, 16 * pairs, _MAX_PAIRS))
        taken = ledger.add(rows)
        self._store.add(sent.matchup, Played(rows[:taken], errors))
        self._done += taken
        self._errors += sum(index < taken for index in errors)
        if ledger.stop:
            self._total -= 2 * (self._pairs - ledger.played)
            while self._sent and self._sent[0].matchup == sent.matchup:
                self._sent.popleft().future.cancel()

"""Where blocks are played: on this machine's threads, or on a Dask cluster's."""

import contextlib
import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

import joblib

from highground.game import HighgroundError, InputError
from highground.tools.extras import needing
from highground.tools.study.blocks import Block, Rules, check_rules, dismiss, play_block
from highground.tools.study.rows import Played

T = TypeVar("T")
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0


class Pool:
    # How long a block should take: enough to hide the cost of handing it over.
    block_seconds = 0.2

    def __init__(self, executor: Executor, threads: int) -> None:
        self._executor, self._threads = executor, threads

    def submit(self, block: Block) -> Future[tuple[Played, float]]:
        return self._executor.submit(play_block, block)

    def threads(self) -> int:
        return self._threads

    def result(self, future: Future[T]) -> T:
        return future.result()


class _Cluster(Pool):
    block_seconds = 1.0

    def __init__(self, client: Any, address: str) -> None:
        super().__init__(client.get_executor(pure=False), 0)
        self._client, self._address, self._counted = client, address, -_RECOUNT_SECONDS

    def threads(self) -> int:
        """Workers come and go."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with self._explaining():
                if self._client.status != "running":
                    raise ConnectionError
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def submit(self, block: Block) -> Future[tuple[Played, float]]:
        with self._explaining():
            return super().submit(block)

    def result(self, future: Future[T]) -> T:
        with self._explaining():
            return future.result()

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._address}: a worker is refused: {error}") from None
        except HighgroundError:
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise HighgroundError(f"{self._address}: the scheduler has gone") from None
            raise HighgroundError(f"{self._address}: a worker failed: {error!r}") from error


@contextlib.contextmanager
def local(run: str, workers: int | None) -> Iterator[Pool]:
    threads = workers or joblib.cpu_count()
    executor = ThreadPoolExecutor(threads)
    try:
        yield Pool(executor, threads)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        dismiss(run)  # This ends any match that hangs, so that the wait is short.
        executor.shutdown()
        dismiss(run)


@contextlib.contextmanager
def cluster(run: str, address: str, rules: Rules) -> Iterator[Pool]:
    with needing("cluster", "a cluster"):
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None
    # Dask would log tracebacks for what `_Cluster` says in one line.
    with silence_logging_cmgr(logging.CRITICAL), client:
        _vet(client, rules)
        try:
            yield _Cluster(client, address)
        finally:
            with contextlib.suppress(Exception):  # The cluster may be what went wrong.
                client.run(dismiss, run, on_error="ignore")


def _vet(client: Any, rules: Rules) -> None:
    """Every block checks the rules again, for workers that join later."""
    for name, error in client.run(check_rules, rules, on_error="return").items():
        if error is not None and not isinstance(error, OSError):  # That one has just left.
            raise InputError(
                f"the worker {name} is refused: {error}. Install this same Highground there"
            )

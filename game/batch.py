"""Many matches of one set-up, with one row of results for each seed."""

import os
import sys
import threading
import time
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.errors import HighgroundError, InputError, PluginError
from highground.game.jit import is_kernel
from highground.game.loop import Loop
from highground.game.plugins import pickled_with_code
from highground.game.result import fill_rows, outcome_dtype, row_dtype
from highground.game.session import Session
from highground.game.setup import Setup, checked_seed
from highground.game.state import SIDES

# A thread comes back to Python about this often, to share out the work and to notice Ctrl-C.
_CHUNK_SECONDS = 0.02
_SESSIONS_PER_TASK = 100


def run_batch(setup: Setup, seeds: Iterable[int], threads: int | None = None) -> NDArray[Any]:
    """Play the set-up once for each seed, on `threads` cores (by default, all).

    Compiled policies and systems run in one compiled loop, on threads. With any in Python, the
    matches are sessions in worker processes. The rows are the same either way, in the order of
    `seeds`: the fields of a `Result`, with each pair of counts as [a, b], `hash` as a uint64,
    and "" as the `winner` of a draw.
    """
    if threads is None:
        threads = _available_cores()
    if isinstance(threads, bool) or not isinstance(threads, int | np.integer) or threads < 1:
        raise InputError(f"threads must be a whole number from 1, not {threads!r}")
    for side, player in zip(SIDES, setup.players, strict=True):
        if player.is_human:
            raise InputError(f"side {side} is human, and a batch cannot wait for one")
    numbers = _seed_array(seeds)
    rows = np.zeros(len(numbers), row_dtype(setup.game.state_type))
    rows["seed"] = numbers
    if is_compiled(setup):
        _play_on_threads(setup, rows, max(1, min(threads, len(rows))))
    elif threads == 1 or len(rows) < 2:
        _play_sessions(setup, rows)
    else:
        _play_in_processes(setup, rows, threads)
    return rows.view(np.recarray)


def is_compiled(setup: Setup) -> bool:
    """Whether the compiled loop can play it: none of its policies or systems is in Python."""
    compiled = [player.is_human or player.kernel is not None for player in setup.players]
    return all(compiled) and all(is_kernel(system.code) for system in setup.systems)


def _available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _seed_array(seeds: Iterable[int]) -> NDArray[np.int64]:
    if isinstance(seeds, range) and seeds:
        first, _ = checked_seed(seeds[0]), checked_seed(seeds[-1])
        return first + np.arange(len(seeds)) * (seeds.step if len(seeds) > 1 else 0)
    if not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be a sequence, such as range({seeds!r})")
    return np.fromiter(map(checked_seed, seeds), np.int64)


def _play_on_threads(setup: Setup, rows: NDArray[Any], threads: int) -> None:
    lock, taken = threading.Lock(), 0

    def take(wanted: int) -> NDArray[Any]:
        nonlocal taken
        with lock:
            share = max(1, min(wanted, (len(rows) - taken) // threads))
            start, taken = taken, min(taken + share, len(rows))
            return rows[start:taken]

    def work(loop: Loop | None) -> None:
        nonlocal taken
        try:
            loop, size = loop or Loop(setup), 1
            while len(chunk := take(size)):
                began = time.perf_counter()
                loop.play(chunk)
                if time.perf_counter() - began < _CHUNK_SECONDS:
                    size = 2 * len(chunk)
        finally:
            with lock:
                taken = len(rows)  # After a failure or Ctrl-C, the other threads stop too.

    ours = Loop(setup)
    with ThreadPoolExecutor(max(threads - 1, 1)) as pool:
        others = [pool.submit(work, None) for _ in range(threads - 1)]
        work(ours)
        for other in others:
            other.result()


def _play_sessions(setup: Setup, rows: NDArray[Any]) -> NDArray[Any]:
    outcome = np.zeros(1, outcome_dtype(setup.game.state_type))
    for index, seed in enumerate(rows["seed"]):
        try:
            session = Session(setup.with_seed(seed))
            rows["hash"][index] = int(session.run().hash, 16)
        except HighgroundError as error:
            raise type(error)(f"with seed {seed}, {error}") from error
        state = session._runner.state
        outcome["clock"], outcome["tally"] = state["clock"], state["tally"]
        fill_rows(rows[index : index + 1], outcome)
    return rows


def _play_pickled(payload: bytes, rows: NDArray[Any]) -> NDArray[Any]:
    import cloudpickle

    return _play_sessions(cloudpickle.loads(payload), rows.copy())


def _play_in_processes(setup: Setup, rows: NDArray[Any], workers: int) -> None:
    import joblib

    payload = _pickled(setup)
    _play_sessions(setup, rows[:1])  # What this compiles, the workers find in the cache.
    size = min(_SESSIONS_PER_TASK, len(rows) // (4 * workers) + 1)
    chunks = [rows[start : start + size] for start in range(1, len(rows), size)]
    parallel = joblib.Parallel(workers, backend="loky", return_as="generator", batch_size=1)
    played = parallel(joblib.delayed(_play_pickled)(payload, chunk) for chunk in chunks)
    try:
        for chunk, filled in zip(chunks, played, strict=True):
            chunk[:] = filled
    except BrokenExecutor as error:
        raise PluginError("a worker died; play with threads=1 to find the seed") from error


def _pickled(setup: Setup) -> bytes:
    own = [player.policy for player in setup.players if not player.installed]
    own += [system.code for system in setup.systems]
    try:
        return pickled_with_code(setup.with_seed(0), own)
    except Exception as error:
        raise InputError(f"the set-up cannot go to workers ({error}); use threads=1") from error

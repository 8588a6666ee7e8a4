"""A stage in a worker process, which is replaced whenever users' code hangs or kills it."""

import contextlib
import json
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from highground.game import HighgroundError, PluginError
from highground.tools.study import worker
from highground.tools.study.rows import CRASH, ERROR, HANG, Played, failed, row_type
from highground.tools.study.stage import Job, Mark, joined

_SERVE = f"from {worker.__name__} import serve; serve()"
_POLL_SECONDS = 0.5


class _LostError(PluginError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class _Process:
    def __init__(self) -> None:
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Or Ctrl-C would reach it, and count against the policy.
        )
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._popen.stdout is not None
        with self._popen.stdout as replies:
            for line in replies:
                self._lines.put(line)
        self._lines.put(b"")

    def _line(self) -> bytes:
        """Empty once it has ended, even if a child of the user's holds its pipe open."""
        while True:
            ended = self._popen.poll() is not None
            try:
                return self._lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if ended:
                    return b""

    def ask(self, verb: str, argument: object, seconds: float) -> Any:
        assert self._popen.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # If it has died, the reading shows that.
            pickle.dump((verb, argument, seconds), self._popen.stdin)
            self._popen.stdin.flush()
        line = self._line()
        if not (line.startswith(b"{") and line.endswith(b"}\n")):
            last_words = line and line + b"".join(iter(self._line, b""))
            raise self._post_mortem(last_words.decode(errors="replace"), seconds)
        reply = json.loads(line)
        if "failure" in reply:
            raise _LostError(ERROR, reply["failure"])
        return reply["value"]

    def _post_mortem(self, stack: str, seconds: float) -> _LostError:
        status = self.end()
        engine = Path(worker.__file__).parents[2]
        places = [
            f" ({Path(file).name}, line {line})"
            for file, line in re.findall(r'File "(.*\.py)", line (\d+)', stack)
            if not Path(file).is_relative_to(sys.base_prefix)
            and "site-packages" not in file
            and not any(Path(file).is_relative_to(engine / part) for part in ("game", "tools"))
        ]
        place = places[0] if places else ""
        if stack.startswith("Timeout"):
            return _LostError(HANG, f"it hung{place}, and was stopped after {seconds:g} s")
        how = f"exit status {status}" if status >= 0 else f"{signal.strsignal(-status)}"
        return _LostError(CRASH, f"its process died{place}: {how}")

    def end(self) -> int:
        assert self._popen.stdin is not None
        self._popen.kill()
        with contextlib.suppress(OSError):
            self._popen.stdin.close()
        return self._popen.wait()

    @property
    def is_alive(self) -> bool:
        return self._popen.poll() is None


class Supervisor:
    """Does what a `Stage` does, and loses only the match in which something goes wrong."""

    def __init__(self, timeout: float) -> None:
        self._timeout, self._closed, self._lock = timeout, False, threading.Lock()
        self._process: _Process | None = None

    def load(self, job: Job) -> bool:
        self._job = job
        with self._lock:
            if self._closed:
                raise HighgroundError("the study has stopped")
            if self._process is None or not self._process.is_alive:
                self._process = _Process()
        try:
            self._compiled, tally = self._process.ask("load", job, worker.START_UP_SECONDS)
        except _LostError as error:
            names = " and ".join(code.spec for code in job.leg.policies)
            raise PluginError(f"a worker could not load {names}: {error}") from None
        self._row_type = row_type(tally)
        return bool(self._compiled)

    def _running(self) -> _Process:
        if self._process is None or not self._process.is_alive:
            self.load(self._job)
        assert self._process is not None
        return self._process

    def play(self, seeds: Sequence[int]) -> Played:
        """Compiled matches are too short to send singly, so they go together until one fails."""
        if len(seeds) == 1 or self._compiled:
            try:
                data, errors = self._running().ask("play", seeds, self._timeout)
                return Played(np.frombuffer(bytes.fromhex(data), self._row_type), dict(errors))
            except _LostError as error:
                if len(seeds) == 1:
                    rows = np.zeros(1, self._row_type)
                    failed(rows, 0, error.reason)
                    return Played(rows, {0: str(error)})
        return joined([self.play([seed]) for seed in seeds])

    def trace(self, seed: int) -> list[Mark]:
        try:
            return [tuple(mark) for mark in self._running().ask("trace", seed, self._timeout)]
        except _LostError:
            return []  # Only a policy with chance of its own fails where it once succeeded.

    def close(self) -> None:
        """Any thread may call this, to stop the match in hand."""
        with self._lock:
            self._closed = True
            if self._process is not None:
                self._process.end()

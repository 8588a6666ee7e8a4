"""How rates are taken, and what a benchmark reports."""

import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from highground.game import InputError

Rates = Mapping[str, float]
ROUNDS = 5


@dataclass(frozen=True)
class Figure:
    """`target` bounds the ratio to the peer or, with no peer, the value. `most` makes it a cap."""

    name: str
    value: float
    unit: str
    peer: str | None = None
    peer_value: float | None = None
    target: float | None = None
    most: bool = False

    @property
    def ratio(self) -> float | None:
        return None if self.peer_value is None else self.value / self.peer_value

    @property
    def met(self) -> bool | None:
        judged = self.ratio if self.peer else self.value
        if self.target is None or judged is None:
            return None
        return judged <= self.target if self.most else judged >= self.target


def rates(
    work: Callable[[], Rates], seconds: float = 0.3, clock: Callable[[], float] = time.process_time
) -> Rates:
    """Repeat `work`, which returns counts, and give them by the second: a CPU's, by default."""
    counts: Counter[str] = Counter()
    start = clock()
    while not counts or clock() - start < seconds:
        counts.update(work())
    spent = clock() - start
    return {name: count / spent for name, count in counts.items()}


def in_turn(*contenders: Callable[[], Rates]) -> list[Rates]:
    """Each one's median rates, from rounds in which they take turns, after one to warm up."""
    rounds = [[contender() for contender in contenders] for _ in range(1 + ROUNDS)][1:]
    return [
        {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}
        for samples in zip(*rounds, strict=True)
    ]


class Peer:
    """A peer in a process of its own environment, which is idle except when it is being timed."""

    def __init__(self, python: Path | None, name: str) -> None:
        self._name, self._process = name, None
        if python is not None:
            script = Path(__file__).with_name("peers.py")
            try:
                self._process = subprocess.Popen(
                    [python, "-I", script, name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            except OSError as error:
                raise InputError(f"{python}: {error.strerror}") from None

    def __call__(self) -> Rates:
        if self._process is None:
            return {}
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        print(file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            raise InputError(f"the peer {self._name} did not run; `make bench` installs the peers")
        measured: Rates = json.loads(line)
        return measured

    def __enter__(self) -> "Peer":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process is not None:
            self._process.communicate()


def run_python(*arguments: str, env: Mapping[str, str] | None = None) -> tuple[float, str]:
    """The wall time and the output of a fresh interpreter."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, text=True, env=env
    )
    return time.perf_counter() - start, done.stdout


def seconds_and_megabytes(code: str) -> tuple[float, float]:
    """The wall time and peak memory of a fresh interpreter that runs `code`. Linux only."""
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    seconds, output = run_python("-c", f"{code}\n{peak}")
    return seconds, int(output.split()[-1]) / 1024

"""The unit of work, a run of pairs, and who plays it on each thread here or in a cluster."""

import threading
import time
from typing import NamedTuple

import numpy as np

from highground.game import InputError
from highground.game.registry import RULESETS
from highground.tools.study.plan import engine_digest
from highground.tools.study.rows import Played, row_type
from highground.tools.study.stage import Job, Stage
from highground.tools.study.supervisor import Supervisor


class Rules(NamedTuple):
    """What two processes must share to give the same results."""

    ruleset: str
    version: int | None
    engine: str

    @classmethod
    def here(cls, ruleset: str) -> "Rules":
        version = RULESETS.load(ruleset).version if ruleset in RULESETS.entries else None
        return cls(ruleset, version, engine_digest())

    def __str__(self) -> str:
        return f"{self.ruleset} version {self.version}, engine {self.engine}"


class Block(NamedTuple):
    run: str  # Differs for each run of a study.
    rules: Rules
    tally: dict[str, str]
    timeout: float
    seed: int
    jobs: list[Job]  # In the order of `Matchup.legs`.
    pairs: range


class Crew:
    """One thread's stages for one run: users' code never shares a process with the study."""

    def __init__(self, timeout: float) -> None:
        self._stage, self._supervisor = Stage(), Supervisor(timeout)

    def loaded(self, job: Job) -> Stage | Supervisor:
        player = self._stage if job.is_built_in else self._supervisor
        player.load(job)
        return player

    def close(self) -> None:
        self._supervisor.close()


_crews: dict[int, tuple[str, Crew]] = {}  # By thread, with the run that it last worked for.


def _crew_for(block: Block) -> Crew:
    thread = threading.get_ident()
    run, crew = _crews.get(thread, (None, None))
    if crew is None or run != block.run:
        if crew is not None:
            crew.close()
        crew = Crew(block.timeout)
        _crews[thread] = block.run, crew
    return crew


def dismiss(run: str) -> None:
    """End the worker processes of a run."""
    for thread, (theirs, crew) in _crews.copy().items():
        if theirs == run:
            crew.close()
            _crews.pop(thread, None)


def check_rules(wanted: Rules) -> None:
    if (found := Rules.here(wanted.ruleset)) != wanted:
        raise InputError(f"its rules differ: it has {found}, and the study needs {wanted}")


def play_block(block: Block) -> tuple[Played, float]:
    """Two rows for each pair, in order, and the seconds that playing them took."""
    check_rules(block.rules)
    crew, seconds, stride = _crew_for(block), 0.0, len(block.jobs)
    rows = np.zeros(2 * len(block.pairs), row_type(block.tally))
    errors: dict[int, str] = {}
    for number, job in enumerate(block.jobs):
        start = (number - 2 * block.pairs.start) % stride
        pairs = block.pairs[start // 2 :: stride // 2]
        if pairs:
            player, began = crew.loaded(job), time.perf_counter()
            seeds = range(block.seed + pairs.start, block.seed + pairs.stop, pairs.step)
            played = player.play(seeds)
            seconds += time.perf_counter() - began
            rows[start::stride] = played.rows
            rows["first"][start::stride] = job.leg.first
            errors |= {start + index * stride: text for index, text in played.errors.items()}
    offset, rows["swapped"] = np.divmod(np.arange(len(rows)), 2)
    rows["pair"] = block.pairs.start + offset
    rows["seed"] = block.seed + rows["pair"]
    return Played(rows, errors), seconds

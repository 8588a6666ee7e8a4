"""The conformance test for a policy's author."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from highground.game import HighgroundError, InputError, Session, Setup
from highground.game.state import SIDES

OPPONENTS = ("safeapproach", "random")
_MOST_SAVES = 60  # In one match.


@dataclass
class Report:
    """`failures` has each check's first failure: None if it passed, or else what went wrong."""

    failures: dict[str, str | None] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)  # For each decision.

    @property
    def passed(self) -> bool:
        return not any(self.failures.values())

    def timing_us(self) -> dict[str, float]:
        seconds = self.seconds or [0.0]
        measures = {"median": statistics.median, "mean": statistics.fmean, "worst": max}
        return {name: 1e6 * measure(seconds) for name, measure in measures.items()}  # type: ignore[operator]


class _Watched(Session):
    """Times one side's decisions, and notes the first that writes to the match."""

    side = 0
    wrote: str | None = None
    seconds: list[float]

    def _ask(self, context: Any) -> int:
        runner = self._runner
        if runner.state["decision"]["side"] != self.side:
            return super()._ask(context)
        before, began = self._seen(), time.perf_counter()
        try:
            return super()._ask(context)
        finally:
            self.seconds.append(time.perf_counter() - began)
            if self._seen() != before:
                self.wrote = self.wrote or f"it changed the match at step {self.steps + 1}"
                runner.rewind(self._settled)

    def _seen(self) -> tuple[object, ...]:
        state = self._runner.state
        options = state["options"][: state["decision"]["count"]].tobytes()
        return self._runner.hash(), options, state["seats"][1 - self.side].tobytes()


def check_policy(
    policy: str, scenario: str = "foundry", seeds: int = 4, plugins: Sequence[Any] = ()
) -> Report:
    """Play it from both sides, against a good opponent and a random one, on that many seeds.

    `policy` is as on the command line. `plugins` are any classes that its memory holds, if they
    are not in its own file.
    """
    names = ("legal picks", "no writes to the state", "determinism", "memory survives a save")
    report = Report(dict.fromkeys(names))
    for seed in range(seeds):
        side, other = seed % 2, OPPONENTS[seed // 2 % len(OPPONENTS)]
        a, b = (policy, other) if side == 0 else (other, policy)
        setup = Setup(scenario, a=a, b=b, seed=seed)
        if setup.players[side].is_human:
            raise InputError("a human is not a policy that can be checked")
        against = f" [as {SIDES[side]} against {other}, seed {seed}]"
        for name, failure in zip(names, _check(setup, side, report, plugins), strict=True):
            report.failures[name] = report.failures[name] or (failure and failure + against)
        if seed == 0 and report.passed:
            report.failures["determinism"] = _differs_elsewhere(setup, scenario, a, b)
    return report


def _check(setup: Setup, side: int, report: Report, plugins: Sequence[Any]) -> list[str | None]:
    _failure(lambda: Session(setup.with_seed(setup.seed)).run(20) and None)  # It may compile.
    watched = _Watched(setup.with_seed(setup.seed))
    watched.side, watched.seconds = side, report.seconds
    illegal = _failure(lambda: watched.run() and None)
    if illegal or watched.wrote:
        untested = "not tested, since the match could not be played"
        return [illegal, watched.wrote, untested, untested]

    def again() -> str | None:
        same = Session(setup.with_seed(setup.seed)).run() == watched.result
        return None if same else "the same seed gave another match; draw only from view.rng"

    unrepeatable = _failure(again)
    if unrepeatable:
        return [None, None, unrepeatable, "not tested, since it is not deterministic"]
    return [None, None, None, _failure(lambda: _forgets(setup, side, watched, plugins))]


def _failure(check: Callable[[], Any]) -> str | None:
    try:
        return check() or None
    except HighgroundError as error:
        return str(error)


def _forgets(setup: Setup, side: int, whole: Session, plugins: Sequence[Any]) -> str | None:
    session = Session(setup.with_seed(setup.seed))
    kinds = [type(session.policy(SIDES[side]))]
    kinds += [item.code for item in setup.systems]
    found = [*(sys.modules[kind.__module__] for kind in kinds), *plugins]
    while not session.run(whole.steps // _MOST_SAVES + 1).finished:
        session = Session.from_bytes(session.to_bytes(), found)
    if session.result != whole.result:
        return "a match that was saved and loaded went otherwise; see Policy.remember and recall"
    return None


def _differs_elsewhere(setup: Setup, scenario: str, a: str, b: str) -> str | None:
    """In another process, sets of text iterate in another order, and globals start afresh."""
    code = (
        "import sys; from highground.game import Session, Setup; scenario, a, b = sys.argv[1:]\n"
        "print('\\n' + Session(Setup(scenario, a=a, b=b, seed=0)).run().hash)"
    )
    command = [sys.executable, "-P", "-c", code, scenario, a, b]
    env = {**os.environ, "PYTHONHASHSEED": "random"}
    printed = subprocess.run(command, env=env, capture_output=True, text=True, check=False).stdout
    if printed.split()[-1:] != [Session(setup.with_seed(0)).run().hash]:
        return "another process played seed 0 differently; sort sets, and keep no state in globals"
    return None

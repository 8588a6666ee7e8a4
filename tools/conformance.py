"""The random-play check that any ruleset should pass. Call it from a test."""

from collections.abc import Iterable
from typing import Any

from highground.game import Session, Setup, replay, run_batch


class ConformanceError(AssertionError):
    pass


def check_ruleset(setup: Setup, plugins: Iterable[Any] = (), every: int = 1) -> int:
    """Play one match, and at each `every`th step go on from a clone that was saved and loaded.

    It must stay in step with an uninterrupted session, end as a batch does, and replay. Give it
    `random` on both sides to reach the odd corners of the rules. Returns the steps played.
    """
    plugins = [*plugins, setup.game.ruleset]
    straight, broken = (Session(setup.with_seed(setup.seed)) for _ in range(2))
    while True:
        when = f"at step {straight.steps} with seed {setup.seed}"
        if straight.steps % every == 0 or straight.finished:
            data = broken.clone().to_bytes()
            _same(f"{when}, the saves", data, straight.to_bytes())
            broken = Session.from_bytes(data, plugins)
            _same(f"{when}, a save and the save of its load", broken.to_bytes(), data)
            _same(f"{when}, the hashes", broken.state_hash(), straight.state_hash())
            _same(f"{when}, the options", _options(broken), _options(straight))
        if straight.finished:
            break
        straight.step()
        broken.step()
    result, row = straight.result, run_batch(setup, [setup.seed], threads=1)[0]
    _same(f"{when}, the session's and the batch's hashes", result.hash, f"{row['hash']:016x}")
    _same(f"{when}, their winners", result.winner or "", row["winner"])
    verdict = replay(data, plugins)
    _same(f"{when}, the save and its replay ({verdict.mismatch})", verdict.verified, True)
    return straight.steps


def _options(session: Session) -> bytes | None:
    return None if session.decision is None else bytes(session.decision.options)


def _same(what: str, one: object, other: object) -> None:
    if one != other:
        raise ConformanceError(f"{what} differ")

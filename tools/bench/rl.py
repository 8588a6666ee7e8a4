"""The learning environments' benchmarks. Every step builds its observation."""

import functools
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from highground.tools.bench.growth import Job, growth
from highground.tools.bench.sessions import largest_board, largest_forces
from highground.tools.bench.timing import Figure, Peer, Rates, in_turn, rates

_ENVS = 256


def _episodes(**keys: Any) -> Callable[[], Rates]:
    from highground.tools.rl import env

    game = env("foundry", **keys)

    def work() -> Rates:
        game.reset()
        steps = 0
        for _ in game.agent_iter():
            seen, _, over, _, _ = game.last()
            game.step(None if over else random.choice(seen["action_mask"].nonzero()[0]))
            steps += not over
        return {"steps": steps}

    return work


def aec(peers: Path | None) -> Iterator[Figure]:
    work = _episodes()
    with Peer(peers, "connect_four") as peer:
        theirs, ours = in_turn(peer, lambda: rates(work))
    yield Figure(
        "PettingZoo environment", ours["steps"], "steps/s", "connect_four", theirs.get("steps"), 2
    )


def _vector_steps(opponent: str, count: int = _ENVS, **keys: Any) -> Callable[[], Rates]:
    """Choosing random legal actions is timed too. A step that only resets is not counted."""
    from highground.tools.rl import vector_env

    envs = vector_env("foundry", count, opponent=opponent, **keys)
    masks, chance = envs.reset(seed=0)[0]["action_mask"], np.random.default_rng(0)

    def work() -> Rates:
        nonlocal masks
        noise = np.frombuffer(chance.bytes(masks.size), np.uint8).reshape(masks.shape) | 1
        seen, _, ended, _, _ = envs.step((noise * masks.view(np.uint8)).argmax(axis=1))
        masks = seen["action_mask"]
        return {"steps": count - int(ended.sum())}

    return work


def vector(peers: Path | None) -> Iterator[Figure]:
    opponents = "safeapproach", "random"
    works = [functools.partial(rates, _vector_steps(opponent)) for opponent in opponents]
    with Peer(peers, "smax") as smax:
        theirs, *ours = in_turn(smax, *works)
    for opponent, rate in zip(opponents, ours, strict=True):
        name = f"vector environment, against {opponent}"
        yield Figure(name, rate["steps"], "steps/s", "SMAX 3m steps", theirs.get("steps"), 2)


def sizes(peers: Path | None) -> Iterator[Figure]:
    """More environments, and then 64 units a side on the largest board, each weighing each."""
    usual, large = (Job(count, _vector_steps("safeapproach", count)) for count in (_ENVS, 4096))
    yield from growth("vector step", "environments", usual, large)
    largest = {"map": largest_board(), **largest_forces()}
    usual, large = (
        Job(units * units, _vector_steps("safeapproach", 16, **keys))
        for units, keys in ((6, {}), (128, largest))
    )
    yield from growth("vector step of 16", "pairs of units", usual, large)
    usual, large = (
        Job(units * int(work()["steps"]), work)
        for units, work in ((6, _episodes()), (128, _episodes(**largest)))
    )
    yield from growth("PettingZoo episode", "unit-steps", usual, large)

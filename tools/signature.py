"""One fingerprint of behaviour. A speed-up or a refactor must leave it as it is."""

import hashlib
import itertools
from collections.abc import Iterator
from typing import Any

from highground.game import Setup, run_batch
from highground.maps import generate_valley

_BOARDS = ("foundry", "quarry", "crossing", "citadel")
_POLICIES = (
    "safeapproach",
    "baseline",
    "goalpath,aggression=1",
    "zonegoals,aggression=0.3",
    "random",
)


def _close_patrol() -> Setup:
    """Two small squads that meet within a minute, on a small generated valley."""
    terrain = generate_valley(1, 128)
    spawns = {"a": "ford_1", "b": "village_1"}
    keys: dict[str, Any] = {
        "roster_a": ["scout"],
        "roster_b": ["scout"],
        "weapons.rifle.hit_percent": 20,
    }
    return Setup("valley", map=terrain, spawns=spawns, rules={"minutes": 1}, **keys)


def _workload(short: bool) -> Iterator[tuple[Setup, range]]:
    if short:
        yield Setup("citadel", a="safeapproach", b="random", rules={"rounds": 5}), range(1)
        yield Setup("foundry", b="baseline", rules={"rounds": 2}), range(1)
        yield _close_patrol(), range(1)
        return
    for a, b in itertools.pairwise(_POLICIES):
        yield (
            Setup("valley", a=a, b=b, rules={"law": "tobler" if b == "random" else "linear"}),
            range(1),
        )
    for board, (a, b) in itertools.product(_BOARDS, itertools.permutations(_POLICIES, 2)):
        yield Setup(board, a=a, b=b), range(25)


def signature(short: bool = False) -> str:
    """Of the final states of a fixed set of matches. The short set suits an interpreted run."""
    digest = hashlib.blake2b(digest_size=8)
    for setup, seeds in _workload(short):
        digest.update(run_batch(setup, seeds, threads=1)["hash"].astype("<u8").tobytes())
    return digest.hexdigest()

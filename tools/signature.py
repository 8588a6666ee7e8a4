"""One fingerprint of behaviour. A speed-up or a refactor must leave it as it is."""

import hashlib
import itertools
from collections.abc import Iterator

from highground.game import Setup, run_batch

_BOARDS = ("foundry", "quarry", "crossing", "citadel")
_POLICIES = (
    "safeapproach",
    "baseline",
    "goalpath,aggression=1",
    "zonegoals,aggression=0.3",
    "random",
)


def _workload(short: bool) -> Iterator[tuple[Setup, range]]:
    if short:
        yield Setup("citadel", a="safeapproach", b="random", rules={"rounds": 5}), range(1)
        yield Setup("foundry", b="baseline", rules={"rounds": 2}), range(1)
        return
    for board, (a, b) in itertools.product(_BOARDS, itertools.permutations(_POLICIES, 2)):
        yield Setup(board, a=a, b=b), range(25)


def signature(short: bool = False) -> str:
    """Of the final states of a fixed set of matches. The short set suits an interpreted run."""
    digest = hashlib.blake2b(digest_size=8)
    for setup, seeds in _workload(short):
        digest.update(run_batch(setup, seeds, threads=1)["hash"].astype("<u8").tobytes())
    return digest.hexdigest()

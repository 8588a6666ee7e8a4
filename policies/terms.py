"""Users' own score terms, added to the shared scorer's without recompiling it."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.jit import Kernel, kernel
from highground.policies.scorer import add_term, best_place, weigh


@functools.cache
def kernel_with(ruleset: Any, terms: tuple[Kernel, ...]) -> Kernel:
    """A ruleset's `choose`, with compiled terms in the score of every destination."""
    total = functools.reduce(_sum, terms)
    look_round, offers_places, usual = ruleset.look_round, ruleset.offers_places, ruleset.choose

    @kernel
    def choose(match: Any, context: Any, seat: Any) -> int:
        if not offers_places(match):
            return int(usual(match, context, seat))
        weights = look_round(match, context, seat)
        for index in range(context.prospects.count):
            add_term(context.prospects, index, total(match, context, index))
        return best_place(context.prospects, weights)

    return choose


def _sum(one: Kernel, other: Kernel) -> Kernel:
    return kernel(
        lambda match, context, index: one(match, context, index) + other(match, context, index)
    )


@kernel
def best_with(context: Any, seat: Any, points: NDArray[np.float64]) -> int:
    """The pick among the prospects just surveyed, with these points added to their scores."""
    weights = weigh(context.prospects, seat)
    for index in range(context.prospects.count):
        add_term(context.prospects, index, points[index])
    return best_place(context.prospects, weights)

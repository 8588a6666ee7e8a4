"""Intervals and the sequential test. Both come from one profile likelihood of a mean in [0, 1]."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
PAIR_SCORES = np.linspace(0, 1, 5)
SPRT_BOUND = math.log(0.95 / 0.05)  # For 5% errors of each kind.
ELO_PER_LOGIT = 400 / math.log(10)
_EDGE = 1e-12


class Estimate(NamedTuple):
    """A mean and its 95% interval. With no samples there is no mean."""

    score: float | None
    interval: tuple[float, float]


def _shortfall(values: Floats, counts: Floats, mean: float) -> float:
    """How far the best log-likelihood with this mean lies below the best of all.

    It is the dual problem. Where the multiplier stops at a limit, the distribution puts weight on
    a 0 or a 1 that was never seen, which is what gives a sample with no variance an interval.
    """
    gaps = values - mean
    weighted = counts * gaps

    def slope(multiplier: float) -> float:
        return float((weighted / (1 + multiplier * gaps)).sum())

    low, high = (_EDGE - 1) / (1 - mean), (1 - _EDGE) / mean
    if slope(high) >= 0:
        best = high
    elif slope(low) <= 0:
        best = low
    else:
        best = scipy.optimize.brentq(slope, low, high, xtol=1e-8, maxiter=500)
    return float(counts @ np.log1p(best * gaps))


def estimate(samples: ArrayLike, reach: float = 1.0) -> Estimate:
    """From independent samples in [0, 1]. NaN is a missing one.

    It allows for unseen samples up to `reach` beyond those seen. One upset moves the mean of
    many matchups only a little.

    >>> score, (low, high) = estimate([1.0] * 100)
    >>> score, round(low, 3), high
    (1.0, 0.981, 1.0)
    """
    given = np.asarray(samples, float)
    values, tallies = np.unique(given[~np.isnan(given)], return_counts=True)
    return _estimate(tuple(values.tolist()), tuple(tallies.tolist()), reach)


@functools.lru_cache(4096)  # A grid's figures repeat one another, and so do its short matchups.
def _estimate(seen: tuple[float, ...], tallies: tuple[int, ...], reach: float) -> Estimate:
    values, counts, size = np.array(seen), np.array(tallies, float), sum(tallies)
    if not size:
        return Estimate(None, (0.0, 1.0))
    score = float(values @ counts / size)
    least, most = max(float(values[0]) - reach, 0.0), min(float(values[-1]) + reach, 1.0)
    values, mean = (values - least) / (most - least), (score - least) / (most - least)
    allowed = critical_value(size) ** 2 / 2

    def excess(candidate: float) -> float:
        return _shortfall(values, counts, candidate) - allowed

    def bound(limit: float) -> float:
        inner, outer = (min(max(place, 1e-9), 1 - 1e-9) for place in (mean, limit))
        if excess(outer) <= 0:
            return limit
        return float(scipy.optimize.brentq(excess, inner, outer, xtol=1e-7))

    return Estimate(
        score, (least + bound(0) * (most - least), most - (1 - bound(1)) * (most - least))
    )


def critical_value(samples: int) -> float:
    """Student's, for 95%, which keeps small studies honest."""
    return float(scipy.special.stdtrit(max(samples - 1, 1), 0.975))


def llr(pentanomial: Sequence[int], elo0: float, elo1: float) -> float:
    """The log-likelihood ratio of the generalised SPRT: positive favours `elo1`.

    >>> round(llr([5, 20, 40, 30, 10], 0, 20), 4)
    1.5462
    """
    counts = np.array(pentanomial, float)
    null, other = (_shortfall(PAIR_SCORES, counts, expected_score(elo)) for elo in (elo0, elo1))
    return null - other


def expected_score(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def elo_of(score: float | None) -> float | None:
    """None where it is unbounded or unknown."""
    if score is None or not 0 < score < 1:
        return None
    return ELO_PER_LOGIT * math.log(score / (1 - score))

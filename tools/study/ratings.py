"""Bradley-Terry ratings of a round robin, in Elo about their mean."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy

from highground.tools.study.stats import ELO_PER_LOGIT, Floats, critical_value


class Rating(NamedTuple):
    name: str
    elo: float
    interval: tuple[float, float]


def ratings(scores: Mapping[tuple[str, str], Floats]) -> list[Rating]:
    """Best first, from each pairing's score on each seed, with NaN where it has none.

    Pairings share their seeds, so errors are carried through the fit seed by seed. Only the
    largest group that results connect is rated.
    """
    played = _connected({key: row for key, row in scores.items() if not np.isnan(row).all()})
    if not played:
        return []
    names = list(dict.fromkeys(name for pairing in played for name in pairing))
    signs = np.array([[(name == a) - (name == b) for name in names] for a, b in played], float)
    sizes = np.array([np.count_nonzero(~np.isnan(row)) for row in played.values()])
    means = np.array([np.nanmean(row) for row in played.values()])
    # One drawn pair added to each pairing keeps a clean sweep finite.
    strengths, inverse = _fit(signs, (means * sizes + 0.5) / (sizes + 1))

    influence = inverse @ signs.T
    by_seed = np.zeros((len(names), max(map(len, played.values()))))
    for index, row in enumerate(played.values()):
        deviations = np.nan_to_num(row - means[index]) / sizes[index]
        by_seed[:, : len(row)] += np.outer(influence[:, index], deviations)
    # One unseen upset in each pairing keeps an interval open when there is no variance.
    variances = (by_seed**2).sum(axis=1) + influence**2 @ (0.5 / (sizes + 1)) ** 2
    margins = critical_value(int(sizes.min())) * np.sqrt(variances) * ELO_PER_LOGIT
    found = zip(names, (strengths * ELO_PER_LOGIT).tolist(), margins.tolist(), strict=True)
    rated = [Rating(name, elo, (elo - margin, elo + margin)) for name, elo, margin in found]
    return sorted(rated, key=lambda rating: -rating.elo)


def _fit(signs: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """The strengths in logits, by Newton's method, and the inverse of the curvature there."""
    strengths = np.zeros(signs.shape[1])
    for _ in range(200):
        expected = scipy.special.expit(signs @ strengths)
        # Adding a constant to every strength changes nothing, so the fit pins their sum.
        inverse = np.linalg.inv(signs.T * (expected * (1 - expected)) @ signs + 1)
        step = inverse @ signs.T @ (scores - expected)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return strengths, inverse


def _connected(played: dict[tuple[str, str], Floats]) -> dict[tuple[str, str], Floats]:
    groups = scipy.cluster.hierarchy.DisjointSet(name for pairing in played for name in pairing)
    for pairing in played:
        groups.merge(*pairing)
    largest: set[str] = max(groups.subsets(), key=len, default=set())
    return {pairing: row for pairing, row in played.items() if pairing[0] in largest}

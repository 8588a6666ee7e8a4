"""A study's figures, as plain data that is ready for JSON."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from highground.game.inputs import Document
from highground.tools.study.ledger import Ledger
from highground.tools.study.plan import Plan
from highground.tools.study.ratings import ratings
from highground.tools.study.rows import sided
from highground.tools.study.stats import SPRT_BOUND, Floats, elo_of, estimate, llr


def summarise(plan: Plan, ledgers: Sequence[Ledger]) -> Document:
    names = list(dict.fromkeys(name for m in plan.matchups for name in (m.one, m.other)))
    pairings = _by_pairing(ledgers)
    matchups = [_matchup(plan, ledger) for ledger in ledgers]
    overall = _head_to_head(ledgers) if len(names) == 2 else {}
    rated = ratings({pairing: _pooled(group) for pairing, group in pairings.items()})
    return {
        **{key: getattr(plan, key) for key in ("title", "scenario", "ruleset", "rules_version")},
        "compare": plan.compare,
        "seed": plan.seed,
        "finished": all(ledger.stop or ledger.played == plan.pairs for ledger in ledgers),
        "contestants": names,
        **(matchups[0] if len(matchups) == 1 else overall),
        **_counts(ledgers),
        **_character(plan, ledgers),
        "per_match": _per_match(plan, ledgers),
        "digest": hashlib.sha256(b"".join(x.digest.digest() for x in ledgers)).hexdigest()[:16],
        "matrix": [
            {"one": one, "other": other, **_head_to_head(group)}
            for (one, other), group in pairings.items()
        ],
        "ratings": [{"name": n, "elo": elo, "interval": list(span)} for n, elo, span in rated],
        "sweeps": _sweeps(plan, ledgers, names),
        "matchups": matchups,
    }


def _by_pairing(ledgers: Iterable[Ledger]) -> dict[tuple[str, str], list[Ledger]]:
    groups = defaultdict(list)
    for ledger in ledgers:
        groups[ledger.matchup.one, ledger.matchup.other].append(ledger)
    return groups


def _by_seed(scores: Iterable[Floats]) -> Floats:
    """Matchups share their seeds, so a seed with all its matches is one sample.

    Only seeds that all of them reached count, or the longest matchups would weigh the most.
    """
    rows = [row for row in scores if not np.isnan(row).all()]
    length = min(map(len, rows), default=0)
    sums, counts = np.zeros(length), np.zeros(length)
    for row in rows:
        sums += np.nan_to_num(row[:length])
        counts += ~np.isnan(row[:length])
    return sums / np.where(counts, counts, np.nan)


def _pooled(ledgers: Iterable[Ledger]) -> Floats:
    return _by_seed(ledger.scores("one") for ledger in ledgers)


def _estimate(samples: Floats, matchups: int) -> Document:
    score, interval = estimate(samples, reach=1 / matchups)
    return {"score": score, "interval": list(interval)}


def _counts(ledgers: Sequence[Ledger]) -> Document:
    return {
        "matches": sum(2 * ledger.played for ledger in ledgers),
        "pairs": sum(int(ledger.pentanomial.sum()) for ledger in ledgers),
        "errors": sum(ledger.errors for ledger in ledgers),
    }


def _head_to_head(ledgers: Sequence[Ledger]) -> Document:
    found = _estimate(_pooled(ledgers), len(ledgers))
    return {
        **_counts(ledgers),
        "pentanomial": np.sum([ledger.pentanomial for ledger in ledgers], axis=0).tolist(),
        **found,
        "elo": elo_of(found["score"]),
        "elo_interval": [elo_of(limit) for limit in found["interval"]],
    }


def _matchup(plan: Plan, ledger: Ledger) -> Document:
    matchup, test = ledger.matchup, None
    if plan.sprt:
        test = {
            "elo0": plan.sprt[0],
            "elo1": plan.sprt[1],
            "llr": llr(ledger.pentanomial.tolist(), *plan.sprt),
            "bounds": [-SPRT_BOUND, SPRT_BOUND],
            "accepted": ledger.stop if ledger.stop in ("elo0", "elo1") else None,
        }
    return {
        "one": matchup.one,
        "other": matchup.other,
        "conditions": matchup.conditions,
        **_head_to_head([ledger]),
        "sprt": test,
        "abandoned": ledger.stop == "hangs",
    }


def _character(plan: Plan, ledgers: Sequence[Ledger]) -> Document:
    """How the game plays, whoever wins: the scores of side a and of going first, and draws."""
    alternates = len(plan.matchups[0].openings) == 2

    def balanced(scores: Floats) -> Document:
        """Over two seeds each side goes first once, so neither advantage blurs the other."""
        twos = scores[: len(scores) // 2 * 2].reshape(-1, 2)
        return _estimate(twos.mean(axis=1) if alternates else scores, len(ledgers))

    totals = _sum(total for ledger in ledgers for total in ledger.totals)
    first = _by_seed(ledger.scores("first") for ledger in ledgers)
    return {
        "side_advantage": balanced(_by_seed(ledger.scores("side") for ledger in ledgers)),
        "first_advantage": balanced(first) if alternates else None,
        "draw_rate": _mean(totals, "draws"),
    }


def _sum(totals: Iterable[Counter[str]]) -> Counter[str]:
    whole: Counter[str] = Counter()
    for total in totals:
        whole.update(total)
    return whole


def _mean(totals: Counter[str], name: str) -> float | None:
    return totals[name] / totals["matches"] if totals["matches"] else None


def _per_match(plan: Plan, ledgers: Sequence[Ledger]) -> Document:
    """The mean of each count, for each side and for each contestant."""
    names = sided(plan.tally)
    sides: dict[str, Counter[str]] = {"a": Counter(), "b": Counter()}
    contestants: dict[str, Counter[str]] = defaultdict(Counter)
    for ledger in ledgers:
        one, other = ledger.matchup.one, ledger.matchup.other
        for totals, seated in zip(ledger.totals, ((one, other), (other, one)), strict=True):
            for side, contestant in zip(sides, seated, strict=True):
                own = {"matches": totals["matches"], **{n: totals[f"{n}_{side}"] for n in names}}
                sides[side].update(own)
                contestants[contestant].update(own)
    return {
        kind: {who: {name: _mean(totals, name) for name in names} for who, totals in group.items()}
        for kind, group in (("sides", sides), ("contestants", contestants))
    }


def _against_the_field(name: str, ledgers: Iterable[Ledger]) -> Document:
    scores = [
        ledger.scores("one") if name == ledger.matchup.one else 1 - ledger.scores("one")
        for ledger in ledgers
        if name in (ledger.matchup.one, ledger.matchup.other)
    ]
    return _estimate(_by_seed(scores), len(scores))


def _sweeps(plan: Plan, ledgers: Sequence[Ledger], names: Sequence[str]) -> Document:
    """For each condition that varies, the figures at each of its values."""
    axes: dict[str, dict[str, list[Ledger]]] = defaultdict(lambda: defaultdict(list))
    for ledger in ledgers:
        for axis, value in ledger.matchup.conditions.items():
            axes[axis][value].append(ledger)
    return {
        axis: [
            {
                "value": value,
                "scores": {name: _against_the_field(name, group) for name in names},
                **_character(plan, group),
                "per_match": _per_match(plan, group),
            }
            for value, group in groups.items()
        ]
        for axis, groups in axes.items()
        if len(groups) > 1
    }

"""What is kept in memory of a matchup: two bytes for each pair, and running totals."""

import hashlib
from collections import Counter
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from highground.tools.study.plan import Matchup, Plan
from highground.tools.study.rows import DRAW, ERROR, HANG, Rows
from highground.tools.study.stats import SPRT_BOUND, Floats, llr

# The rules for stopping are tried after this many pairs, however the work was shared out.
CHECK_EVERY = 10
Stop = Literal["elo0", "elo1", "hangs"]


class Ledger:
    """Rows must come in order. The same rows give the same ledger, in blocks of any size."""

    def __init__(self, plan: Plan, matchup: Matchup) -> None:
        self.matchup, self._sprt, self._columns = matchup, plan.sprt, list(plan.tally)
        self.digest = hashlib.sha256()
        self.pentanomial = np.zeros(5, np.int64)
        # By whether the match was swapped: how many finished, and the sum of each column.
        self.totals: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self.errors = 0
        self.stop: Stop | None = None
        self._points = bytearray()  # Side a's half points in each match, and -1 for an error.
        self._hung_pairs = 0

    @property
    def played(self) -> int:
        """Pairs, with or without an error."""
        return len(self._points) // 2

    def add(self, rows: Rows) -> int:
        """Take in whole pairs until a rule says to stop, and return how many rows were taken."""
        taken = 0
        while taken < len(rows) and self.stop is None:
            watchful = self._sprt or self.played < CHECK_EVERY
            size = 2 * (CHECK_EVERY - self.played % CHECK_EVERY) if watchful else len(rows)
            part = rows[taken : taken + size]
            self._count(part)
            taken += len(part)
            if watchful and self.played % CHECK_EVERY == 0:
                self.stop = self._verdict()
        self._total(rows[:taken])
        return taken

    def _count(self, rows: Rows) -> None:
        winner = rows["winner"]
        points = (2 * (winner == "a") + (winner == DRAW) - (winner == ERROR)).astype(np.int8)
        self._points += points.tobytes()
        whole = _whole(points)
        self.pentanomial += np.bincount(points[::2][whole] + 2 - points[1::2][whole], minlength=5)
        self._hung_pairs += int((rows["reason"] == HANG).reshape(-1, 2).any(axis=1).sum())

    def _total(self, rows: Rows) -> None:
        """A failed match's counts are all 0."""
        self.digest.update(rows.tobytes())
        for swapped, totals in enumerate(self.totals):
            leg = rows[swapped::2]
            errors = int((leg["winner"] == ERROR).sum())
            self.errors += errors
            totals["matches"] += len(leg) - errors
            totals["draws"] += int((leg["winner"] == DRAW).sum())
            totals.update({name: leg[name].sum().item() for name in ("steps", *self._columns)})

    def _verdict(self) -> Stop | None:
        if self._hung_pairs == self.played:
            return "hangs"  # Each costs a whole timeout, and none has given a result.
        if self._sprt and abs(ratio := llr(self.pentanomial.tolist(), *self._sprt)) >= SPRT_BOUND:
            return "elo1" if ratio > 0 else "elo0"
        return None

    def scores(self, whose: Literal["one", "side", "first"]) -> Floats:
        """Each pair's score for `one`, for side a, or for who went first. NaN if it failed."""
        points = np.frombuffer(bytes(self._points), np.int8)
        straight, swapped = points[::2], points[1::2]
        scores = (straight + (2 - swapped if whose == "one" else swapped)) / 4
        if whose == "first":
            openings = self.matchup.openings
            for number, (leg, _) in enumerate(openings):
                if leg.first == "b":
                    scores[number :: len(openings)] = 1 - scores[number :: len(openings)]
        return np.where(_whole(points), scores, np.nan)


def _whole(points: NDArray[np.int8]) -> NDArray[np.bool_]:
    return (points[::2] >= 0) & (points[1::2] >= 0)

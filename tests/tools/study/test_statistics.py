import itertools

import numpy as np
import pytest
from scipy.optimize import minimize

from highground.tools.study import Study
from highground.tools.study.grid import Grid
from highground.tools.study.ledger import Ledger
from highground.tools.study.ratings import ratings
from highground.tools.study.rows import row_type
from highground.tools.study.stats import estimate, llr
from highground.tools.study.summary import summarise

SCORES = np.linspace(0, 1, 5)


def logistic(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def rows_of(plan, wins_of_one):
    """From whether `one` won each match, as [pair, swapped]."""
    rows = np.zeros(wins_of_one.size, row_type(plan.tally))
    rows["winner"] = np.where(wins_of_one ^ [False, True], "a", "b").ravel()
    return rows


def holds(found, truth):
    return found["interval"][0] <= truth <= found["interval"][1]


@pytest.mark.parametrize(
    ("elos", "counts", "ratio"),
    [
        ((0, 20), [5, 20, 40, 30, 10], 1.546208),
        ((-3, 1), [10789, 19328, 33806, 19402, 10543], 2.131068),
    ],
)
def test_the_likelihood_ratio_is_fishtests(elos, counts, ratio):
    assert llr(counts, *elos) == pytest.approx(ratio, abs=1e-5)


def test_with_empty_bins_the_ratio_is_that_of_a_direct_fit():
    counts = np.array([0, 0, 30, 4, 0])

    def best(mean):
        sums = {"type": "eq", "fun": lambda p: [p.sum() - 1, p @ SCORES - mean]}
        bounds = [(1e-12, 1)] * 5
        return -minimize(
            lambda p: -counts @ np.log(p), [0.2] * 5, bounds=bounds, constraints=sums
        ).fun

    assert llr(counts, 0, 50) == pytest.approx(best(logistic(50)) - best(0.5), abs=1e-3)


@pytest.mark.parametrize(
    ("shares", "pairs"),
    [
        ([0.1, 0.2, 0.4, 0.2, 0.1], 20),
        ([0.02, 0.08, 0.7, 0.15, 0.05], 300),
        ([0.005, 0.005, 0.09, 0.1, 0.8], 100),
    ],
)
def test_intervals_cover_the_truth_about_95_times_in_100(shares, pairs):
    samples = np.random.default_rng(1).choice(SCORES, (600, pairs), p=shares)
    covered = [holds(estimate(sample)._asdict(), SCORES @ shares) for sample in samples]
    assert 0.93 <= np.mean(covered) <= 0.975


def test_a_grid_whose_matchups_share_their_luck_keeps_its_coverage():
    """Counting these matchups' pairs as independent would cover about 3 times in 4."""
    plan = Grid(Study(a="baseline", b="random", pairs=60, vary={"rules.rounds": [1, 2, 3]})).plan
    random, covered = np.random.default_rng(2), []
    for _ in range(100):
        ledgers = [Ledger(plan, matchup) for matchup in plan.matchups]
        shared = random.random((60, 2)) < 0.6
        for ledger in ledgers:
            own = random.random((60, 2)) < 0.6
            ledger.add(rows_of(plan, np.where(random.random((60, 2)) < 0.9, shared, own)))
        figures = summarise(plan, ledgers)
        covered.append([holds(figures, 0.6), holds(figures["side_advantage"], 0.5)])
    assert (np.mean(covered, axis=0) >= 0.9).all()
    assert (np.mean(covered, axis=0) < 1).all()


def test_the_advantages_of_side_and_of_going_first_are_told_apart():
    plan = Grid(Study(pairs=4000)).plan
    a_first = (np.arange(4000) % 2 == 0)[:, None]
    a_wins = np.random.default_rng(3).random((4000, 2)) < 0.6 + np.where(a_first, 0.2, -0.2)
    ledger = Ledger(plan, plan.matchups[0])
    ledger.add(rows_of(plan, a_wins ^ [False, True]))
    figures = summarise(plan, [ledger])
    for found, truth in (
        (figures, 0.5),
        (figures["side_advantage"], 0.6),
        (figures["first_advantage"], 0.7),
    ):
        assert holds(found, truth)
        assert np.ptp(found["interval"]) < 0.025


@pytest.mark.parametrize(("truth", "wrong"), [(0, "elo1"), (50, "elo0")])
def test_the_sequential_test_errs_about_5_times_in_100(truth, wrong):
    plan = Grid(Study(sprt=(0, 50))).plan
    random, verdicts = np.random.default_rng(4), []
    for _ in range(400):
        ledger = Ledger(plan, plan.matchups[0])
        ledger.add(rows_of(plan, random.random((3000, 2)) < logistic(truth)))
        verdicts.append(ledger.stop)
    assert None not in verdicts
    assert 0.015 <= verdicts.count(wrong) / 400 <= 0.06


def test_ratings_cover_true_strengths_about_95_times_in_100():
    truth = {"p": -150, "q": -20, "r": 40, "s": 130}
    random, covered = np.random.default_rng(5), []
    for _ in range(400):
        luck = random.random((200, 2))  # Every pairing has the same seeds.
        scores = {
            (a, b): (luck < logistic(truth[a] - truth[b])).mean(axis=1)
            for a, b in itertools.combinations(truth, 2)
        }
        covered += [holds(item._asdict(), truth[item.name]) for item in ratings(scores)]
    assert 0.93 <= np.mean(covered) <= 0.975


def test_a_contestant_with_no_result_is_unrated_and_a_sweep_is_finite():
    none = np.full(50, np.nan)
    rated = ratings({("p", "q"): np.ones(50), ("p", "r"): none, ("q", "r"): none})
    assert [item.name for item in rated] == ["p", "q"]
    assert 0 < rated[0].interval[0] < rated[0].elo < rated[0].interval[1] < 1000

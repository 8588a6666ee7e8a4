import numpy as np
import pytest

from highground.game import InputError, Policy, Session, Setup, run_batch
from highground.game.matches import RESTART
from highground.game.stepping import matches_of
from highground.maps import generate_valley
from highground.policies import Search
from highground.tools.bench.search import pair_scores
from highground.tools.conformance import check_ruleset
from support import BOARDS, SURE, board, duel, events, random_board

# Side a starts on a roof with no way down but a fall. Side b is walled in.
ROOF = "2 2 0 0 0 0 0 0"
WALLED = ". . . . . . # ."


def test_with_no_simulations_it_is_safeapproach():
    hashes = [
        run_batch(Setup(a=policy, b=policy), range(5))["hash"].tolist()
        for policy in ("search,simulations=0,aggression=0.4", "safeapproach,aggression=0.4")
    ]
    assert hashes[0] == hashes[1]


def test_a_small_budget_already_beats_safeapproach():
    scores = [
        pair_scores("search,simulations=64", name, range(900 + 8 * number, 908 + 8 * number))
        for number, name in enumerate(BOARDS)
    ]
    assert sum(item.mean() for item in scores) / len(scores) > 0.65


def test_it_takes_a_fall_to_reach_a_zone_where_safeapproach_stays_stranded():
    ground = board(WALLED, ROOF, zones=[(4, 0)])
    searching, usual = (
        duel(ground, players=(a, "safeapproach")) for a in ("search", "safeapproach")
    )
    assert (searching.run().winner, searching.result.falls["a"]) == ("a", 1)
    assert (usual.run().winner, usual.result.falls["a"]) == (None, 0)


def test_it_takes_no_fall_that_gains_nothing():
    session = duel(board(WALLED, ROOF, zones=[(1, 0)]), players=("search", "safeapproach"))
    assert session.run().winner == "a"
    assert not events(session, "fall")


def test_it_does_not_spare_the_last_enemy_so_as_to_go_on_scoring():
    ground = board(". . . . w .", a=[(1, 0)], zones=[(0, 0), (1, 0), (2, 0)])
    session = duel(ground, players=("search", "safeapproach"), **SURE)
    session.world.unit("B1").core.health = 1
    assert (session.run().reason, session.result.activations) == ("wipe", 1)


def test_its_match_resumes_from_any_save_and_equals_the_batch_and_the_replay():
    keys = {"roster_a": "combined", "roster_b": "melee", "seed": 1}
    policies = {"a": "search,simulations=24", "b": "search,simulations=9,aggression=1"}
    assert check_ruleset(Setup(map=random_board(1, 8, 7), **keys, **policies), every=2) > 30


def test_it_plays_many_stepped_matches_as_it_plays_each_alone():
    setup, seeds = Setup(a="human", b="search,simulations=32"), np.array([5, 6])
    matches, alone = matches_of(setup, 2), Session(setup.with_seed(6))
    matches.advance(np.full(2, RESTART), seeds)
    for _ in range(25):
        matches.advance(np.ones(2, np.int64), seeds)
        alone.submit(1)
        alone.run()
    assert matches.session(1).result == alone.result


def test_it_does_not_see_the_real_dice():
    session = Session(Setup(a="search,simulations=16", b="search,simulations=16", seed=2))
    while not session.finished:
        other = session.clone()
        other.world.dice.random()
        assert Search(16).choose(other.decision) == Search(16).choose(session.decision)
        session.run(steps=7)


def test_a_python_policy_that_defers_to_it_plays_its_match():
    class Deferring(Policy):
        def choose(self, view):
            return Search(simulations=16).choose(view)

    deferring, direct = (Session(Setup(b=b)).run(60) for b in (Deferring(), Search(16)))
    assert deferring == direct
    assert direct != Session(Setup()).run(60)


@pytest.mark.parametrize(
    "wrong",
    ["simulations=-1", "simulations=1.5", "width=0", "width=65", "rounds=0", "aggression=2"],
)
def test_a_parameter_out_of_range_is_refused_by_name(wrong):
    with pytest.raises(InputError, match=wrong.partition("=")[0]):
        Setup(a=f"search,{wrong}")


def test_it_refuses_a_patrol():
    with pytest.raises(InputError, match="search plays only the skirmish"):
        Setup("valley", map=generate_valley(1, 128), a="search")

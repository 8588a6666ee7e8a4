import numpy as np
import pytest

from highground.game import InputError, Policy, Session, Setup, run_batch
from highground.policies import Baseline, GoalPath, SafeApproach, ZoneGoals
from highground.systems.skirmish import Act
from support import BOARDS, board, duel, events, place_of, play, random_board, search

FOUR = (Baseline, GoalPath, ZoneGoals, SafeApproach)


def first_move(ground, chassis, policy="safeapproach", **keys):
    session = duel(ground, chassis, players=(policy, "human"), **keys)
    session.step()
    return place_of(session.world.unit("A1"))


def expected_distances(ground, kind, view, place):
    """To the nearest enemy and zone, by plain searches. None where there is no route."""
    jump = view.unit.jump_jets.present
    flowers = [petal for centre in ground.zones for petal in ground.flower(centre)]
    goal_sets = (
        [view.hex(enemy) for enemy in view.enemies],
        flowers if kind.flower_goals else ground.zones,
    )
    onward = search(ground, place, jump)
    for goals in goal_sets:
        if kind is Baseline:
            routes = [search(ground, goal, jump).get(place) for goal in goals]
        else:
            routes = [onward.get(goal) for goal in goals]
        straight = min(ground.distance(place, goal) for goal in goals)
        yield min((route for route in routes if route is not None), default=None), straight


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", FOUR)
def test_each_policy_measures_distance_its_own_way_and_picks_its_best_score(kind, seed):
    ground, policy = random_board(seed, 8, 7, units=2), kind(aggression=0.5)
    session = duel(ground, "duelist duelist", "lancer lancer", ("human", "human"))
    play(session, "activate A1")
    view = session.pending
    scores = policy.scores(view)
    assert np.isinf(scores["score"][view.options["act"] == Act.FALL]).all()
    for option, terms in zip(view.options, scores, strict=True):
        if np.isfinite(terms["score"]):
            found = -terms["enemy_approach"] / 0.3, -terms["zone_approach"] / 0.2
            place = int(option.column), int(option.row)
            for ours, (route, straight) in zip(
                found, expected_distances(ground, kind, view, place), strict=True
            ):
                if route is None and kind is SafeApproach:
                    assert 56 * 3 <= ours < np.inf
                else:
                    assert ours == pytest.approx(straight if route is None else route)
            assert terms["movement"] == pytest.approx(-0.05 * option.cost)
    assert scores["score"][policy.choose(view)] == scores["score"].max()


def test_aggression_trades_offense_against_threat():
    view = duel(board(". . . . . . ."), "lancer", "lancer").pending
    stay = {aggression: SafeApproach(aggression).scores(view)[0] for aggression in (0, 0.25, 1)}
    shot = 2 * 0.6 * 3  # Two shots at 60%, of 4 damage less 1 armour.
    for aggression, terms in stay.items():
        assert terms["offense"] == pytest.approx(aggression * shot)
        assert terms["threat"] == pytest.approx(-(1 - aggression) * shot)
        assert terms["enemy_approach"] == pytest.approx(-(0.1 + 0.4 * aggression) * 6)


def test_a_zone_is_worth_more_if_friends_do_not_hold_it_already():
    ground = board(". " * 20, a=[(4, 0), (0, 0)], zones=[(1, 0), (7, 0)])
    session = duel(ground, "lancer lancer")
    play(session, "activate A1")
    view = session.pending
    worth = dict(
        zip(view.options["column"].tolist(), SafeApproach().scores(view)["occupancy"], strict=True)
    )
    assert (worth[2], worth[4], worth[6]) == (1, 0, 4)


@pytest.mark.parametrize("kind", FOUR)
def test_with_no_zones_that_term_is_absent(kind):
    assert (kind().scores(duel(board(". " * 20)).pending)["zone_approach"] == 0).all()


# From the tower at (2, 0) a long gun sees over the ridge to the enemy. Nothing on the ground does.
TOWER = """
    0 0 2 0 0 0 0 1 0 0 0 0
     0 0 0 0 0 0 0 1 0 0 0 0
"""


def test_a_ranged_unit_still_takes_a_perch_with_no_way_down_for_a_shot():
    ground = board(levels=TOWER, b=[(11, 0)], zones=[(9, 0)])
    assert first_move(ground, "skylark", **{"chassis.skylark.move": 2}) == (2, 0)


def test_it_does_not_when_there_is_no_shot_from_there():
    ground = board(levels=TOWER.replace("1", "3"), b=[(11, 0)], zones=[(5, 0)])
    assert first_move(ground, "skylark", **{"chassis.skylark.move": 2}) != (2, 0)


def test_ground_that_offers_as_good_a_shot_beats_the_perch():
    ground = board(levels=TOWER.replace("1", "0"), b=[(7, 0)], zones=[(9, 0)])
    keys = {"chassis.skylark.move": 2, "rules.height_percent": 0}
    assert first_move(ground, "skylark", "zonegoals", **keys) == (2, 0)
    assert first_move(ground, "skylark", **keys) != (2, 0)


def test_a_unit_with_a_blade_never_gives_up_its_route_whatever_it_carries_or_could_hit():
    ground = board(levels="0 0 2 2\n 0 0 0 0", b=[(3, 0)], zones=[(0, 1)])
    keys = {"chassis.duelist.weapons": ["blade", "long_gun"], "chassis.duelist.move": 2}
    keys |= {"weapons.blade.damage": 99, "weapons.blade.strikes": 20}
    assert first_move(ground, "duelist", "zonegoals,aggression=1", **keys) == (2, 0)
    assert first_move(ground, "duelist", "safeapproach,aggression=1", **keys) != (2, 0)


@pytest.mark.parametrize("name", BOARDS)
def test_over_1000_seeds_safeapproach_strands_no_melee_unit(name):
    for enemy, aggression in (("armored", 0.75), ("ranged", 1), ("melee", 0.5)):
        setup = Setup(name, roster_a=enemy, roster_b="melee", b=SafeApproach(aggression))
        rows = run_batch(setup, range(1000))
        assert rows["stranded"][:, 1].sum() == rows["falls"].sum() == 0
        assert rows["exchanges"][:, 1].mean() > 0.5


def test_nor_on_random_boards_where_the_flawed_policies_are_trapped():
    trapped = played = 0
    for seed in range(60):
        ground = random_board(seed, 16, 12)
        flowers = {petal for centre in ground.zones for petal in ground.flower(centre)}
        if all(flowers & search(ground, spawn, True).keys() for spawn in ground.spawns["b"]):
            safe, flawed = (
                run_batch(Setup(map=ground, roster_a="ranged", b=policy), range(25), threads=1)
                for policy in ("safeapproach,aggression=1", "zonegoals,aggression=1")
            )
            assert safe["stranded"][:, 1].sum() == safe["falls"].sum() == flawed["falls"].sum() == 0
            trapped, played = trapped + flawed["stranded"][:, 1].any(), played + 1
    assert played > 30
    assert trapped > 10


HORSESHOE = """
    . . . . . . . . . . . . . .
     . . . # # # # # . . . . . .
    . . . . . . . . # . . . . .
     . . . . . . . . # . . . . .
    . . . . . . . . # . . . . .
     . . . # # # # # . . . . . .
    . . . . . . . . . . . . . .
"""


@pytest.mark.parametrize("policy", ["baseline", "goalpath", "zonegoals", "safeapproach"])
def test_a_horseshoe_is_walked_round(policy):
    class Idle(Policy):
        def choose(self, view):
            return 0

    ground = board(HORSESHOE, a=[(7, 3)], b=[(13, 3)], zones=[(11, 3)])
    session = duel(ground, "duelist", "duelist", (policy, Idle()))
    result = session.run()
    assert result.stalls["a"] == 0
    assert result.damage["a"] > 0


def test_the_four_take_their_units_in_order_of_id():
    session = Session(Setup(rules={"rounds": 1}))
    session.run()
    assert [event["unit"] for event in events(session, "move")] == [
        "A1",
        "B1",
        "A2",
        "B2",
        "A3",
        "B3",
    ]


def test_a_python_policy_that_hands_over_to_a_scored_one_plays_its_match():
    class Deputy(Policy):
        def choose(self, view):
            return SafeApproach(0.6).choose(view)

    assert Session(Setup(a=Deputy())).run() == Session(Setup(a=SafeApproach(0.6))).run()


@pytest.mark.parametrize("aggression", [-0.1, 1.5, float("nan"), "high", True])
def test_aggression_is_a_number_from_0_to_1(aggression):
    with pytest.raises(InputError, match="aggression must be"):
        SafeApproach(aggression)


def test_random_is_beaten_and_uses_every_kind_of_option():
    rows = run_batch(Setup("citadel", a="random"), range(500))
    assert (rows["winner"] == "b").mean() > 0.9
    rows = run_batch(Setup(a="random", b="random"), range(500))
    assert rows["falls"].sum() > 0
    assert len(set(rows["hash"])) == 500

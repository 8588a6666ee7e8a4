import math
from itertools import pairwise

import numpy as np
import pytest

from highground.game import InputError
from highground.maps import generate_valley
from highground.systems.patrol import Navigator
from ranges import at, exercise, flat
from support import events

HORSESHOE = [np.s_[10, 20:41], np.s_[30, 20:41], np.s_[10:31, 40]]


def test_a_squad_walks_the_flat_at_1_4_metres_a_second_in_file():
    session = exercise(flat(), squad="rifle")
    session.world.order("A1", "march", (75, 20))
    session.run(1000)
    file = [at(soldier) for soldier in session.world.soldiers("A1")]
    assert file[0] == pytest.approx((5 + 140 / 5, 20))
    assert [5 * math.dist(*pair) for pair in pairwise(file)] == pytest.approx([6] * 7, abs=1.6)
    assert {row for _, row in file} == {20}


def test_on_arriving_it_spreads_out_and_its_policy_is_asked():
    session = exercise(flat(), squad="rifle")
    session.world.order("A1", "march", (19, 20))
    session.run(1100)
    [arrival] = events(session, "arrive")
    assert (arrival["at"], arrival["walked_s"]) == ([19, 20], pytest.approx(50, abs=0.11))
    assert [time for _, time in session.policy("a").asked] == pytest.approx([50], abs=0.11)
    places = [at(soldier) for soldier in session.world.soldiers("A1")]
    assert len(set(places)) == 8
    assert max(math.dist(place, (19, 20)) for place in places) < 1.5


def test_the_whole_file_walks_round_a_horseshoe_and_never_through_it():
    terrain = flat(walls=HORSESHOE)
    session, navigator = exercise(terrain, a=(35, 20), squad="rifle"), Navigator(terrain)
    session.world.order("A1", "march", (50, 20))
    soldiers = session.world.soldiers("A1")
    before = list(map(at, soldiers))
    for _ in range(400):
        session.run(10)
        now = list(map(at, soldiers))
        assert all(navigator.passable[round(y), round(x)] for x, y in now)
        assert max(map(math.dist, before, now)) * 5 <= 1.4 + 1e-6
        before = now
    assert max(math.dist(place, (50, 20)) for place in before) < 1.5
    assert session.result.stalls == {"a": 0, "b": 0}


@pytest.mark.parametrize("law", ["linear", "tobler"])
@pytest.mark.parametrize("seed", range(3))
def test_the_mover_walks_every_planned_leg_in_the_planned_time_up_and_down(seed, law):
    terrain = generate_valley(seed, 256)
    navigator, gate = Navigator(terrain, law), terrain.landmarks["gate"]
    reachable = navigator.regions == navigator.regions[gate[::-1]]
    rows, columns = np.indices(reachable.shape)
    near = reachable & (np.hypot(columns - gate[0], rows - gate[1]) < 70)
    peak = np.unravel_index(np.where(near, terrain.heights, 0).argmax(), near.shape)[::-1]
    session = exercise(terrain, a=gate, b="base", **{"rules.law": law, "rules.minutes": 300})
    for start, goal in ((gate, peak), (peak, gate)):
        route, seen = navigator.route(start, goal), len(session.events())
        session.world.order("A1", "march", goal)
        while session.world.squad("A1").orders.moving:
            session.run(3000)
        news = session.events(since=seen)
        [arrival] = [event for event in news if event["kind"] == "arrive"]
        turns = [event["at"] for event in news if event["kind"] == "waypoint"]
        assert np.allclose(turns, route.waypoints[1:], atol=1e-4)
        assert arrival["walked_s"] == pytest.approx(route.time_s, rel=0.02)
    assert session.result.stalls["a"] == 0


def test_a_route_of_more_turns_than_are_kept_at_once_is_walked_to_its_end():
    walls = [np.s_[(n % 2) * 2 : (n % 2) * 2 + 4, 2 * n + 1] for n in range(50)]
    session = exercise(flat(102, 6, walls), a=(0, 0), squad="rifle", **{"rules.minutes": 200})
    session.world.order("A1", "march", (101, 5))
    session.run(25_000)
    assert len(events(session, "waypoint")) > 64
    assert [event["at"] for event in events(session, "arrive")] == [[101, 5]]
    assert (session.result.plans["a"], session.result.stalls["a"]) == (1, 0)


def test_the_same_objective_again_does_not_plan_again_and_another_does():
    session = exercise(flat())
    session.world.order("A1", "march", (75, 20))
    session.run(1300)
    session.world.order("A1", "observe", (75, 20))
    assert (len(session.policy("a").asked), session.result.plans["a"]) == (2, 1)
    session.world.order("A1", "withdraw")
    assert session.result.plans["a"] == 2
    session.run(2000)
    assert at(session.world.soldiers("A1")[0]) == (5, 20)


def test_a_policy_is_asked_at_the_start_and_at_least_once_a_minute():
    session = exercise(flat())
    session.run(1900)
    assert session.policy("b").asked == [("B1", time) for time in (0, 60, 120, 180)]


def test_when_the_leader_falls_the_next_leads_on():
    session = exercise(flat(walls=HORSESHOE), a=(35, 20))
    session.world.order("A1", "march", (50, 20))
    session.run(700)
    session.world.soldiers("A1")[0].condition.fate = 2
    session.run(3000)
    leader = session.world.soldiers("A1")[0]
    assert (leader.member.number, at(leader)) == (2, (50, 20))
    assert (session.result.kia["a"], session.result.kills["b"], session.result.stalls["a"]) == (
        1,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("A1", "march", (20, 10)), "is in a wall; the nearest passable cell is"),
        (("A1", "march", (200, 10)), "off the map"),
        (("A1", "march"), "say where to march"),
        (("A1", "marhc", (1, 1)), "did you mean 'march'"),
        (("A9", "hold"), "no squad 'A9'"),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(arguments, message):
    session = exercise(flat(walls=HORSESHOE))
    before = session.to_bytes()
    with pytest.raises(InputError, match=message):
        session.world.order(*arguments)
    assert session.to_bytes() == before

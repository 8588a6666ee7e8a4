import math

import numpy as np

from highground.game import replay
from ranges import at, exercise, flat, put
from support import events

# A cup that opens to the west, and a closed box.
CUP = [np.s_[2, 20:31], np.s_[8, 20:31], np.s_[2:9, 30]]
BOX = [np.s_[30, 20:25], np.s_[34, 20:25], np.s_[30:35, 20], np.s_[30:35, 24]]
GOAL = (70, 5)


def marching(**keys):
    session = exercise(flat(walls=CUP + BOX), **keys)
    session.world.order("A1", "march", GOAL)
    session.run(200)
    return session


def test_a_squad_whose_path_is_blocked_stalls_after_two_seconds_and_recovers():
    session = marching()
    for soldier in session.world.soldiers("A1"):
        put(soldier, (29.4, 5))
    session.run(6000)
    first = events(session, "stall")[0]
    assert 20 <= first["step"] - 200 <= 60
    assert [event["at"] for event in events(session, "arrive")] == [list(GOAL)]
    assert max(math.dist(at(soldier), GOAL) for soldier in session.world.soldiers("A1")) < 2
    assert session.result.stranded["a"] == 0
    assert replay(session.to_bytes()).verified


def test_a_squad_in_a_pocket_gives_up_once_and_its_policy_is_asked_again():
    session = marching(**{"rules.bound_m": 10})
    for soldier in session.world.soldiers("A1"):
        put(soldier, (23.4, 31))
    session.run(6000)
    [stranded] = events(session, "stranded")
    assert events(session, "stall")[0]["step"] <= stranded["step"] < 300
    assert ("A1", (stranded["step"] + 1) / 10) in session.policy("a").asked
    assert not session.world.squad("A1").orders.moving
    assert session.result.stalls["a"] < 12


def test_a_straggler_finds_his_own_way_back_and_one_who_cannot_is_left():
    session = marching()
    _, cut_off, boxed, _ = session.world.soldiers("A1")
    put(cut_off, (31, 5))
    put(boxed, (22, 32))
    session.run(6000)
    assert math.dist(at(cut_off), GOAL) < 2
    assert [event["soldier"] for event in events(session, "stranded")] == [3]
    assert [event["at"] for event in events(session, "arrive")] == [list(GOAL)]


def test_an_unreachable_objective_strands_at_once_and_is_never_planned_for():
    session = exercise(flat(walls=BOX))
    session.world.order("A1", "march", (22, 32))
    result = session.run(3000)
    assert (result.stranded["a"], result.plans["a"], result.stalls["a"]) == (1, 0, 0)


def test_motion_without_progress_is_a_stall_and_retries_are_bounded_and_spaced():
    def treadmill(world):
        leader = world.soldiers("A1")[0]
        if leader.position.column > 5.3:
            put(leader, (5, 20))

    session = exercise(flat(), **{"squads.scout": ["rifle"]})
    session.add_system(treadmill, after="movement")
    session.world.order("A1", "march", (70, 20))
    result = session.run(1500)
    steps = [event["step"] for event in events(session, "stall")]
    assert (len(steps), result.plans["a"], result.stranded["a"]) == (4, 4, 1)
    assert np.diff(steps).min() >= 70


def test_being_pinned_or_told_to_hold_is_no_stall():
    session = marching()
    leader, *_, last = session.world.soldiers("A1")
    start, last.condition.calm_at = at(last), 2000
    session.run(1500)
    assert math.dist(at(leader), at(last)) * 5 < 80  # He waits for the pinned man.
    assert at(last) == start
    session.world.order("A1", "hold")
    assert session.run(3000).stalls["a"] == 0

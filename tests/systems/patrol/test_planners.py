import itertools
import json
import math
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from highground.game.errors import InputError
from highground.game.records import allocate
from highground.maps import Cover, Terrain, generate_valley
from highground.systems.patrol import Navigator, plan_route
from highground.systems.patrol.land import Land
from highground.systems.patrol.planner import Planner, plan
from highground.systems.patrol.search import Search, begin, next_node, push
from highground.tools.bench.reference import LAWS, reference_speed, times_over_best

PLANNERS = ("valley", "climb")
CRITICAL_GRADE = {"linear": 1 / 1.24, "tobler": 1 / 3.5}


def plane(grade, bearing=0, side=241):
    rows, columns = np.indices((side, side))
    east, south = math.cos(math.radians(bearing)), math.sin(math.radians(bearing))
    return Terrain.from_heights((columns * east + rows * south) * 5 * grade), (east, south)


def assert_sound(navigator, route, start, goal):
    assert route.reached
    assert (route.waypoints[0], route.waypoints[-1]) == (tuple(start), tuple(goal))
    legs = [navigator.leg_time(*leg) for leg in itertools.pairwise(route.waypoints)]
    assert math.isfinite(sum(legs))
    assert route.time_s == pytest.approx(sum(legs))
    assert len(set(route.waypoints)) == len(route.waypoints) or tuple(start) == tuple(goal)


def points_on(navigator, rng, count):
    cells = rng.choice(np.argwhere(navigator.passable)[:, ::-1], count)
    return (cells + rng.uniform(-0.49, 0.49, cells.shape)).tolist()


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("grade", [0.15, 0.26, 0.4, 0.6, 0.77, 1.0, 1.3])
def test_a_plane_is_climbed_straight_when_gentle_and_in_a_few_zigzags_when_steep(law, grade):
    for bearing, reach in zip(range(0, 360, 15), itertools.cycle([15, 40, 70, 25, 55])):
        terrain, uphill = plane(grade, bearing)
        start, goal = ([120 + sign * round(reach * part) for part in uphill] for sign in (-1, 1))
        rise_m = float(terrain.heights[goal[1], goal[0]] - terrain.heights[start[1], start[0]])
        direct = rise_m / (5 * math.dist(start, goal))
        best = min(direct, CRITICAL_GRADE[law])
        route = plan_route(terrain, start, goal, "climb", law)
        assert 0.999 < route.time_s / (rise_m / (best * reference_speed(law, best))) < 1.03
        assert route.climb_m == pytest.approx(rise_m, rel=0.01)
        assert route.detour == pytest.approx(direct / best, rel=0.15)
        legs = len(route.waypoints) - 1
        assert legs == 1 if grade < CRITICAL_GRADE[law] else 2 <= legs <= 6


def test_the_valley_planner_goes_straight_up_where_a_climb_reverses():
    terrain, _ = plane(1.0)
    valley, climb = (plan_route(terrain, (90, 120), (150, 120), p, "tobler") for p in PLANNERS)
    assert (valley.detour, valley.reversals) == (1, 0)
    assert climb.reversals >= 1
    assert climb.time_s < valley.time_s / 2


@pytest.mark.parametrize(
    ("grade", "cells", "used"),
    [
        (1.0, 16, "valley"),
        (1.0, 17, "climb"),
        (0.25, 260, "climb"),
        (0.25, 261, "valley"),
        (0.25, 47, "valley"),
        (0.25, 48, "climb"),
        (0.119, 200, "valley"),
        (0.121, 200, "climb"),
        (-0.5, 100, "valley"),
    ],
)
def test_auto_climbs_only_within_its_gate(grade, cells, used):
    terrain, _ = plane(grade, side=270)
    ends = (2, 130), (2 + cells, 130)
    assert plan_route(terrain, *ends) == plan_route(terrain, *ends, planner=used)


def test_auto_does_not_climb_on_a_hasty_move():
    navigator = Navigator(plane(1.0)[0])
    for deliberate, used in [(True, Planner.CLIMB), (False, Planner.VALLEY)]:
        plan(navigator.land, navigator.search, 9.0, 9.0, 60.0, 9.0, int(Planner.AUTO), deliberate)
        assert navigator.search.planner == used


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_horseshoe_is_walked_round(drawn, planner):
    navigator = Navigator(
        drawn("""
        .........
        ..~~~~~..
        ......~..
        ......~..
        ......~..
        ..~~~~~..
        """)
    )
    route = navigator.route((5, 3), (8, 3), planner)
    assert_sound(navigator, route, (5, 3), (8, 3))
    assert min(x for x, _ in route.waypoints) < 1.5


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("lean", [0, 1])
@pytest.mark.parametrize("offset", range(3))
def test_a_wall_one_cell_thick_stops_a_route_until_it_has_a_door(planner, lean, offset):
    heights, cover = np.indices((30, 50))[0] * 0.5, np.zeros((30, 50), int)
    cover[np.arange(30), 9 + offset + lean * np.arange(30)] = Cover.WALL
    ends = (1, 4), (48, 4)
    route = plan_route(Terrain.from_heights(heights, cover=cover), *ends, planner)
    assert (route.reached, route.waypoints) == (False, ())
    cover[26] = Cover.OPEN
    navigator = Navigator(Terrain.from_heights(heights, cover=cover))
    assert_sound(navigator, navigator.route(*ends, planner), *ends)


def test_an_unreachable_goal_is_answered_without_a_search(drawn):
    navigator = Navigator(drawn("..#.. ..#.."))
    assert not navigator.route((0, 0), (4, 1), "climb").reached
    assert not navigator.search.costs[:100].any()


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_detour_round_a_forest_is_taken_when_it_is_quicker(drawn, planner):
    terrain = drawn("." * 20 + " ." + "f" * 18 + ". ." + "f" * 18 + ".")
    navigator = Navigator(terrain)
    assert (
        navigator.route((0, 1), (19, 1), planner).time_s < navigator.leg_time((0, 1), (19, 1)) * 0.8
    )


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_route_of_thousands_of_turns_is_found(planner):
    cover = np.zeros((3, 6001), int)
    cover[:2, 1::4] = cover[1:, 3::4] = Cover.WALL
    navigator = Navigator(Terrain.from_heights(np.zeros(cover.shape), cover=cover))
    route = navigator.route((0, 0), (6000, 0), planner)
    assert_sound(navigator, route, (0, 0), (6000, 0))
    assert len(route.waypoints) > 3000


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("goal", [(0.2, 0.3), (-0.4, 0.1), (1, 1)])
def test_the_shortest_routes_on_the_smallest_terrain_are_one_leg(drawn, planner, goal):
    assert plan_route(drawn(".. .."), (0.2, 0.3), goal, planner).waypoints == ((0.2, 0.3), goal)


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("seed", range(8))
def test_any_two_points_of_a_region_have_a_walkable_route(rough, planner, seed):
    navigator = Navigator(rough(seed, 60 + seed, walls=0.04 * seed), LAWS[seed % 2])
    regions, points = navigator.regions, points_on(navigator, np.random.default_rng(seed), 100)
    for start, goal in itertools.pairwise(points):
        route = navigator.route(start, goal, planner)
        if len({regions[round(y), round(x)] for x, y in (start, goal)}) == 1:
            assert_sound(navigator, route, start, goal)
            assert route.planner == planner
        else:
            assert not route.reached


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("cell_m", [0.01, 5.0, 10_000.0])
@pytest.mark.parametrize("shape", [(2, 40), (40, 2), (13, 11)])
def test_a_chequerboard_of_huge_steps_is_crossed(law, cell_m, shape):
    """Central differences see no slope here, so the grades run far off the ends of the tables."""
    heights = np.indices(shape).sum(axis=0) % 2 * 9000.0 * (min(shape) > 2)
    navigator = Navigator(Terrain.from_heights(heights, cell_m), law)
    (r0, c0), *_, (r1, c1) = np.argwhere(navigator.passable).tolist()
    for planner in PLANNERS:
        assert_sound(navigator, navigator.route((c0, r0), (c1, r1), planner), (c0, r0), (c1, r1))
    assert np.isfinite(navigator.travel_field([(c0, r0)])[r1, c1])


def test_climbs_in_a_generated_valley_are_nearly_as_quick_as_32_headings():
    valley = generate_valley(900)
    quarter = Terrain.from_heights(valley.heights[:256, :256], cover=valley.cover[:256, :256])
    for law in LAWS:
        ratios = times_over_best(quarter, law, 12)
        assert ratios.mean() < 1.01
        assert ratios.max() < 1.05  # Patches of cover cost more at worst than bare rasters do.


def test_a_used_search_gives_the_same_route_as_a_new_one(rough):
    used = allocate(Search)[0]
    for seed in range(12):
        navigator = Navigator(rough(seed, 90 - 5 * seed, 30 + 7 * (seed % 5)), LAWS[seed % 2])
        points = points_on(navigator, np.random.default_rng(seed), 4)
        for ends, planner in itertools.product(itertools.pairwise(points), PLANNERS):
            navigator.search = allocate(Search)[0]
            expected = navigator.route(*ends, planner)
            navigator.search = used
            assert navigator.route(*ends, planner) == expected
        navigator.travel_field(points)


def test_the_queue_orders_priorities_that_are_many_laps_apart():
    search, priorities = allocate(Search)[0], [3e8, 513.0, 1.0, 1025.0, 70_000.5, 0.5, 512.0]
    begin(search, 1)
    for node, priority in enumerate(priorities, 2):
        search.costs[node] = 1.0
        push(search, node, priority)
    assert [next_node(search, 1) for _ in range(9)] == [1, 7, 4, 8, 3, 5, 6, 2, 0]


def test_threads_may_plan_at_once_on_several_terrains_and_laws(rough):
    jobs = []
    for seed in range(3):
        terrain = rough(seed)
        points = points_on(Navigator(terrain), np.random.default_rng(seed), 9)
        for ends, law in itertools.product(itertools.pairwise(points), LAWS):
            jobs.append(
                ((terrain, *ends, "climb", law), Navigator(terrain, law).route(*ends, "climb"))
            )
    jobs = [jobs[index] for index in np.random.default_rng(0).permutation(len(jobs))]
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda job: plan_route(*job[0]) == job[1], jobs))


FINGERPRINT = """
import hashlib, itertools, json
from highground.systems.patrol import Navigator
digest = hashlib.sha256()
for law in ("linear", "tobler"):
    navigator = Navigator(terrain, law)
    for ends, planner in itertools.product(itertools.pairwise(points), ("valley", "climb")):
        digest.update(json.dumps(navigator.route(*ends, planner).to_dict()).encode())
    for stride in (1, 4):
        digest.update(navigator.travel_field(points[:2], stride=stride).tobytes())
print(digest.hexdigest())
"""


@pytest.mark.parametrize("setting", [{"NUMBA_DISABLE_JIT": "1"}, {"NUMBA_CPU_NAME": "generic"}])
def test_routes_and_fields_are_the_same_bytes_however_they_are_run(rough, capsys, setting):
    terrain = rough(3, 40, 34)
    given = {
        "terrain": terrain,
        "points": points_on(Navigator(terrain), np.random.default_rng(3), 6),
    }
    script = "import pickle, sys; globals().update(pickle.load(sys.stdin.buffer))" + FINGERPRINT
    other = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
        input=pickle.dumps(given),
        env=os.environ | setting,
        stdout=subprocess.PIPE,
        check=True,
    )
    exec(FINGERPRINT, given)
    assert other.stdout.decode().split() == capsys.readouterr().out.split()


def test_a_route_is_measured_and_becomes_json(drawn):
    route = plan_route(drawn("..... ####. ....."), (0, 0), (0, 2))
    assert json.loads(json.dumps(route.to_dict())) == {
        "reached": True,
        "planner": "valley",
        "waypoints": [[0, 0], [4, 0], [4, 2], [0, 2]],
        "length_m": 50,
        "time_s": pytest.approx(50 / 1.4),
        "climb_m": 0,
        "detour": 5,
        "reversals": 0,
    }


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ((-3, 1), "off the map, which spans 0,0 to 19,4; the nearest passable cell is 0,1"),
        ((1e300, 1), "off the map.* 19,1"),
        ((2, 0), "in a river; the nearest passable cell is 1,0"),
        ((2.5, 0), "on the very edge of impassable ground.* 3,0"),
        ((7, 4), "on a cell with no data.* 5,4"),
        ((8, 4), "next to a cell with no data.* 9,4"),
        ((15, 2), "on a cliff.* 16,2"),
        ((math.nan, 0), "two finite numbers"),
        ((1, 2, 3), "two finite numbers"),
        ("12", "two finite numbers"),
    ],
)
def test_a_bad_point_is_refused_with_its_cause(point, message):
    heights, cover = np.zeros((5, 20)), np.zeros((5, 20), int)
    heights[:, 15:], heights[4, 7], cover[0, 2] = 50, np.nan, Cover.RIVER
    terrain = Terrain.from_heights(heights, cover=cover)
    with pytest.raises(InputError, match=f"the start .*{message}"):
        plan_route(terrain, point, (0, 0))
    with pytest.raises(InputError, match=f"the goal .*{message}"):
        plan_route(terrain, (0, 0), point)


def test_a_terrain_that_is_all_cliff_points_to_its_scale():
    with pytest.raises(InputError, match="no cell of this terrain is passable; check its scale"):
        plan_route(plane(2.0, side=30)[0], (0, 0), (1, 1))


def test_unknown_options_are_refused(drawn):
    with pytest.raises(InputError, match="did you mean 'climb'"):
        plan_route(drawn(".. .."), (0, 0), (1, 1), planner="clim")
    with pytest.raises(InputError, match="did you mean 'tobler'"):
        plan_route(drawn(".. .."), (0, 0), (1, 1), law="tobbler")
    with pytest.raises(InputError, match="expected a Terrain"):
        plan_route(np.zeros((2, 2)), (0, 0), (1, 1))


def test_a_land_and_a_search_leave_room_in_one_record():
    assert Land.dtype.itemsize + Search.dtype.itemsize < 1.6 * 2**30

import dataclasses
from pathlib import Path

import numpy as np
import pytest

from highground.maps import Cover, Terrain, generate_valley
from highground.systems.patrol import Navigator
from highground.tools.probes import Trial, routes
from highground.tools.probes.geometry import count_loops, observation_post


def verdicts(findings):
    return [check.holds for check in findings.checks]


@pytest.fixture
def face(monkeypatch):
    """Every seed is one open slope, with the gate and a village at its foot."""
    heights = (np.arange(130)[:, None] * np.full(40, 2.0)).astype(np.float32)
    landmarks = {"gate": (20, 2), "village_1": (20, 2), "village_2": (20, 80)}
    terrain = Terrain(heights, np.zeros(heights.shape, np.uint8), 5, landmarks=landmarks)
    monkeypatch.setattr(routes, "generate_valley", lambda seed: terrain)


def spoil_auto(monkeypatch, change):
    plan = Navigator.route

    def route(self, start, goal, planner):
        found = plan(self, start, goal, planner)
        return dataclasses.replace(found, **change(found)) if planner == "auto" else found

    monkeypatch.setattr(Navigator, "route", route)


@pytest.mark.parametrize("name", ["op-route", "route-quality"])
def test_a_probe_holds_on_its_first_seeds_and_draws_a_case(cli, name):
    printed = cli.json(f"probe {name} --seeds 1000-1003 --plot a.svg")
    assert printed["holds"]
    assert {row["seed"] for row in printed["rows"]} == {1000, 1001, 1002, 1003}
    assert "auto (" in Path("a.svg").read_text()


@pytest.mark.usefixtures("face")
def test_a_claim_is_told_as_holding_failing_or_untested(cli, monkeypatch):
    spoil_auto(monkeypatch, lambda route: {"time_s": route.time_s * 2})
    told = cli("probe op-route --seeds 1 --law tobler").out
    assert [line.split()[0] for line in told.splitlines()[-4:]] == [
        *("holds", "FAILS", "untested", "untested")
    ]
    assert not cli.json("probe op-route --seeds 1")["holds"]


@pytest.mark.usefixtures("face")
def test_op_route_notices_a_winding_route_up_a_walkable_line(monkeypatch):
    assert verdicts(routes.op_route(Trial([1]))) == [True] * 4
    spoil_auto(monkeypatch, lambda route: {"detour": 1.7, "reversals": 3})
    assert verdicts(routes.op_route(Trial([1]))) == [True, True, False, False]


@pytest.mark.usefixtures("face")
def test_route_quality_notices_a_loop_and_a_difference_behind_a_shut_gate(monkeypatch):
    findings = routes.route_quality(Trial([1]))
    assert [row["gate_open"] for row in findings.rows] == [True, False]
    assert verdicts(findings) == [True] * 3
    spoil_auto(monkeypatch, lambda route: {"waypoints": route.waypoints * 2})
    assert verdicts(routes.route_quality(Trial([1]))) == [True, False, False]


def test_the_observation_post_is_the_highest_cell_in_range_with_a_route():
    heights, cover = np.arange(130) * np.ones((3, 1)), np.zeros((3, 130), int)
    assert observation_post(Navigator(Terrain.from_heights(heights)), (0, 1)) == (112, 1)
    cover[:, 90] = Cover.RIVER
    assert observation_post(Navigator(Terrain.from_heights(heights, 5, cover)), (0, 1)) == (89, 0)


@pytest.mark.parametrize(
    ("points", "loops"),
    [
        ([(0, 0), (9, 1), (0, 2), (9, 3)], 0),
        ([(0, 0), (1, 0), (1, 0), (2, 0), (3, 0)], 0),
        ([(0, 0), (4, 0), (2, 0)], 1),
        ([(0, 0), (4, 0), (4, 2), (2, 0)], 1),
        ([(0, 0), (4, 4), (4, 0), (0, 4)], 1),
    ],
)
def test_a_loop_is_a_route_that_meets_itself(points, loops):
    assert count_loops(points) == loops


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("op-rout", "did you mean 'op-route'"),
        ("op-route --seeds 9-3", "rising ranges"),
        ("op-route --seeds 1..5", "such as 100-159"),
        ("op-route --seeds 0-99999999999", "at most 100,000"),
        ("op-route --law toblr", "did you mean 'tobler'"),
    ],
)
def test_a_mistyped_probe_is_refused(cli, arguments, message):
    assert message in cli(f"probe {arguments}", status=2).err


def test_where_the_straight_line_to_the_op_is_walkable_the_climb_is_nearly_straight():
    """The base's wall or the river cuts that line in every valley, so take the land cover away."""
    routes = []
    for seed in range(1000, 1060):
        valley = generate_valley(seed)
        navigator, gate = Navigator(Terrain.from_heights(valley.heights)), valley.landmarks["gate"]
        post = observation_post(navigator, gate)
        if navigator.walkable(gate, post):
            routes.append(navigator.route(gate, post))
    assert len(routes) >= 20
    assert np.median([route.detour for route in routes]) <= 1.6
    assert np.median([route.reversals for route in routes]) <= 2

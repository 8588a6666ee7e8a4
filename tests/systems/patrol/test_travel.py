import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

from highground.game.errors import InputError
from highground.maps import Cover, Terrain, generate_valley
from highground.systems.patrol import Navigator
from highground.systems.patrol.land import COARSE, CORRIDOR, FINE
from highground.systems.patrol.travel import NO_ROUTE_S, travel_field, travel_time_at
from highground.tools.bench.reference import LAWS, reference_graph


def cells_on(navigator, seed, count):
    return np.random.default_rng(seed).choice(np.argwhere(navigator.passable)[:, ::-1], count)


def raw_field(navigator, level, goal):
    field = np.empty(navigator.land.grids[level].nodes, np.float32)
    navigator.search.xs[0], navigator.search.ys[0] = goal
    travel_field(navigator.land, navigator.search, level, 1, False, field)
    return field


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("outward", [False, True])
def test_a_field_from_several_goals_agrees_with_dijkstra(rough, law, outward):
    terrain = rough(11, walls=0.15)
    navigator, graph = Navigator(terrain, law), reference_graph(terrain, law)
    goals = cells_on(navigator, 0, 3)
    numbers = goals[:, 1] * terrain.width + goals[:, 0]
    expected = dijkstra(graph if outward else graph.T, indices=numbers, min_only=True)
    ours = navigator.travel_field(goals, outward=outward).ravel()
    assert (np.isinf(ours) == np.isinf(expected)).all()
    far = np.isfinite(expected) & (expected > 0)
    errors = abs(ours[far] / expected[far] - 1)
    assert errors.mean() < 0.01
    assert errors.max() < 0.08


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("stride", [1, 4])
def test_a_field_to_a_goal_equals_a_search_outward_from_each_start(rough, law, stride):
    navigator = Navigator(rough(12, walls=0), law)
    whole = navigator.passable[:44, :60].reshape(11, 4, 15, 4).all(axis=(1, 3))
    goal, *starts = np.random.default_rng(1).choice(np.argwhere(whole)[:, ::-1] * 4, 20)
    inward = navigator.travel_field([goal], stride=stride)
    for start in starts:
        outward = navigator.travel_field([start], outward=True, stride=stride)
        there = outward[goal[1] // stride, goal[0] // stride]
        assert inward[start[1] // stride, start[0] // stride] == pytest.approx(there, rel=1e-4)


@pytest.mark.parametrize("stride", [1, 4, 8])
def test_uphill_takes_longer_than_downhill(stride):
    navigator = Navigator(Terrain.from_heights(np.indices((16, 48))[1] * 2.5))
    up = navigator.travel_field([(40, 0)], stride=stride)[0, 0]
    down = navigator.travel_field([(40, 0)], outward=True, stride=stride)[0, 0]
    assert (up, down) == pytest.approx((200 / 1.4 / (1 - 0.31), 200 / 1.4), rel=1e-4)


@pytest.mark.parametrize("stride", [3, 4, 8])
@pytest.mark.parametrize("lean", [0, 1])
@pytest.mark.parametrize("offset", range(4))
def test_a_coarse_field_crosses_a_thin_river_only_at_its_ford(stride, lean, offset):
    cover = np.zeros((48, 96), int)
    cover[np.arange(48), 18 + offset + lean * np.arange(48)] = Cover.RIVER

    def time_across_s():
        navigator = Navigator(Terrain.from_heights(np.zeros(cover.shape), cover=cover))
        return navigator.travel_field([(95, 0)], stride=stride)[0, 0]

    assert time_across_s() == NO_ROUTE_S
    cover[41, cover[41] > 0] = Cover.FORD
    assert 1.15 < time_across_s() / (95 * 5 / 1.4) < 1.6


@pytest.mark.parametrize("seed", range(6))
def test_the_corridor_grid_has_every_route_of_the_fine_one(rough, seed):
    navigator = Navigator(rough(seed, walls=0.25))
    regions, land = navigator.regions, navigator.land
    joined = land.joined[: 63 * 49].reshape(49, 63)[1:-1, 1:-1] >> CORRIDOR & 1
    rows, columns = np.nonzero(joined & (regions == np.bincount(regions[regions > 0]).argmax()))
    field = raw_field(navigator, CORRIDOR, (columns[0], rows[0]))
    assert np.isfinite(
        field.reshape(-1, land.grids[CORRIDOR].pitch)[rows // 3 + 1, columns // 3 + 1]
    ).all()


def test_a_sample_blends_between_nodes_and_never_across_a_wall(drawn):
    navigator = Navigator(drawn(" ".join(["." * 18 + "#" + "." * 5] * 8)))
    land, pace_s = navigator.land, 5 / 1.4
    for level, goal in [(FINE, (1, 1)), (COARSE, (1.5, 1.5))]:
        field = raw_field(navigator, level, goal)
        for x in (4.25, 7.0, 12.6):
            sample_s = travel_time_at(land, level, field, x, goal[1])
            assert sample_s == pytest.approx((x - goal[0]) * pace_s, rel=1e-5)
        assert travel_time_at(land, level, field, 17.4, 1.0) < 17 * pace_s
        for x in (18.0, 19.0, 22.0, -50.0):
            assert travel_time_at(land, level, field, x, 1.0) == NO_ROUTE_S


def test_a_coarse_field_is_a_fair_estimate_in_a_valley():
    valley = generate_valley(901)
    navigator, gate = Navigator(valley), valley.landmarks["gate"]
    fine, coarse = navigator.travel_field([gate]), raw_field(navigator, COARSE, gate)
    ratios = [
        travel_time_at(navigator.land, COARSE, coarse, x, y) / fine[y, x]
        for x, y in cells_on(navigator, 2, 500).tolist()
        if 120 < fine[y, x] < NO_ROUTE_S
    ]
    low, high = np.percentile(ratios, [2, 98])
    assert 0.8 < low < high < 1.1


def test_a_field_with_no_goals_reaches_nowhere(drawn):
    assert np.isinf(Navigator(drawn(".. ..")).travel_field([])).all()


@pytest.mark.parametrize("stride", [0, 2, 65, 4.5])
def test_a_stride_out_of_range_is_refused(drawn, stride):
    with pytest.raises(InputError, match="a stride must be from 3 to 64"):
        Navigator(drawn(".. ..")).travel_field([(0, 0)], stride=stride)

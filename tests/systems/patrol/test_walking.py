import math

import numpy as np
import pytest
from scipy import ndimage

from highground.game.records import allocate
from highground.maps import Cover, Terrain
from highground.systems.patrol import Navigator
from highground.systems.patrol.land import COARSE, NO_REGION, Land, cell_at, is_passable
from highground.systems.patrol.laws import FOOTING
from highground.systems.patrol.prepare import fill_land
from highground.systems.patrol.walking import height_at, region_at, speed
from highground.tools.bench.reference import (
    LAWS,
    reference_graph,
    reference_passable,
    reference_speed,
    touched_cells,
)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("cover", [Cover.OPEN, Cover.FOREST, Cover.FORD])
def test_speed_follows_the_law(law, cover):
    land = Navigator(Terrain.from_heights(np.zeros((2, 2)), cover=np.full((2, 2), cover)), law).land
    grades = np.linspace(-2.5, 2.5, 333)
    ours = [speed(land, grade, cell_at(land, 0.0, 0.0)) for grade in grades]
    assert ours == pytest.approx(reference_speed(law, grades, FOOTING[cover] / 100), rel=2e-5)


def test_height_is_bilinear_and_level_beyond_the_edge():
    rng = np.random.default_rng(1)
    terrain = Terrain.from_heights(rng.random((5, 7)) * 9)
    land, points = Navigator(terrain).land, rng.uniform(-3, 9, (200, 2))
    exact = terrain.heights.astype(float)
    expected = ndimage.map_coordinates(exact, points.T[::-1], order=1, mode="nearest")
    assert [height_at(land, x, y) for x, y in points] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_cliffs_cover_and_missing_data_close_cells_and_part_regions(rough, seed):
    terrain = rough(seed, walls=0.1 * seed)
    navigator, passable = Navigator(terrain), reference_passable(terrain)
    assert (navigator.passable == passable).all()
    labels, count = ndimage.label(passable)
    pairs = set(zip(labels.flat, navigator.regions.flat, strict=True))
    assert len(pairs) == len(np.unique(navigator.regions)) == count + 1
    assert (0, NO_REGION) in pairs


@pytest.mark.parametrize(("rise_m", "passable"), [(7.0, True), (7.01, False)])
def test_a_slope_of_exactly_the_limit_is_passable(rise_m, passable):
    terrain = Terrain.from_heights(np.tile(np.arange(4) * rise_m, (3, 1)))
    assert (Navigator(terrain).passable == passable).all()


def test_nothing_off_the_map_is_passable(drawn):
    navigator = Navigator(drawn("... ..."))
    assert is_passable(navigator.land, 2, 1)
    for column, row in [(-1, 0), (3, 0), (0, 2), (5, 0), (0, -9000)]:
        assert not is_passable(navigator.land, column, row)
        assert not navigator.walkable((1, 1), (column, row))
        assert region_at(navigator.land, column, row) == NO_REGION


def test_a_leg_that_touches_a_wall_at_its_corner_is_not_walkable(drawn):
    navigator = Navigator(drawn(".#. ... ..."))
    assert not navigator.walkable((0, 0), (1, 1))
    assert not navigator.walkable((0, 0.5), (2, 0.5))
    assert navigator.walkable((0, 0.001), (1, 1.001))


def test_a_leg_and_all_its_parts_are_walkable_when_each_cell_it_touches_is_passable(rough):
    """The legs join quarter cells, as a climb's do, so the oracle works on a finer grid."""
    navigator, rng, seen = Navigator(rough(5)), np.random.default_rng(5), set()
    passable = navigator.passable
    for _ in range(1500):
        start = rng.integers(32, 150, 2)
        end = start + rng.integers(-24, 25, 2)
        (x0, y0), (across, down) = start.tolist(), (end - start).tolist()
        low, high = np.minimum(start, end), np.maximum(start, end)
        expected = all(
            passable[row, column]
            for column in range((low[0] + 1) // 4, (high[0] + 2) // 4 + 1)
            for row in range((low[1] + 1) // 4, (high[1] + 2) // 4 + 1)
            if abs((4 * column - x0) * down - (4 * row - y0) * across)
            <= 2 * (abs(across) + abs(down))
        )
        seen.add(expected)
        assert navigator.walkable(start / 4, end / 4) == expected
        assert navigator.walkable(end / 4, start / 4) == expected
        if expected:
            assert navigator.walkable(*((start + (end - start) * t) / 4 for t in rng.random(2)))
    assert seen == {True, False}


def test_the_reference_counts_a_corner_as_touched():
    assert touched_cells(1, 1) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert touched_cells(2, 1) == [(0, 0), (1, 0), (1, 1), (2, 1)]


@pytest.mark.parametrize("law", LAWS)
def test_leg_times_match_the_reference(rough, law):
    terrain = Terrain.from_heights(rough(6, 20, 16).heights)
    navigator, graph = Navigator(terrain, law), reference_graph(terrain, law, 32).tocoo()
    cells = [(column, row) for row in range(16) for column in range(20)]
    ours = [navigator.leg_time(cells[a], cells[b]) for a, b in zip(*graph.coords, strict=True)]
    assert len(ours) > 1000
    assert ours == pytest.approx(graph.data, rel=2e-5)


def test_a_ridge_between_level_ends_costs_time():
    navigator = Navigator(Terrain.from_heights(np.tile([0, 4, 8, 4, 0], (2, 1))))
    assert navigator.leg_time((0, 0), (4, 0)) == pytest.approx(
        10 / 1.4 / (1 - 0.62 * 0.8) + 10 / 1.4
    )


def test_cover_slows_only_the_part_of_a_leg_that_crosses_it(drawn):
    navigator = Navigator(drawn("..==.# ......"))
    assert navigator.leg_time((0, 0), (4, 0)) == pytest.approx((10 + 10 / 0.5) / 1.4)
    assert navigator.leg_time((0, 0), (5, 0)) == math.inf


def test_a_land_filled_again_keeps_nothing_of_its_last_terrain(rough):
    fresh, used = allocate(Land)[0], allocate(Land)[0]
    fill_land(used, rough(1, 90, 70), "tobler", stride=7)
    for land in (fresh, used):
        fill_land(land, rough(2))
    nodes = fresh.grids[COARSE].start + fresh.grids[COARSE].nodes
    for name in ("heights", "footing", "exits", "speeds", "paces", "best_paces"):
        assert (fresh[name][:nodes] == used[name][:nodes]).all()
    for name in ("cover", "joined", "regions"):
        assert (fresh[name][: 63 * 49] == used[name][: 63 * 49]).all()

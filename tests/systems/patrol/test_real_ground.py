import pytest

from highground.maps import load_terrain
from highground.systems.patrol import Navigator
from highground.tools.bench.reference import pick_climbs, times_over_best


@pytest.mark.parametrize("name", ["avaAlr.tif", "avaKot.asc"])
def test_climbs_on_real_rasters_are_walkable_and_as_quick_as_32_headings(samples, name):
    pytest.importorskip("rasterio")
    terrain = load_terrain(samples / "dem" / name)
    for law in ("linear", "tobler"):
        ratios = times_over_best(terrain, law, 12, 900)
        assert ratios.mean() <= 1.01
        assert ratios.max() <= 1.03
    navigator = Navigator(terrain, "tobler")
    for ends in pick_climbs(terrain, 30, 901):
        for planner in ("valley", "climb"):
            waypoints = navigator.route(*ends, planner).waypoints
            assert (waypoints[0], waypoints[-1]) == ends
            assert all(map(navigator.walkable, waypoints, waypoints[1:]))


@pytest.mark.parametrize("planner", ["auto", "climb"])
@pytest.mark.parametrize("name", ["arena", "den520d", "Aftershock", "16room_000", "maze512-2-5"])
def test_moving_ai_routes_are_no_longer_than_the_published_optimum(samples, name, planner):
    path = samples / "movingai" / f"{name}.map"
    navigator = Navigator(load_terrain(path))
    tasks = [line.split() for line in path.with_suffix(".map.scen").read_text().splitlines()[1:]]
    tasks = [task for task in tasks if task]
    for *_, c0, r0, c1, r1, octile in tasks[:: len(tasks) // 50]:
        route = navigator.route((int(c0), int(r0)), (int(c1), int(r1)), planner)
        assert route.reached
        assert route.length_m / navigator.terrain.cell_m <= 1.005 * float(octile)

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
from matplotlib.image import imread

from highground.maps import Terrain, generate_valley, load_terrain, terrain_geotiff
from highground.maps.terrain_geo import Georeference
from highground.systems.patrol import plan_route

ROOMS = "type octile\nheight 3\nwidth 7\nmap\n...@...\n...@...\n...@...\n"


def write(name, heights, x=500_000.0, y=4_000_000.0, epsg=32612, cell=5.0):
    """By default the first cell is on the meridian 111° W."""
    crs = epsg and rasterio.CRS.from_epsg(epsg).to_wkt()
    heights = np.array(heights, np.float32)
    grid = Georeference(x, y, cell, crs, crs)
    terrain = Terrain(heights, np.zeros(heights.shape, np.uint8), cell, georeference=grid)
    Path(name).write_bytes(terrain_geotiff(terrain))


def feature(name):
    return json.loads(Path(name).read_text())["features"][0]


def columns_in(picture, colour):
    return np.nonzero((np.abs(imread(picture)[..., :3] - colour) < 0.02).all(axis=2))[1]


def test_a_route_between_landmarks_is_the_one_that_python_plans(cli):
    valley = generate_valley(7)
    ends = valley.landmarks["gate"], valley.landmarks["village_1"]
    planned = plan_route(valley, *ends, planner="climb", law="tobler").to_dict()
    printed = cli.json("route valley:7 --from Gate --to village_1 --planner climb --law tobler")
    assert planned["reached"]
    assert printed.items() >= planned.items()


def test_cells_map_coordinates_and_negative_longitudes_name_the_same_places(cli):
    write("flat.tif", np.zeros((20, 20)))
    cli("route flat.tif --from 0,0 --to map:500050,3999975 --geojson a.json")
    start, goal = feature("a.json")["geometry"]["coordinates"]
    assert start == pytest.approx([-111, 36.1447], abs=1e-4)
    printed = cli.json(f"route flat.tif --from 0,0 --to lonlat:{goal[0]},{goal[1]}")
    assert printed["goal"] == pytest.approx([10, 5], abs=0.001)


def test_geojson_is_cut_at_the_antimeridian(cli):
    write("date.tif", np.zeros((4, 40)), x=832_000, y=1000, epsg=32660, cell=100)
    cli("route date.tif --from 0,1 --to 39,1 --geojson a.json")
    west, east = feature("a.json")["geometry"]["coordinates"]
    assert (west[-1][0], east[0][0], west[-1][1]) == (180, -180, east[0][1])


def test_geojson_with_no_coordinate_system_says_what_its_numbers_are(cli):
    write("local.tif", np.zeros((4, 4)), x=-100, y=900, epsg=None)
    printed = cli("route local.tif --from map:-100,900 --to 2,0 --geojson a.json --json")
    assert json.loads(printed.out)["reached"]
    assert "note: Terrain has no coordinate system" in printed.err
    assert ".py" not in printed.err
    assert feature("a.json")["geometry"]["coordinates"] == [[-100, 900], [-90, 900]]
    assert feature("a.json")["properties"]["coordinates_in"] == "map coordinates"


def test_an_unreachable_goal_is_not_reached_in_every_output(cli):
    Path("rooms.map").write_text(ROOMS)
    line = "route rooms.map --from 0,1 --to 6,1"
    assert "Not reached" in cli(f"{line} --geojson a.json --plot a.png").out
    assert feature("a.json")["geometry"] is None
    assert not columns_in("a.png", (0, 1, 1)).size
    assert cli.json(line).items() >= {"reached": False, "waypoints": []}.items()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("route rooms.map --from -3,1 --to 1,1", "--from -3,1: the start -3,1 is off the map"),
        ("route rooms.map --from 0,0 --to 3,1", "--to 3,1: the goal 3,1 is in a wall; the nearest"),
        ("route cliff.tif --from 4,1 --to 0,0", "on a cliff, where the slope is above 1.4; the"),
        ("route rooms.map --from 1 --to 1,1", "write a point as COLUMN,ROW"),
        ("route rooms.map --from nan,1 --to 1,1", "two finite numbers"),
        ("route rooms.map --from gate --to 1,1", "has no landmarks"),
        ("route rooms.map --from lonlat:1,2 --to 1,1", "give points as column,row"),
        ("route cliff.tif --from latlon:1,2 --to 1,1", "unknown kind of coordinates"),
        ("route valley --from gat --to 1,1", "did you mean 'gate'"),
        ("route valley --from gate --to base --planner clim", "--planner: unknown planner"),
        ("route valley --from gate --to base --plot a.jpg", "ends in .png or .svg"),
        ("route valley --from gate --to base --geojson no/a.json", "no such folder"),
        ("route bare.png --from 0,0 --to 1,1", "--cell-m"),
        ("route degrees.asc --from 0,0 --to 1,1", "--crs"),
        ("route huge.asc --from 0,0 --to 1,1", "resample it with cell_m (--cell-m) of 5.5"),
        ("route bare.png --from 0,0 --to 1,1 --plot ./bare.png", "would overwrite the map"),
        ("route rooms.map --from 0,0 --to 1,1 --plot a.png --geojson a.png", "overwrite --plot"),
        ("map show bare.png --cell-m 5 --z-scale 1 --plot bare.png", "would overwrite the map"),
        ("map show cliff.tif --cell-m 10", "land cover cannot be resampled"),
        ("map show quarry --cell-m 5", "does not apply to a board"),
        ("map show valey", "did you mean 'valley'"),
        ("map generate --out rooms.map", "end the name in .tif"),
        ("map generate --out a.tif --size 9", "from 128 to 2048"),
    ],
)
@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_bad_input_names_its_cause_and_changes_no_file(cli, line, message):
    Path("rooms.map").write_text(ROOMS)
    write("cliff.tif", [[0, 0, 0, 0, 0, 50, 50, 50]] * 3)
    with rasterio.open("bare.png", "w", "PNG", 2, 2, 1, dtype="uint16") as file:
        file.write(np.ones((1, 2, 2), np.uint16))
    grid = "ncols {}\nnrows 2\nxllcorner 10\nyllcorner 46\ncellsize {}\n1 2\n3 4\n"
    Path("degrees.asc").write_text(grid.format(2, 0.001))
    Path("huge.asc").write_text(grid.format(9000, 5))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    printed = cli(line, status=2)
    assert message in printed.err
    assert not printed.out
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_climb_is_drawn_beside_the_valley_planners_route(cli):
    write("face.tif", np.arange(40)[::-1, None] * np.full(40, 3.0))
    cli("route face.tif --from 20,35 --to 20,5 --law tobler --plot a.png")
    middle = imread("a.png").shape[1] / 2
    cyan = columns_in("a.png", (0, 1, 1))
    assert min((cyan < middle).sum(), (cyan > middle).sum()) > 200
    for colour in ((0, 1, 0), (1, 0, 1), (1, 1, 0)):
        assert columns_in("a.png", colour).size


def test_a_name_is_drawn_as_text_and_the_picture_is_repeatable(cli):
    Path("$\\nope{$\x01.map").write_text(ROOMS)
    for picture in ("a.svg", "b.svg"):
        cli(f"map show $\\nope{{$\x01.map --plot {picture}")
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_a_small_map_is_shown_in_the_terminal(cli):
    Path("rooms.map").write_text(ROOMS)
    assert "7x3 cells of 2 m" in (shown := cli("map show rooms.map --cell-m 2").out)
    assert "\n...#...\n...#...\n" in shown


def test_a_generated_valley_is_read_back_whole(cli):
    made = cli.json("map generate valley --seed marmot --size 128 --out m.tif")
    valley, read = generate_valley("marmot", 128), load_terrain("m.tif")
    assert read.heights.tobytes() == valley.heights.tobytes()
    assert read.cover.tobytes() == valley.cover.tobytes()
    assert (read.name, read.cell_m, read.landmarks) == (valley.name, 5, valley.landmarks)
    shown = cli.json("map show m.tif")
    assert (shown["width"], shown["max_m"]) == (made["width"], valley.max_m)


def test_landmarks_keep_their_ground_when_the_file_is_moved_on_its_map(cli):
    landmarks = cli.json("map generate --size 128 --out m.tif")["landmarks"]
    column, row = landmarks["gate"]
    with rasterio.open("m.tif", "r+") as file:
        file.transform = file.transform @ rasterio.Affine.translation(column, 0)
    moved = load_terrain("m.tif").landmarks
    assert moved["gate"] == (0, row)
    assert moved.keys() == {name for name, cell in landmarks.items() if cell[0] >= column}


def test_damaged_cover_is_refused(cli):
    write("a.tif", np.zeros((2, 2)))
    with rasterio.open("a.tif", "r+") as file:
        file.write(np.full((2, 2), 1.5, np.float32), 2)
    assert "band 2 must hold Cover values" in cli("map show a.tif", status=2).err


def test_the_command_line_starts_without_the_plotting_and_walking_code():
    code = "import sys, highground.tools.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "rasterio", "highground.systems.patrol"} & set(loaded)


@pytest.mark.skipif("HIGHGROUND_SAMPLES" not in os.environ, reason="HIGHGROUND_SAMPLES is not set")
def test_a_route_on_a_real_raster_in_degrees_starts_and_ends_where_it_was_asked(cli):
    Path("zion.tif").symlink_to(Path(os.environ["HIGHGROUND_SAMPLES"], "dem/zion_srtm.tif"))
    cli("route zion.tif --from lonlat:-113.2,37.2 --to lonlat:-113.1,37.4 --geojson a.json")
    line = feature("a.json")["geometry"]["coordinates"]
    assert [*line[0], *line[-1]] == pytest.approx([-113.2, 37.2, -113.1, 37.4], abs=1e-6)

import math
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest

from highground.game.errors import InputError
from highground.maps import load_terrain, parse_terrain, terrain_document

rasterio = pytest.importorskip("rasterio", reason="needs the geo extra")
pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
Affine = rasterio.Affine

UTM = Affine(5, 0, 500_000, 0, -5, 5_200_000)
GRID = "ncols 3\nnrows 2\nxllcorner 1000\nyllcorner 2000\ncellsize 5\n1 2 3\n4 5 6.5\n"
RAMP = np.arange(12, dtype=np.float32).reshape(3, 4)


def write(folder, values, transform=UTM, crs="EPSG:32632", name="a.tif", band=None, **profile):
    bands = values.reshape(-1, *values.shape[-2:])
    count, height, width = bands.shape
    profile |= {"count": count, "height": height, "width": width, "dtype": values.dtype}
    with rasterio.open(folder / name, "w", transform=transform, crs=crs, **profile) as file:
        file.write(bands)
        for key, value in (band or {}).items():
            setattr(file, key, [value])
    return folder / name


def grid(folder, text):
    (folder / "a.asc").write_bytes(text.encode())
    return folder / "a.asc"


def middle_grades(terrain):
    """Eastward and southward, over the middle half of the terrain."""
    row, column, heights = terrain.height // 2, terrain.width // 2, terrain.heights
    east = (heights[row, column + column // 2] - heights[row, column]) / (column // 2)
    south = (heights[row + row // 2, column] - heights[row, column]) / (row // 2)
    return east / terrain.cell_m, south / terrain.cell_m


def test_a_projected_raster_keeps_its_cells_and_knows_its_place(tmp_path):
    terrain = load_terrain(write(tmp_path, RAMP))
    assert (terrain.heights == RAMP).all()
    assert terrain.cell_m == 5
    assert terrain.from_map(500_012.5, 5_199_992.5) == (2, 1)
    # The zone's central meridian, 9 degrees east, is at an easting of 500 km.
    lon, lat = terrain.to_lonlat(-0.5, 0)
    assert (lon, lat) == pytest.approx((9, 46.9535), abs=1e-4)
    assert terrain.from_lonlat(lon, lat) == pytest.approx((-0.5, 0), abs=1e-4)


def test_a_south_up_raster_is_turned_over(tmp_path):
    terrain = load_terrain(write(tmp_path, RAMP[::-1], Affine(5, 0, 500_000, 0, 5, 5_199_985)))
    assert (terrain.heights == RAMP).all()
    assert terrain.to_map(0, 0) == (500_002.5, 5_199_997.5)


def test_degrees_become_metres_with_true_grades(tmp_path):
    rows, columns = np.mgrid[:60, :90].astype(np.float32)
    # At 60 degrees north, a degree is 55.80 km eastward and 111.41 km southward.
    heights = 0.3 * 55.80 * columns + 0.1 * 111.41 * rows
    path = write(tmp_path, heights, Affine(0.001, 0, 10, 0, -0.001, 60.03), "EPSG:4326")
    terrain = parse_terrain(terrain_document(load_terrain(path)))
    assert middle_grades(terrain) == pytest.approx((0.3, 0.1), rel=0.005)
    column, row = terrain.from_map(10.0205, 60.0195)
    assert terrain.from_lonlat(10.0205, 60.0195) == pytest.approx((column, row))
    lon, lat = terrain.to_map(round(column), round(row))
    expected = 0.3 * 55_800 * (lon - 10.0005) + 0.1 * 111_410 * (60.0295 - lat)
    assert terrain.heights[round(row), round(column)] == pytest.approx(expected, abs=1)


def test_web_mercator_is_shrunk_to_its_size_on_the_ground(tmp_path):
    north = 6_378_137 * math.log(math.tan(math.radians(45 + 60 / 2)))
    heights = np.mgrid[:40, :40][1].astype(np.float32)
    terrain = load_terrain(write(tmp_path, heights, Affine(20, 0, 0, 0, -20, north), "EPSG:3857"))
    assert terrain.cell_m == pytest.approx(10, rel=0.01)
    assert middle_grades(terrain)[0] == pytest.approx(0.1, rel=0.01)


@pytest.mark.parametrize("crs", ["EPSG:32632", None])
@pytest.mark.parametrize(
    "shape", [Affine.scale(0.4, 1.6), Affine.rotation(30), Affine.scale(-1, 1)]
)
def test_oblong_turned_and_mirrored_cells_are_squared(tmp_path, shape, crs):
    rows, columns = np.mgrid[:60, :60] + 0.5
    x, y = UTM @ shape @ (columns, rows)
    heights = 0.3 * (x - 500_000) - 0.1 * (y - 5_200_000)
    terrain = load_terrain(write(tmp_path, heights, UTM @ shape, crs))
    assert middle_grades(terrain) == pytest.approx((0.3, 0.1), rel=0.01)


def test_feet_become_metres_across_and_up(tmp_path):
    colorado = Affine(10, 0, 3_000_000, 0, -10, 1_700_000), "EPSG:2232"
    terrain = load_terrain(write(tmp_path, RAMP, *colorado, band={"units": "ft"}))
    assert (terrain.cell_m, terrain.max_m) == pytest.approx((3.048, 11 * 0.3048), rel=1e-5)
    assert terrain.from_map(3_000_015, 1_699_995) == (1, 0)
    assert load_terrain(write(tmp_path, RAMP, *colorado, band={"units": "metre"})).max_m == 11
    path = write(tmp_path, RAMP, *colorado)
    assert load_terrain(path, z_scale=1).max_m == 11
    with pytest.warns(UserWarning, match="--z-scale"):
        assert load_terrain(path).max_m == pytest.approx(11 * 0.3048, rel=1e-5)


def test_a_band_has_its_scale_and_offset_applied(tmp_path):
    path = write(tmp_path, RAMP.astype(np.int16), band={"scales": 0.5, "offsets": 100})
    assert (load_terrain(path).heights == RAMP / 2 + 100).all()


@pytest.mark.parametrize(
    ("kind", "void", "declared", "option"),
    [
        ("float32", -9999, None, None),
        ("float32", -3.4e38, None, None),
        ("float64", -1.7e308, None, None),
        ("float32", -99.9, None, -99.9),
        ("int16", -32768, None, None),
        ("int16", 32767, None, None),
        ("uint16", 65535, None, None),
        ("uint16", 0, 0, None),
        ("uint16", 0, 65535, 0),
    ],
)
def test_no_data_is_found_however_it_is_written(tmp_path, kind, void, declared, option):
    path = write(tmp_path, np.array([[5, void], [6, 7]], kind), nodata=declared)
    heights = load_terrain(path, nodata=option).heights
    np.testing.assert_array_equal(heights, [[5, np.nan], [6, 7]])


def test_sea_level_is_ground_unless_it_is_called_no_data(tmp_path):
    assert load_terrain(write(tmp_path, RAMP)).heights[0, 0] == 0


@pytest.mark.parametrize("cell_m", [2, 7, 9.5, 20, 23])
def test_resampling_keeps_a_thin_void_and_smears_none_of_it(tmp_path, cell_m):
    heights = np.full((60, 60), 800, np.int16)
    heights[:, 31] = -9999
    terrain = load_terrain(write(tmp_path, heights), cell_m=cell_m)
    assert terrain.width == round(300 / cell_m)
    assert (terrain.min_m, terrain.max_m) == pytest.approx((800, 800))
    assert np.isnan(terrain.heights[:, 1:-1]).any(axis=1).all()


def test_a_raster_past_the_limit_is_read_at_the_cell_size_that_the_refusal_offers(tmp_path):
    path = write(tmp_path, np.ones((4, 9000), np.uint8))
    with pytest.raises(InputError, match=r"9000x4.*--cell-m\) of 5.5 or more"):
        load_terrain(path)
    assert load_terrain(path, cell_m=5.5).width == 8182


def test_a_bare_png_needs_both_scales_and_keeps_its_brightest_pixel(tmp_path):
    path = write(tmp_path, np.array([[0, 32767], [100, 65535]], np.uint16), None, None, "a.png")
    with pytest.raises(InputError, match=r"--cell-m.*--z-scale"):
        load_terrain(path)
    with pytest.raises(InputError, match="--cell-m"):
        load_terrain(path, z_scale=0.1)
    terrain = load_terrain(path, cell_m=30, z_scale=0.1)
    np.testing.assert_allclose(terrain.heights, [[0, 3276.7], [10, 6553.5]])
    assert terrain.cell_m == 30


def test_a_colour_picture_is_refused(tmp_path):
    path = write(tmp_path, np.zeros((3, 4, 4), np.uint8), None, None, "a.png")
    with pytest.raises(InputError, match="picture"):
        load_terrain(path, cell_m=5, z_scale=1)


def test_a_virtual_raster_is_not_opened_under_another_suffix(tmp_path):
    source = (
        f"<SimpleSource><SourceFilename>{write(tmp_path, RAMP)}</SourceFilename></SimpleSource>"
    )
    (tmp_path / "b.tif").write_text(
        f'<VRTDataset rasterXSize="4" rasterYSize="3"><VRTRasterBand>{source}'
        "</VRTRasterBand></VRTDataset>"
    )
    with pytest.raises(InputError, match="cannot be read as a GeoTIFF"):
        load_terrain(tmp_path / "b.tif", cell_m=5)


def test_an_srtm_tile_reads_alike_zipped_or_not(tmp_path):
    tile = np.full((1201, 1201), 300, ">i2")
    tile[295:306, 595:606] = 900
    tile.tofile(tmp_path / "S10W070.hgt")
    with zipfile.ZipFile(tmp_path / "S10W070.SRTMGL3.hgt.zip", "w") as archive:
        archive.write(tmp_path / "S10W070.hgt", "S10W070.hgt")
    terrain = load_terrain(tmp_path / "S10W070.hgt", cell_m=200)
    column, row = terrain.from_lonlat(-69.5, -9.25)
    assert terrain.heights[round(row), round(column)] == 900
    zipped = load_terrain(tmp_path / "S10W070.SRTMGL3.hgt.zip", cell_m=200)
    np.testing.assert_array_equal(zipped.heights, terrain.heights)


def test_damage_to_a_zipped_tile_is_harmless_or_refused(tmp_path):
    path = tmp_path / "N42E001.hgt.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(path.stem, np.full((1201, 1201), 300, ">i2").tobytes())
    data = path.read_bytes()
    path.write_bytes(data[:8] + b"\xff\xff" + data[10:])  # A spare copy of the kind of compression.
    assert load_terrain(path, cell_m=2000).max_m == 300
    path.write_bytes(data[:999] + b"\x07" + data[1000:])
    with pytest.raises(InputError, match="the archive is damaged"):
        load_terrain(path, cell_m=2000)


def test_a_prj_file_that_is_not_utf_8_is_refused(tmp_path):
    wkt = 'GEOGCS["Réseau",DATUM["D",SPHEROID["S",6378137,298]],PRIMEM["G",0],UNIT["D",0.0174]]'
    (tmp_path / "a.prj").write_text(wkt, "latin-1")
    with pytest.raises(InputError, match="not UTF-8"):
        load_terrain(grid(tmp_path, GRID))


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.upper().replace("\n", "\r\n"),
        GRID.replace("corner 1000", "center 1002.5").replace("corner 2000", "center 2002.5"),
        GRID.replace("6.5", "6,5"),
        GRID.replace("3\n4 5", "3 4\n5"),
    ],
)
def test_an_ascii_grid_has_its_own_coordinates(tmp_path, text):
    terrain = load_terrain(grid(tmp_path, text))
    assert terrain.heights.tolist() == [[1, 2, 3], [4, 5, 6.5]]
    assert terrain.from_map(1002.5, 2002.5) == (0, 1)
    with pytest.raises(InputError, match="--crs"):
        terrain.to_lonlat(0, 0)


def test_an_ascii_grid_takes_its_coordinate_system_from_a_prj_file(tmp_path):
    path = grid(tmp_path, GRID.replace("1000", "500000"))
    path.with_suffix(".prj").write_text(rasterio.CRS.from_epsg(32632).to_wkt(version="WKT1_ESRI"))
    assert load_terrain(path).to_lonlat(-0.5, 0)[0] == pytest.approx(9)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (" 6.5", "", "5 values"),
        ("6.5", "6.5 7", "7 values"),
        ("4 5", "4 NA", "line 7 has 'na'"),
        ("6.5", "1,234", "thousands or decimals"),
        ("cellsize 5", "cellsize 5ft", "line 5"),
        ("cellsize 5", "cellsize 0", "cell size"),
    ],
)
def test_an_ascii_grid_is_never_misread_in_silence(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        load_terrain(grid(tmp_path, GRID.replace(old, new)))


def test_degrees_with_no_coordinate_system_need_one(tmp_path):
    path = write(tmp_path, RAMP, Affine(0.001, 0, 10, 0, -0.001, 0), None)
    with pytest.raises(InputError, match=r"degrees.*--crs"):
        load_terrain(path)
    assert load_terrain(path, crs="epsg:4326").cell_m == 111


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:1", "alps", "+proj=none"])
def test_a_coordinate_system_that_cannot_be_right_is_refused(tmp_path, crs):
    with pytest.raises(InputError, match="--crs"):
        load_terrain(write(tmp_path, RAMP), crs=crs)


@pytest.mark.skipif("HIGHGROUND_SAMPLES" not in os.environ, reason="HIGHGROUND_SAMPLES is not set")
@pytest.mark.parametrize(
    ("name", "options", "cell_m", "low_m", "high_m"),
    [
        ("dem/avaAlr.tif", {}, 5, 566, 2452),
        ("dem/avaKot.asc", {}, 4.9977, 1052, 2207),
        ("dem/pre_runout_DEM.asc", {}, 10, 189, 582),
        ("dem/zion_srtm.tif", {}, 82.6, 1024, 2892),
        ("dem/N42E001.hgt.zip", {}, 79.6, 349, 3100),
        ("dem/SRTMGL3_colorado.asc", {"crs": 4326}, 81.1, 2186, 3345),
        ("dem/alps-montblanc.png", {"cell_m": 93, "z_scale": 4356 / 65535}, 93, 0, 4356),
        ("movingai/den520d.map", {}, 5, 0, 0),
    ],
)
def test_real_files_have_their_known_scale_and_heights(name, options, cell_m, low_m, high_m):
    terrain = load_terrain(name, folder=Path(os.environ["HIGHGROUND_SAMPLES"]), **options)
    assert terrain.cell_m == pytest.approx(cell_m, rel=0.002)
    assert (terrain.min_m, terrain.max_m) == pytest.approx((low_m, high_m), abs=cell_m / 2)

import sys

import pytest

from highground.game.errors import InputError
from highground.maps import Cover, generate_valley, load_terrain

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


@pytest.mark.parametrize(
    "text",
    [
        MAP,
        "\ufeff" + MAP.replace("\n", " \r\n") + "\r\n",
        MAP.replace("height 2\nwidth 4", "Width 4\nHeight 2"),
    ],
)
def test_a_moving_ai_map_is_flat_with_walls_and_needs_no_rasterio(tmp_path, monkeypatch, text):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    (tmp_path / "room.MAP").write_bytes(text.encode())
    terrain = load_terrain("room.MAP", folder=tmp_path, cell_m=1)
    assert (terrain.cover == Cover.WALL).tolist() == [[0, 0, 0, 1], [1, 1, 1, 0]]
    assert not terrain.heights.any()
    assert (terrain.name, terrain.cell_m) == ("room", 1)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("type octile", "", "begins with"),
        ("height 2", "height 3", "2 rows, but the height is 3"),
        ("OTW.", "OTW.\n....", "more rows"),
        ("height 2", "height 9000", "8192"),
        ("OTW.", "OTW", "row 1 has 3 cells"),
        ("OTW.", "OT?.", r"\(2, 1\) is '\?'"),
    ],
)
def test_a_broken_moving_ai_map_is_refused_with_the_place(tmp_path, old, new, complaint):
    (tmp_path / "room.map").write_text(MAP.replace(old, new))
    with pytest.raises(InputError, match=f"room.map: .*{complaint}"):
        load_terrain(tmp_path / "room.map")


def test_a_raster_without_the_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    (tmp_path / "hill.tif").write_bytes(b"II")
    with pytest.raises(InputError, match=r"pip install '\.\[geo\]'"):
        load_terrain(tmp_path / "hill.tif")


@pytest.mark.parametrize(
    ("source", "seed"), [("valley", 0), ("Valley:07", 7), ("valley:Elk", "elk")]
)
def test_a_valley_is_loaded_by_its_seed(source, seed):
    assert load_terrain(source).heights.tobytes() == generate_valley(seed).heights.tobytes()


@pytest.mark.parametrize(
    ("source", "options", "complaint"),
    [
        ("vally", {}, "did you mean 'valley'"),
        ("valley:", {}, "number or a word"),
        ("valley", {"cell_m": 10}, "--cell-m.* does not apply"),
        ("room.map", {"z_scale": 2}, "--z-scale.* does not apply"),
        ("absent.tif", {}, "No such file"),
        ("blank.asc", {}, "is empty"),
        ("mosaic.vrt", {}, r"ends in one of \.tif"),
        ("file:///hill.tif", {}, "only local files"),
        (".", {}, "not a file"),
    ],
)
def test_a_bad_source_is_refused_with_the_cause(tmp_path, source, options, complaint):
    (tmp_path / "room.map").write_text(MAP)
    (tmp_path / "mosaic.vrt").touch()
    (tmp_path / "blank.asc").touch()
    with pytest.raises(InputError, match=complaint):
        load_terrain(source, folder=tmp_path, **options)

import numpy as np
import pytest
from matplotlib.figure import Figure

from highground.maps import Cover, Terrain
from highground.tools.overview import Window
from highground.tools.relief import draw_relief, window_around


def drawn(terrain, passable=None):
    axes = Figure().subplots()
    passable = np.ones(terrain.heights.shape, bool) if passable is None else passable
    labels = [entry.get_label() for entry in draw_relief(axes, terrain, passable)]
    return axes, np.asarray(axes.images[0].get_array()), labels


def test_cliffs_rivers_and_no_data_each_have_a_colour_and_a_legend_entry():
    cover = [[Cover.OPEN, Cover.WALL, Cover.RIVER, Cover.OPEN]] * 2
    terrain = Terrain.from_heights([[0, 0, 0, np.nan]] * 2, cover=cover)
    _, picture, labels = drawn(terrain, np.array([[True, False, False, False]] * 2))
    ground, wall, river, void = picture[0]
    assert wall[0] > 3 * wall[1]
    assert river[2] > 3 * river[0]
    assert void.min() > 0.99 > 0.85 > ground.max()
    assert labels == ["impassable", "river", "no data"]


def test_the_north_west_side_of_a_hill_is_the_bright_one():
    rows, columns = np.indices((21, 21))
    _, picture, _ = drawn(Terrain.from_heights(-3 * np.hypot(rows - 10, columns - 10)))
    assert picture[5, 5, 0] > picture[5, 15, 0] > picture[15, 15, 0]


def test_a_wall_one_cell_thick_shows_on_a_raster_far_wider_than_the_picture():
    passable = np.ones((3, 4096), bool)
    passable[:, 2001] = False
    _, picture, _ = drawn(Terrain.from_heights(np.zeros((3, 4096))), passable)
    assert picture.shape[1] == 1024
    assert (picture[0, :, 0] - picture[0, :, 1]).argmax() == 500


def test_the_scale_bar_is_as_long_as_it_says():
    axes, _, _ = drawn(Terrain.from_heights(np.zeros((10, 300)), cell_m=30))
    left, right = axes.lines[-1].get_xdata()
    assert axes.texts[-1].get_text() == "2 km"
    assert (right - left) * 300 * 30 == pytest.approx(2000)


def test_a_window_holds_its_points_and_stays_on_the_terrain():
    terrain = Terrain.from_heights(np.zeros((30, 500)))
    assert window_around(terrain, [(489, 2), (499, 4)]) == Window(464, 0, 500, 30)

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import msgpack
import numpy as np
import pytest
from scipy import ndimage

from highground.game.errors import InputError
from highground.maps import IMPASSABLE_COVER, Cover, generate_valley, terrain_document
from highground.maps.valley_erosion import erode
from highground.maps.valley_noise import Dice, doubled

FINGERPRINT = "2d36fabe838952f4"


@pytest.fixture(scope="module", params=[*range(100, 110), "marmot"])
def valley(request):
    return generate_valley(request.param)


def fingerprint(terrain):
    return hashlib.sha256(msgpack.packb(terrain_document(terrain))).hexdigest()[:16]


def slopes(terrain):
    return np.hypot(*np.gradient(terrain.heights.astype(float), terrain.cell_m))


def passable(terrain):
    return (slopes(terrain) <= 1.4) & ~np.isin(terrain.cover, IMPASSABLE_COVER)


def reached(ground, place):
    regions, _ = ndimage.label(ground)
    return ground & (regions == regions[place[1], place[0]])


def assert_landmarks_are_joined(terrain):
    wide = ndimage.binary_erosion(passable(terrain), np.ones((3, 3)))
    region = reached(wide, terrain.landmarks["gate"])
    assert all(region[row, column] for column, row in terrain.landmarks.values())


def test_ways_three_cells_wide_join_every_landmark(valley):
    assert {"gate", "base", "village_3", "ford_1"} <= set(valley.landmarks)
    assert_landmarks_are_joined(valley)


@pytest.mark.parametrize("size", [128, 129, 143, 200, 777])
def test_landmarks_are_joined_at_any_size(size):
    for seed in range(5):
        terrain = generate_valley(seed, size)
        assert terrain.heights.shape == (size, size)
        assert_landmarks_are_joined(terrain)


def test_landmarks_stand_on_their_own_kind_of_ground(valley):
    kinds = {"gate": Cover.TRAIL, "base": Cover.BUILT, "village": Cover.BUILT, "ford": Cover.FORD}
    for name, (column, row) in valley.landmarks.items():
        assert valley.cover[row, column] == kinds[name.split("_")[0]]


def test_the_river_is_crossed_only_at_fords(valley):
    dry = ~np.isin(valley.cover, [Cover.RIVER, Cover.FORD])
    column, row = valley.landmarks["village_1"]
    assert not reached(dry, valley.landmarks["gate"])[row, column]


def test_the_gate_is_the_only_way_into_the_base(valley):
    ground, (column, row) = passable(valley), valley.landmarks["gate"]
    ground[row - 2 : row + 3, column - 2 : column + 3] = False
    assert 100 < reached(ground, valley.landmarks["base"]).sum() < 300


def test_the_base_and_the_last_village_lie_at_opposite_ends(valley):
    last = max(name for name in valley.landmarks if name.startswith("village"))
    assert np.hypot(*np.subtract(valley.landmarks[last], valley.landmarks["base"])) > 340


def test_high_ground_can_be_reached_from_the_gate(valley):
    column, row = gate = valley.landmarks["gate"]
    rows, columns = np.indices(valley.heights.shape)
    away_m = 5 * np.hypot(rows - row, columns - column)
    posts = reached(passable(valley), gate) & (away_m >= 250) & (away_m <= 560)
    assert valley.heights[posts].max() - valley.heights[row, column] > 150


def test_a_valley_has_relief_steep_faces_a_massif_and_every_cover(valley):
    degrees = np.degrees(np.arctan(slopes(valley)))
    assert valley.max_m - valley.min_m >= 1000
    assert ((degrees >= 30) & (degrees <= 45)).mean() > 0.3
    crags, _ = ndimage.label(slopes(valley) > 1.4)
    assert np.bincount(crags[crags > 0]).max() > 2000
    assert set(np.unique(valley.cover)) == set(Cover)


def test_valleys_made_on_threads_equal_those_made_in_turn_and_differ_by_seed():
    with ThreadPoolExecutor(2) as pool:
        threaded = list(pool.map(lambda seed: fingerprint(generate_valley(seed)), range(4)))
    assert threaded == [fingerprint(generate_valley(seed)) for seed in range(4)]
    assert len({generate_valley(seed, 128).heights.tobytes() for seed in (1, -1, 2**70)}) == 3


@pytest.mark.parametrize("setting", [{}, {"NUMBA_CPU_NAME": "generic"}, {"NUMBA_DISABLE_JIT": "1"}])
def test_a_seed_gives_the_same_bytes_however_it_is_compiled(setting):
    script = (
        "import sys, msgpack; from highground.maps import generate_valley, terrain_document;"
        "sys.stdout.buffer.write(msgpack.packb(terrain_document(generate_valley(1, 128))))"
    )
    packed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | setting)
    assert hashlib.sha256(packed).hexdigest()[:16] == FINGERPRINT


@pytest.mark.parametrize(
    ("seed", "size"), [(1.5, 512), (None, 512), (" ", 512), (1, 64), (1, 10**5)]
)
def test_a_bad_seed_or_size_is_refused(seed, size):
    with pytest.raises(InputError, match="a valley's"):
        generate_valley(seed, size)


def test_uniform_rock_rises_from_the_floor_as_a_cone():
    rows, columns = np.indices((65, 65)) - 32
    floor, grade = np.hypot(rows, columns) < 6, np.full((65, 65), 0.7)
    cone_m = 0.7 * 10 * ndimage.distance_transform_edt(~floor)
    rise_m = erode(Dice("1"), floor, grade, grade, 10)
    np.testing.assert_allclose(rise_m[1:-1, 1:-1], cone_m[1:-1, 1:-1], rtol=0.03, atol=3)


def test_doubling_a_grid_follows_a_cubic_exactly():
    def surface(rows, columns):
        return rows**3 - 2 * rows * columns**2

    fine = doubled(surface(*np.indices((8, 8), float)), 14)
    np.testing.assert_allclose(fine[2:-1, 2:-1], surface(*np.indices((14, 14)) / 2)[2:-1, 2:-1])

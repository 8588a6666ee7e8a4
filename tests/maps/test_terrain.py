import pickle
import struct
import tracemalloc

import msgpack
import numpy as np
import pytest

from highground.game.errors import InputError
from highground.maps import Cover, Terrain, parse_terrain, terrain_document
from highground.maps.terrain_geo import Georeference


def placed():
    return Terrain(
        np.array([[1, 2, 3], [4, np.nan, 6]], np.float32),
        np.array([[0, 1, 2], [3, 4, 9]], np.uint8),
        2.5,
        name="Hill",
        landmarks={"gate": (2, 1)},
        georeference=Georeference(100.0, 200.0, 2.5),
    )


def test_masked_infinite_and_overflowing_cells_have_no_data():
    heights = np.ma.array([[1, np.inf, 7], [-np.inf, 1e300, 99]], mask=[[0, 0, 0], [0, 0, 1]])
    terrain = Terrain.from_heights(heights)
    assert np.isnan(terrain.heights).tolist() == [[False, True, False], [True, True, True]]
    assert (terrain.width, terrain.height, terrain.min_m, terrain.max_m) == (3, 2, 1, 7)
    assert (terrain.cover == Cover.OPEN).all()


def test_a_terrain_is_apart_from_the_array_it_was_made_of():
    heights = np.zeros((2, 2), np.float32)
    terrain = Terrain.from_heights(heights)
    heights[0, 0] = 5
    assert terrain.heights[0, 0] == 0


def test_grids_stay_read_only_through_a_pickle():
    terrain = pickle.loads(pickle.dumps(placed()))
    assert not terrain.heights.flags.writeable
    assert not terrain.cover.flags.writeable


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (([[1, 2]],), "2x1"),
        (([1, 2, 3],), "rows of numbers"),
        (([[1, 2], [3]],), "one length"),
        (([["a", "b"], ["c", "d"]],), "rows of numbers"),
        ((np.full((2, 2), np.nan),), "no data"),
        (([[0, 0], [0, -3e38]],), "--nodata"),
        ((np.zeros((2, 2)), 0), "--cell-m"),
        ((np.zeros((2, 2)), float("nan")), "--cell-m"),
        ((np.zeros((2, 2)), 5, [[0, 0], [0, 256]]), "holds 256"),
        ((np.zeros((2, 2)), 5, np.zeros((2, 3), int)), "shape"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        Terrain.from_heights(*arguments)


def test_a_terrain_past_the_limit_is_refused_before_it_is_copied():
    with pytest.raises(InputError, match="8192"):
        Terrain.from_heights(np.broadcast_to(0.0, (1_000_000, 1_000_000)))


def test_making_a_terrain_takes_little_more_memory_than_it_keeps():
    heights = np.zeros((1024, 1024))
    tracemalloc.start()
    Terrain.from_heights(heights)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 7 * heights.size


def test_ground_from_an_array_has_no_map_coordinates():
    with pytest.raises(InputError, match="column,row"):
        Terrain.from_heights(np.zeros((2, 2))).from_map(0, 0)


def test_a_document_comes_back_through_msgpack_unchanged():
    packed = msgpack.packb(terrain_document(placed()))
    terrain = parse_terrain(msgpack.unpackb(packed))
    assert msgpack.packb(terrain_document(terrain)) == packed
    assert (terrain.name, terrain.landmarks["gate"]) == ("Hill", (2, 1))
    assert terrain.to_map(2, 1) == (105, 197.5)


def test_a_document_is_little_endian_with_one_spelling_of_nan():
    document = terrain_document(Terrain.from_heights([[1, 2], [3, -np.nan]]))
    assert document["heights"] == struct.pack("<3fI", 1, 2, 3, 0x7FC00000)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ({"width": 10**9}, "8192"),
        ({"heights": b"1234"}, "4 bytes"),
        ({"heights": struct.pack("<6f", *[np.inf] * 6)}, "past the limit"),
        ({"heights": struct.pack("<4fIf", np.inf, 0, 0, 0, 0x7F800001, 0)}, "past the limit"),
        ({"cover": bytes([10] * 6)}, "holds 10"),
        ({"cell_m": -1.0}, "out of range"),
        ({"landmarks": {"gate": [3, 0]}}, "off the"),
        ({"georeference": {"x": 0.0, "y": 0.0, "step": 0.0}}, "step above 0"),
        ({"colour": 1}, "unknown key"),
    ],
)
def test_a_damaged_document_is_refused(damage, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_terrain(terrain_document(placed()) | damage)

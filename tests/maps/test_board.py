import re

import numpy as np
import pytest

from highground.game import InputError
from highground.maps import Board, load_board
from highground.maps.board_file import board_document, board_text
from support import BOARDS, LAYOUTS, hexes, random_board, touching

CLEAN = '''name = "Two roofs"
layout = "odd-r"
levels = """
0 0 0 2 2 0
 0 0 0 2 0 -1
0 0 0 0 0 0
"""
terrain = """
. . f . . .
 . r . . w .
. . . . # .
"""
zones = [[2, 1]]

[spawns]
a = [[0, 0], [0, 1], [0, 2]]
b = [[5, 0], [5, 1], [5, 2]]
'''


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "board.toml").write_bytes(text.encode(encoding))
        return load_board(tmp_path / "board.toml")

    return read


def test_a_board_file_gives_levels_terrain_zones_and_spawns(read):
    board = read(CLEAN)
    assert (board.name, board.width, board.height) == ("Two roofs", 6, 3)
    assert board.levels[1].tolist() == [0, 0, 0, 2, 0, -1]
    assert board.terrain.tolist() == [[0, 0, 2, 0, 0, 0], [0, 1, 0, 0, 4, 0], [0, 0, 0, 0, 5, 0]]
    assert (board.zones, board.spawns["b"][1]) == (((2, 1),), (5, 1))


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace(" ", "\t").replace("Two\troofs", "Two roofs"),
        CLEAN.replace("odd-r", "Odd-R").replace(" f ", " F ").replace("\na =", "\nA ="),
        CLEAN.replace("\n 0", "\n0").replace("\n. ", "\n     . "),
    ],
)
def test_a_file_as_people_save_it_is_the_same_board(read, typed):
    assert board_document(read(typed)) == board_document(read(CLEAN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" . r . . w .", " . r . . w", "terrain is ragged: row 1 has 5 cells, and others have 6"),
        ("0 0 0 2 2 0\n", "0 0 0 2 2\n", "levels is ragged: row 0 has 5"),
        ("0 0 0 0 0 0\n", "", "levels is 6x2, but terrain is 6x3"),
        (" f ", " x ", "terrain at (2, 0) is 'x'"),
        ("-1", "1.5", "levels at (5, 1) is '1.5'"),
        ("-1", "100", "levels at (5, 1) is '100'"),
        ("[5, 2]]", "[4, 2]]", "spawn 3 of side b at (4, 2) is in a wall"),
        ("[5, 2]]", "[4, 1]]", "is in a low_wall"),
        ("[5, 2]]", "[6, 2]]", "spawn 3 of side b at (6, 2) is off the 6x3 board"),
        ("[5, 2]]", "[0, 0]]", "is also spawn 1 of side a"),
        ("[[2, 1]]", "[[2, -1]]", "zone 1 at (2, -1) is off"),
        ("[[2, 1]]", "[[2, 1], [2, 1]]", "listed twice"),
        ("[[2, 1]]", "[2, 1]", "zones[0]: expected `array`"),
        ("zones", "zone", "unknown key 'zone'; did you mean 'zones'?"),
        ("odd-r", "odd_r", "did you mean 'odd-r'?"),
        ("\nb =", "\nc =", "unknown side in spawns 'c'"),
        ("name = ", "name ", "not valid TOML"),
    ],
)
def test_a_bad_board_is_refused_with_its_file_place_and_cause(read, old, new, message):
    with pytest.raises(InputError, match="board.toml: .*" + re.escape(message)):
        read(CLEAN.replace(old, new))


def test_utf16_is_refused_by_name(read):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read(CLEAN, "utf-16")


def test_the_limit_is_256_a_side(read):
    assert read(f'terrain = "{". " * 256}"').width == 256
    with pytest.raises(InputError, match="257x1"):
        read(f'terrain = "{". " * 257}"')


@pytest.mark.parametrize("seed", range(4))
def test_a_written_board_reads_back(read, seed):
    board = random_board(seed)
    board.name = 'A "quoted" \\ name\n'
    assert board_document(read(board_text(board))) == board_document(board)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_neighbours_and_distances_agree_with_hexes_drawn_on_paper(layout):
    board = Board(np.zeros((5, 6), int), np.zeros((5, 6), int), layout=layout)
    for place in hexes(board):
        assert sorted(board.neighbours(place)) == sorted(touching(board, place))
    ring, seen = {(2, 3)}, set()
    for distance in range(6):
        assert {
            place for place in hexes(board) if board.distance((2, 3), place) == distance
        } == ring
        seen |= ring
        ring = {other for place in ring for other in touching(board, place)} - seen


@pytest.mark.parametrize("name", BOARDS)
def test_a_bundled_board_is_the_same_from_both_ends(name):
    board = load_board(name)
    assert (board.width, board.height, board.layout) == (32, 20, "odd-r")
    assert (board.levels == board.levels[::-1, ::-1]).all()
    assert (board.terrain == board.terrain[::-1, ::-1]).all()
    assert {(31 - c, 19 - r) for c, r in board.zones} == set(board.zones)
    assert tuple((31 - c, 19 - r) for c, r in board.spawns["a"]) == board.spawns["b"]

import os
from pathlib import Path

import pytest

from highground.game import InputError, Session, Setup, replay
from highground.maps import load_board
from support import hexes, touching

pytestmark = [
    pytest.mark.skipif(
        "HIGHGROUND_SAMPLES" not in os.environ, reason="HIGHGROUND_SAMPLES is not set"
    ),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
SHAPES = {
    "hexagonal-mini.tmx": (20, 20, "odd-r"),
    "test_hexagonal_tile_60x60x30.tmx": (20, 20, "odd-q"),
    "finite_flat_top_even.tmx": (20, 22, "even-q"),
    "finite_pointy_top_even.tmx": (10, 10, "even-r"),
    "finite_pointy_top_odd.tmx": (20, 20, "odd-r"),
    "infinite_flat_top_even.tmx": (17, 10, "even-q"),
    "flat_hex_even.tmx": (5, 5, "even-q"),
    "map.json": (10, 10, "odd-r"),
    "map.tmx": (10, 10, "odd-r"),
    "*CityTech.board": (16, 17, "odd-q"),
    "*River Valley.board": (16, 17, "odd-q"),
    "*Rolling Hills 1.board": (16, 17, "odd-q"),
    "*Residential 1.board": (16, 17, "odd-q"),
    "*Large Mountain 1.board": (16, 17, "odd-q"),
    "*Pozoristu*.board": (32, 17, "odd-q"),
    "*Kelly Springs.board": (16, 51, "odd-q"),
    "*Bunkers.board": (150, 110, "odd-q"),
}


def sample(name):
    (path,) = Path(os.environ["HIGHGROUND_SAMPLES"]).rglob(name)
    return path


@pytest.mark.parametrize("name", SHAPES)
def test_a_real_map_has_its_size_and_neighbours_and_plays_a_match(name):
    session = Session(Setup(map=sample(name)))
    board = session.game.board
    assert (board.width, board.height, board.layout) == SHAPES[name]
    for place in hexes(board)[:400]:
        assert set(board.neighbours(place)) == set(touching(board, place))
    result = session.run()
    assert result.reason == "wipe" or sum(result.score.values()) > 0
    assert replay(session.to_bytes()).verified


def test_the_empty_board_is_refused():
    with pytest.raises(InputError, match="the board is empty"):
        load_board(sample("*Castle Underground.board"))

import itertools

import numpy as np
import pytest

from highground.game import Setup
from support import board, duel, hexes, play, random_board, sees


@pytest.mark.parametrize(
    ("terrain", "levels", "visible"),
    [
        (". . . .", "0 0 0 0", True),
        (". # . .", "0 0 0 0", False),
        (". w w .", "0 0 0 0", True),
        (". f . .", "0 0 0 0", True),
        (". f f .", "0 0 0 0", False),
        ("f f . f", "0 0 0 0", True),
        (". f f .", "2 0 0 2", True),
        (". . . .", "0 1 0 0", False),
        (". . . .", "2 1 0 0", True),
        (". . . .", "2 2 2 0", False),
        (". . . .", "0 -3 -3 0", True),
        (". # . .", "5 0 0 5", True),
    ],
)
def test_walls_woods_and_hills_block_sight(terrain, levels, visible):
    game = duel(board(terrain, levels)).game
    assert game.can_see((0, 0), (3, 0)) is game.can_see((3, 0), (0, 0)) is visible


@pytest.mark.parametrize("seed", range(8))
def test_sight_is_symmetric_and_agrees_with_a_line_drawn_on_paper(seed):
    ground = random_board(seed, 9, 8)
    game = Setup(map=ground).game
    pairs = list(itertools.combinations(hexes(ground), 2))
    assert all(game.can_see(one, other) == game.can_see(other, one) for one, other in pairs)
    sample = [pairs[i] for i in np.random.default_rng(seed).permutation(len(pairs))[:250]]
    seen = [game.can_see(*pair) for pair in sample]
    assert seen == [sees(ground, *pair) for pair in sample]
    assert 0 < sum(seen) < len(seen)


@pytest.mark.parametrize(
    ("terrain", "levels", "percent"),
    [
        (". . . .", None, 55),
        (". . . . . . . .", None, 70),
        (". . . . . . . . . . . . .", None, 55),
        (". . . . . . . . . . . . . .", None, 0),
        (". . . f", None, 35),
        ("f . . .", None, 55),
        (". . w .", None, 35),
        (". w . .", None, 55),
        (". . . .", "1 0 0 0", 65),
        (". . . .", "0 0 0 1", 45),
        (". . w .", "0 0 0 1", 45),
        (". # . .", None, 0),
    ],
)
def test_range_cover_and_height_set_the_chance_to_hit(terrain, levels, percent):
    gun = {"damage": 1, "bands": [[3, 55], [7, 70], [12, 55]]}
    session = duel(board(terrain, levels), "skylark", weapons={"long_gun": gun})
    if session.pending.kind == "move":
        play(session, "stay")
    assert session.pending.expected_damage().max() == pytest.approx(percent / 100)

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, render_test, seed_test

from highground.game import (
    InputError,
    Session,
    Setup,
)
from highground.tools.rl import env
from learners import CLOSE, SHAPING, SHORT, Digest, decisions, expected_words, named, numbers
from support import BOARDS, board, random_board


@pytest.mark.filterwarnings("error", "ignore:We recommend agents to be named")
@pytest.mark.parametrize("options", [{}, CLOSE | {"shaping": SHAPING, "illegal": "first"}])
def test_pettingzoo_passes_its_own_tests(options):
    api_test(env("foundry", **options))
    seed_test(lambda: env("foundry", **options))


def test_each_render_mode_shows_the_match(capsys):
    render_test(lambda render_mode: env(render_mode=render_mode, **CLOSE))
    assert "Round 1; A 0, B 0; side a decides: unit" in capsys.readouterr().out
    ground = board(levels="0 0 2 0 0", zones=[])
    frames = {}
    for mode in "ansi", "rgb_array":
        game = env(map=ground, roster_a=["courier"], roster_b=["courier"], render_mode=mode)
        game.reset()
        frames[mode] = game.render()
    assert "A1 .  2  .  B1" in frames["ansi"]
    image = frames["rgb_array"].astype(int)
    a, low, high, _, b = image[len(image) // 2, 14::24]
    assert (a.argmax(), b.argmax()) == (2, 0)
    assert (high > low).all()


@pytest.mark.parametrize("name", BOARDS)
def test_the_other_end_of_a_symmetric_board_gives_the_same_numbers(name):
    one = env(name, roster_a="melee", roster_b="combined", first="a")
    other = env(name, roster_a="combined", roster_b="melee", first="b")
    for ours, theirs in zip(decisions(one, 3), decisions(other, 3), strict=True):
        assert ours[0] != theirs[0]
        assert data_equivalence(ours[1], theirs[1], exact=True)
        assert data_equivalence(one.observe(theirs[0]), other.observe(ours[0]), exact=True)


@pytest.mark.parametrize("seed", range(4))
def test_the_mask_holds_each_option_once_and_each_action_does_what_it_says(seed):
    keys = {"map": random_board(seed, 7, 6), "roster_a": "melee", "roster_b": "combined"}
    game, session = env(**keys), Session(Setup(a="human", b="human", seed=seed, **keys))
    encoding, ground, chance = game.encoding, keys["map"], np.random.default_rng(seed)
    game.reset(seed=seed)
    while view := session.pending:
        seen, waiting = game.observe(view.side), game.observe("b" if view.side == "a" else "a")
        assert game.agent_selection == view.side
        assert game.observation_space(view.side).contains(seen)
        assert not waiting["action_mask"].any()
        words = [expected_words(view, index, ground) for index in range(len(view.options))]
        legal = np.flatnonzero(seen["action_mask"])
        assert sorted(map(encoding.describe, legal)) == sorted(words)
        action = chance.choice(legal)
        game.step(action)
        session.submit(words.index(encoding.describe(action)))
    assert game.session().state_hash() == session.state_hash()
    assert (
        game.rewards["a"] == -game.rewards["b"] == {"a": 1, "b": -1, None: 0}[session.result.winner]
    )


def test_the_window_shows_levels_zones_and_units_and_a_fall_shows_its_price():
    ground = board(". . f . . . . . .", "2 2 0 0 0 0 0 0 0", b=[(4, 0)], zones=[(3, 0)])
    game = env(map=ground, roster_a=["bulwark"], roster_b=["bulwark"])
    game.reset()
    encoding, seen = game.encoding, game.observe("a")
    line = encoding.window[:, 1] == 0
    hexes = {name: row[line].tolist() for name, row in named(encoding, seen, "hexes").items()}
    assert hexes["passable"] == [0, 0, 0, 0, 1, 1, 1, 1, 1]
    assert hexes["rise"][4:] == [0, 0, -0.5, -0.5, -0.5]
    assert hexes["zone"][4:] == [0, 0, 1, 1, 1]
    assert hexes["forest"][4:] == [0, 0, 1, 0, 0]
    assert hexes["occupant"][4:] == [1, 0, 0, 0, -1]
    assert named(encoding, seen, "zones")["lead"].tolist() == [-0.5]
    assert named(encoding, seen, "units")["level"].tolist() == [[0.5], [0]]
    actions, number = named(encoding, seen, "actions"), numbers(encoding)
    along, down = number["move by (1, 0)"], number["move by (2, 0)"]
    assert actions["trap"][[along, down]].tolist() == [1, 0]
    assert actions["fall"][[along, down]] == pytest.approx([0, 1 / 3])
    assert actions["damage"][along] > 0


def test_a_policy_sees_what_the_environment_showed():
    game, policy = env(**CLOSE), Digest()
    game.reset(seed=5)
    while not game.terminations["a"]:
        game.step(policy.act(game.last()[0], game.encoding))
    assert game.session().result == Session(Setup(a=Digest, b=Digest, seed=5, **CLOSE)).run()


def test_a_unit_that_joins_needs_a_slot():
    def reinforce(world):
        if world.tally.fielded[0] == 3:
            world.spawn("courier", "a", at=(0, 0))

    with pytest.raises(InputError, match="more units"):
        list(decisions(env(systems=[reinforce], **SHORT), 0))
    game = env(systems=[reinforce], units=4, **SHORT)
    fourth = numbers(game.encoding)["activate friend 4"]
    assert any(seen["action_mask"][fourth] for _, seen in decisions(game, 0))

import sys

import pytest
from gymnasium.utils.env_checker import data_equivalence

from highground.game import (
    CompiledPolicy,
    InputError,
    PluginError,
    Policy,
    Session,
    Setup,
    kernel,
    replay,
)
from highground.tools.rl import ObservingPolicy, env, vector_env
from learners import named, row_of


@pytest.mark.parametrize("action", [0, -1, 108, 2**70, 5.0, "5", None, [5]])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    game = env()
    game.reset(seed=0)
    before = game.last(), game.session().to_bytes()
    with pytest.raises(InputError, match=r"side a: .* illegal: the action_mask allows 5, 6, 7$"):
        game.step(action)
    assert data_equivalence((game.last(), game.session().to_bytes()), before, exact=True)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([5, 1], r"match 1: the action 1 \(boost\) is illegal"),
        ([5, 113], "match 1: the action 113 is illegal"),
        ([5, -103], "match 1: the action -103 is illegal"),
        ([5], "must be 2 whole numbers"),
        ([5.0, 5.0], "must be 2 whole numbers"),
    ],
)
def test_one_illegal_action_moves_no_match(actions, message):
    envs = vector_env(num_envs=2)
    envs.reset()
    with pytest.raises(InputError, match=message):
        envs.step(actions)
    assert envs.session(0).steps == 0


def test_if_asked_an_illegal_action_takes_the_first_option():
    envs, game = vector_env(num_envs=2, illegal="first"), env(illegal="first")
    envs.reset()
    game.reset()
    seen, *_, info = envs.step([5, 1])
    game.step(1)
    assert info["illegal"].tolist() == [False, True]
    assert game.infos["a"] == {"illegal": True}
    assert data_equivalence([row_of(seen, 1), game.last()[0]], [row_of(seen, 0)] * 2, exact=True)


def test_a_trained_policy_that_acts_illegally_is_named():
    class Holder(ObservingPolicy):
        def act(self, observation, encoding):
            return 0

    with pytest.raises(PluginError, match=r"Holder \(side a\).* the action 0 \(hold\) is illegal"):
        Session(Setup(a=Holder)).step()


@kernel
def dread_the_third(match, arena, seat):
    if match.turn.round == 2 and match.units.rows[2].status.activated:
        raise ValueError("not that one")
    return 0


class CompiledCoward(CompiledPolicy):
    def kernel_for(self, ruleset):
        return dread_the_third


class Coward(Policy):
    def choose(self, view):
        if view.round == 2 and view.units[2].status.activated:
            raise ValueError("not that one")
        return 0


@pytest.mark.parametrize("opponent", [CompiledCoward, Coward])
def test_an_opponent_that_raises_leaves_every_match_as_it_was(opponent):
    envs = vector_env(num_envs=2, opponent=opponent, illegal="first")
    envs.reset(seed=20)
    for actions in [[0, 0]] * 8 + [[5, 7], [0, 0]]:
        envs.step(actions)
    before = [envs.session(index).to_bytes() for index in range(2)]
    with pytest.raises(PluginError, match=r"with seed 21, .*not that one"):
        envs.step([0, 0])
    assert [envs.session(index).to_bytes() for index in range(2)] == before
    seen, *_ = envs.step([0, 1])
    assert named(envs.encoding, seen, "match")["boost"].tolist() == [0, 1]
    assert replay(envs.session(0).to_bytes()).verified


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: env("valley"), "only a skirmish"),
        (lambda: env(b="random"), "takes no b="),
        (lambda: env(radius=4), "radius must be from 5 to 30"),
        (lambda: env(units=2), "units must be from 3 to 64"),
        (lambda: env(render_mode="ansii"), "did you mean 'ansi'"),
        (lambda: env(illegal="lose"), "choose from first, raise"),
        (lambda: env(shaping={"scor": 1}), "did you mean 'score'"),
        (lambda: env(shaping={"score": "1"}), "must be a number"),
        (lambda: env().step(0), "call reset"),
        (lambda: env().observe("a"), "call reset"),
        (lambda: env().render(), "give a render_mode"),
        (lambda: env().reset(seed=-1), "a seed must be"),
        (lambda: vector_env(num_envs=0), "num_envs must be from 1"),
        (lambda: vector_env(opponent="human"), "cannot be human"),
        (lambda: vector_env(opponnent="random"), "unknown scenario key"),
        (lambda: vector_env(autoreset_mode="same"), "unknown autoreset_mode"),
        (lambda: vector_env().step([0]), "call reset"),
        (lambda: vector_env().reset(seed=[1, 2]), "one seed or 1, not 2"),
        (lambda: vector_env().reset(options={"reset_mask": [1]}), "1 booleans"),
        (lambda: vector_env().session(0, previous=True), "no previous match"),
        (lambda: vector_env().session(1), "from 0 to 0"),
    ],
)
def test_a_mistake_is_explained(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


@pytest.mark.parametrize("make", [env, vector_env])
def test_a_missing_extra_names_the_install_command(make, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    for module in "aec", "vector":
        monkeypatch.delitem(sys.modules, f"highground.tools.rl.{module}", raising=False)
    with pytest.raises(InputError, match=r"pip install '\.\[rl\]'"):
        make()

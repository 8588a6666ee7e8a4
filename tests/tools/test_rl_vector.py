import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from highground.game import (
    InputError,
    Policy,
    Session,
    Setup,
)
from highground.game.registry import POLICIES
from highground.policies import SafeApproach
from highground.tools.rl import env, vector_env
from learners import (
    CLOSE,
    SHAPING,
    Digest,
    decisions,
    draw,
    expected_words,
    numbers,
    row_of,
    run,
)
from support import board


class InPython(Policy):
    def choose(self, view):
        return SafeApproach().choose(view)


@pytest.mark.parametrize(("side", "opponent"), [("a", "safeapproach"), ("b", "random")])
def test_the_vector_environment_matches_the_single_one_step_for_step(side, opponent):
    other, count = "b" if side == "a" else "a", 3
    envs = vector_env(num_envs=count, side=side, opponent=opponent, shaping=SHAPING, **CLOSE)
    singles = [Single(side, {other: opponent}, 7 + index) for index in range(count)]
    seen, _ = envs.reset(seed=7)
    chance, ended, episodes = np.random.default_rng(0), np.zeros(count, bool), 0
    for _ in range(100):
        for index, single in enumerate(singles):
            assert data_equivalence(row_of(seen, index), single.game.observe(side), exact=True)
        actions = draw(seen["action_mask"], chance)
        expected = [
            single.reset() if over else single.step(action)
            for single, action, over in zip(singles, actions, ended, strict=True)
        ]
        seen, rewards, ended, truncated, _ = envs.step(actions)
        assert list(zip(rewards, ended, strict=True)) == expected
        assert not truncated.any()
        assert envs.observation_space.contains(seen)
        episodes += ended.sum()
    assert episodes > 2 * count


class Single:
    """One side of the AEC environment. A session says what the opponent would pick."""

    def __init__(self, side, opponent, seed):
        self.side, self.setup = side, Setup(**opponent, **{side: "human"}, **CLOSE)
        self.game = env(shaping=SHAPING, **CLOSE)
        self.reset(seed)

    def reset(self, seed=None):
        self.game.reset(seed=seed)
        self.session = Session(self.setup.with_seed(self.game.session().seed))
        self.let_the_opponent_play()
        self.unpaid = self.game._cumulative_rewards[self.side]
        return 0, False

    def words(self):
        view = self.session.decision
        return [expected_words(view, index, view.board) for index in range(len(view.options))]

    def let_the_opponent_play(self):
        while not (self.session.finished or self.session.pending):
            words = self.words()
            self.session.step()
            self.game.step(numbers(self.game.encoding)[words[self.session._runner.picks[-1]]])

    def step(self, action):
        self.session.submit(self.words().index(self.game.encoding.describe(action)))
        self.game.step(action)
        self.let_the_opponent_play()
        unpaid, self.unpaid = self.unpaid, 0
        return unpaid + self.game._cumulative_rewards[self.side], self.session.finished


def test_an_opponent_in_python_gives_the_same_steps_as_its_compiled_twin():
    compiled, python = (vector_env(num_envs=2, opponent=p, **CLOSE) for p in (None, InPython))
    assert data_equivalence(list(run(compiled, 80)), list(run(python, 80)), exact=True)
    for previous in False, True:
        ours, theirs = (envs.session(1, previous=previous) for envs in (compiled, python))
        assert (ours.result, ours.events()) == (theirs.result, theirs.events())


@pytest.mark.parametrize("opponent", sorted(POLICIES.entries))
def test_any_registered_policy_can_be_the_opponent(opponent):
    envs = vector_env(num_envs=2, opponent=opponent, side="b", **CLOSE)
    list(run(envs, 3))
    assert envs.session(1).policies["a"].partition(",")[0] == opponent


def test_the_three_autoreset_modes_play_the_same_episodes():
    def episodes(mode):
        envs = vector_env(num_envs=3, autoreset_mode=mode, shaping=SHAPING, **CLOSE)
        assert envs.metadata["autoreset_mode"].value == mode
        seen, _ = envs.reset(seed=1)
        stories, resetting = [[], [], []], np.zeros(3, bool)
        for _ in range(90):
            before = seen
            actions = [Digest().act(row_of(seen, index), None) for index in range(3)]
            seen, rewards, ended, _, info = envs.step(np.where(resetting, -5, actions))
            assert not (resetting & (ended | (rewards != 0))).any()
            final = info.get("final_info", info)
            for index in np.flatnonzero(~resetting):
                after, result = row_of(seen, index), None
                if ended[index]:
                    after = info["final_obs"][index] if mode == "SameStep" else after
                    result = final["seed"][index], final["outcome"][index]
                    assert (final["_outcome"] == ended).all()
                stories[index].append((row_of(before, index), rewards[index], after, result))
            resetting = ended & (mode == "NextStep")
            if mode == "Disabled" and ended.any():
                with pytest.raises(InputError, match="has ended; reset it"):
                    envs.step(actions)
                seen, _ = envs.reset(options={"reset_mask": ended})
        return [story[:70] for story in stories]

    expected = episodes("NextStep")
    assert all(sum(step[-1] is not None for step in story) > 1 for story in expected)
    assert data_equivalence(episodes("SameStep"), expected, exact=True)
    assert data_equivalence(episodes("Disabled"), expected, exact=True)


def test_gymnasiums_statistics_add_up_to_the_outcome_and_the_shaping():
    envs, checked = vector_env(num_envs=2, side="b", shaping=SHAPING, **CLOSE), 0
    for _, _, ended, _, info in run(RecordEpisodeStatistics(envs), 90):
        for index in np.flatnonzero(ended):
            result = envs.session(index).result
            outcome = {"a": -1, "b": 1, None: 0}[result.winner]
            leads = (w * (result[name]["b"] - result[name]["a"]) for name, w in SHAPING.items())
            assert info["outcome"][index] == outcome
            assert info["episode"]["r"][index] == outcome + sum(leads)
            checked += 1
    assert checked > 3


def test_a_match_that_ends_before_the_first_decision_is_an_episode_of_one_step():
    guns = {"autocannon": {"shots": 20, "damage": 50}}
    keys = {"roster_a": ["bulwark"], "roster_b": ["courier"], "weapons": guns}
    envs = vector_env(map=board(". . . ."), side="b", **keys)
    seen, _ = envs.reset(seed=0)
    assert np.flatnonzero(seen["action_mask"]).tolist() == [0]
    _, rewards, ended, _, _ = envs.step([0])
    assert (rewards.tolist(), ended.tolist()) == ([-1], [True])
    assert envs.session(0).result.reason == "wipe"


def test_a_pickled_environment_is_a_new_one_with_the_same_options():
    envs, game = vector_env(num_envs=2, opponent="random", **CLOSE), env(**CLOSE)
    expected = list(run(envs, 5)), list(decisions(game, 0))
    envs, game = pickle.loads(pickle.dumps((envs, game)))
    assert data_equivalence((list(run(envs, 5)), list(decisions(game, 0))), expected, exact=True)


def test_seeds_may_be_listed():
    envs = vector_env(num_envs=3, seed=40)
    assert envs.reset()[1]["seed"].tolist() == [40, 41, 42]
    first, second, third = envs.reset(seed=[9, None, 2**63 - 1])[1]["seed"].tolist()
    assert (first, third) == (9, 2**63 - 1)
    single = env()
    single.reset(seed=41)
    single.reset()
    assert second == single.session().seed != 41


def test_any_episode_is_a_save_that_replays(cli):
    game, envs = env(), vector_env(num_envs=2, opponent="random", autoreset_mode="SameStep")
    steps = len(list(decisions(game, 11)))
    game.save("whole.hgs")
    seeds = [info["final_info"]["seed"][1] for *_, ended, _, info in run(envs, 130) if ended[1]]
    envs.save("last.hgs", 1, previous=True)
    envs.save("now.hgs", 1)
    assert cli.json("replay whole.hgs")["steps"] == steps > 128
    assert cli.json("replay last.hgs")["finished"]
    assert Session.load("last.hgs").seed == seeds[-1]
    assert not cli.json("replay now.hgs")["finished"]
    assert cli.json("resume now.hgs --a baseline")["finished"]

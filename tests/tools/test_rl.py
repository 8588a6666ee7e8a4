import pickle
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, render_test, seed_test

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
from highground.game.registry import POLICIES
from highground.policies import SafeApproach
from highground.tools.rl import ObservingPolicy, env, vector_env
from support import BOARDS, board, random_board

SHAPING = {"score": 0.25, "damage": 0.125}
SHORT = {"rules": {"rounds": 2}}
CLOSE = {"map": random_board(1, 8, 7), "roster_b": "combined", "rules": {"rounds": 3}}


def draw(masks, chance):
    return (masks * (1 + chance.random(masks.shape))).argmax(axis=-1)


def decisions(game, seed):
    """Play at random, and give each agent and observation before its action is taken."""
    chance = np.random.default_rng(seed)
    game.reset(seed=seed)
    while not game.terminations["a"]:
        seen = game.observe(game.agent_selection)
        yield game.agent_selection, seen
        game.step(draw(seen["action_mask"], chance))


def named(encoding, seen, part):
    columns = np.moveaxis(encoding.split(seen["observation"])[part], -1, 0)
    return dict(zip(encoding.features[part], columns, strict=True))


def numbers(encoding):
    return {encoding.describe(action): action for action in range(encoding.actions)}


def row_of(seen, index):
    return {key: batch[index] for key, batch in seen.items()}


def run(envs, steps, seed=0):
    chance = np.random.default_rng(seed)
    seen, _ = envs.reset(seed=seed)
    for _ in range(steps):
        seen, *rest = envs.step(draw(seen["action_mask"], chance))
        yield seen, *rest


class Digest(ObservingPolicy):
    """Its action depends on the whole observation, and on nothing else."""

    def act(self, observation, encoding):
        legal = np.flatnonzero(observation["action_mask"])
        return legal[int(observation["observation"].view(np.uint32).sum()) % 65521 % len(legal)]


class InPython(Policy):
    def choose(self, view):
        return SafeApproach().choose(view)


# PettingZoo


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


# Observations and actions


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


def axial(ground, place):
    along, across = place if ground.layout.endswith("r") else place[::-1]
    pair = along - (across + ground.layout.startswith("even")) // 2, across
    return np.array(pair if ground.layout.endswith("r") else pair[::-1])


def expected_words(view, index, ground):
    option, text = view.options[index], view.describe(index)
    if view.offers_places:
        step = axial(ground, (option.column, option.row)) - axial(ground, view.hex(view.unit))
        q, r = step if view.side == "a" else -step
        return f"move by ({q}, {r})" if q or r else "stay"
    if text.startswith(("activate", "fire", "attack")):
        number = view.unit_by_id(option.unit).callsign.number
        attack = f"attack enemy {number} ({('first', 'second', 'bare')[option.mount]})"
        return f"activate friend {number}" if view.kind == "unit" else attack
    return "free strike" if text.startswith("free") else text.split()[0]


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


# Gymnasium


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


# Saves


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


# What goes wrong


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

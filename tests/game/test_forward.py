import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from highground.game import (
    CompiledPolicy,
    Component,
    InputError,
    PluginError,
    Policy,
    Session,
    Setup,
    Store,
    System,
    kernel,
    run_batch,
)
from highground.game.forward import SLOTS, TO_THE_END, apply_pick, copy_match, roll_out
from highground.maps import generate_valley
from highground.policies import SafeApproach
from highground.tools.conformance import check_ruleset
from support import SURE, board, duel, play

FIELD = board(". . . . . .")
FINE, BAD_SLOT, BAD_PICK, NOT_A_COPY = range(4)


@kernel
def dream(match, arena, seat):
    """Notes how a copy of a copy ends, and takes the last option whatever that was."""
    mistake = seat.settings[0]
    first = copy_match(match, arena, SLOTS if mistake == BAD_SLOT else 0, 0)
    apply_pick(match if mistake == NOT_A_COPY else first, arena, -1 if mistake == BAD_PICK else 0)
    step = first.clock.step
    second = copy_match(first, arena, 1, 0)
    roll_out(second, arena, TO_THE_END)
    seat.memory[0], seat.memory[1] = second.tally.score[0], second.tally.damage[0]
    seat.memory[2] += first.clock.step != step or second.clock.reason == 0
    return match.decision.count - 1


class Dreamer(CompiledPolicy):
    def __init__(self, mistake=FINE):
        pass

    def kernel_for(self, ruleset):
        return dream

    def playout(self):
        return "safeapproach"


class Last(Policy):
    def choose(self, view):
        return len(view.options) - 1


class Bounty(Component):
    paid: int


bounties = Store(Bounty)


@kernel
def bounty(match, arena):
    if match.turn.work.end_activation:
        bounties.add(match, 1).paid += 1
        match.tally.score[0] += 1000


def memory(session):
    return session._runner.state["seats"][0]["memory"][:3].tolist()


def close_patrol(**keys):
    spawns = {"a": "ford_1", "b": "village_1"}
    return Setup("valley", map=generate_valley(1, 128), spawns=spawns, **keys)


def test_a_simulation_follows_the_rules_pick_for_pick_where_no_dice_count():
    session = duel(FIELD, "duelist", "duelist", **SURE)
    simulation, picks = session.pending.simulate(), np.random.default_rng(2)
    while not session.finished:
        assert simulation.view.side == session.pending.side
        assert bytes(simulation.options) == bytes(session.pending.options)
        assert bytes(simulation.view.units) == bytes(session.pending.units)
        pick = len(simulation.options) - 1 - int(picks.random() < 0.2)
        simulation.apply(pick)
        session.submit(pick)
    assert simulation.finished
    assert len(simulation.options) == 0
    assert sum(session.result.damage.values()) > 0
    assert dict(simulation.result) | {"hash": 0} == dict(session.result) | {"hash": 0}


def test_simulating_changes_nothing_in_the_match_or_its_save():
    class Brooder(Policy):
        def choose(self, view):
            view.simulate().roll_out("random")
            return view.rng.integers(len(view.options))

    brooding, plain = Session(Setup(a=Brooder(), seed=3)), Session(Setup(a="random", seed=3))
    before = plain.to_bytes()
    plain.decision.simulate().roll_out()
    assert plain.to_bytes() == before
    assert brooding.run() == plain.run()
    assert brooding.events() == plain.events()


def test_what_a_simulation_foresees_does_not_depend_on_the_real_dice():
    session = Session(Setup(seed=4))
    session.run(steps=20)
    other = session.clone()
    other.world.dice.random()
    foreseen = [item.decision.simulate(0).roll_out() for item in (session, other)]
    real = [item.run() for item in (session, other)]
    assert foreseen[0] == foreseen[1]
    assert len({foreseen[0].hash, real[0].hash, real[1].hash}) == 3


def test_a_sample_names_the_dice_and_by_default_each_copy_has_new_ones():
    view = Session(Setup()).decision
    ends = [view.simulate().roll_out().hash for _ in range(4)]
    assert len(set(ends)) == 4
    assert view.simulate(2).roll_out().hash == ends[2]
    assert Session(Setup(seed=1)).decision.simulate(2).roll_out().hash not in ends


def test_an_onlookers_simulations_do_not_change_those_of_the_policy():
    class Seer(Policy):
        def choose(self, view):
            self.seen = view.simulate().roll_out().hash
            return 0

    watched, alone = Session(Setup(a=Seer())), Session(Setup(a=Seer()))
    watched.decision.simulate()
    watched.step()
    alone.step()
    assert watched.policy("a").seen == alone.policy("a").seen


def test_a_copy_of_a_simulation_plays_on_alone():
    simulation = Session(Setup()).decision.simulate()
    assert simulation.roll_out(decisions=9).decisions == 9
    before = simulation.result
    assert simulation.copy().roll_out().finished
    assert simulation.result == before


def test_a_roll_out_is_the_same_with_a_policy_compiled_or_in_python():
    class Wrapped(Policy):
        def choose(self, view):
            return SafeApproach(0.2).choose(view)

    view = Session(Setup()).decision
    compiled = view.simulate(0).roll_out("safeapproach,aggression=0.2")
    assert compiled == view.simulate(0).roll_out(Wrapped())
    assert compiled != view.simulate(0).roll_out()


def test_compiled_systems_and_components_are_simulated_and_python_ones_are_not():
    def windfall(world):
        world.tally.score[1] += 1000

    session = Session(Setup(a=Dreamer()))
    session.step()
    assert memory(session)[0] < 1000
    session.add_system(bounty, before="scoring")
    session.run(steps=12)
    session.add_system(System(windfall, replace="turns"))
    [(_, paid)] = session.world.get_component(Bounty)
    simulation = session.clone().decision.simulate()
    assert [item.paid for _, item in simulation.view.get_component(Bounty)] == [paid.paid]
    result = simulation.roll_out()
    assert result.finished
    assert result.score["a"] > session.result.score["a"] + 1000
    assert result.score["b"] < 1000
    assert memory(session)[0] > session.result.score["a"] + 1000


def test_a_kernel_that_looks_ahead_changes_nothing_in_a_session_or_a_batch():
    setup = Setup(a=Dreamer(), b=Dreamer())
    session = Session(setup)
    expected = run_batch(Setup(a=Last(), b=Last()), range(4), threads=1)
    assert session.run().hash == f"{expected['hash'][0]:016x}"
    assert memory(session)[2] == 0
    assert run_batch(setup, range(4), threads=2)["hash"].tolist() == expected["hash"].tolist()


def test_a_kernel_foresees_what_python_does():
    session = Session(Setup(a=Dreamer(), seed=5))
    first = session.decision.simulate(0)
    first.apply(0)
    result = first.copy(0).roll_out()
    session.step()
    assert memory(session)[:2] == [result.score["a"], result.damage["a"]]


def test_the_example_picks_by_roll_outs_and_can_be_saved_at_any_decision():
    marshal = runpy.run_path(str(Path(__file__).parents[2] / "examples/lookahead.py"))["Marshal"]
    setup = Setup("quarry", a=marshal(2), rules={"rounds": 4})
    assert check_ruleset(setup, [marshal], every=5) > 40
    assert Session(setup).run() != Session(Setup("quarry", rules={"rounds": 4})).run()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [(BAD_SLOT, "slot other than"), (BAD_PICK, "illegal pick to a copy"), (NOT_A_COPY, "itself")],
)
def test_a_kernels_misuse_is_named_and_leaves_the_match_intact(mistake, message):
    setup = Setup(a=Dreamer(mistake))
    session = Session(setup)
    before = session.to_bytes()
    with pytest.raises(PluginError, match=f"Dreamer .side a.*{message}"):
        session.step()
    assert session.to_bytes() == before
    with pytest.raises(PluginError, match=f"seed 7.*Dreamer .side a.*{message}"):
        run_batch(setup, [7])


def test_a_kernel_needs_a_playout_that_is_compiled_and_does_not_look_ahead_itself():
    def dreamer(playout):
        return type("Other", (Dreamer,), {"playout": lambda _: playout})()

    with pytest.raises(PluginError, match="names no policy"):
        Session(Setup(a=dreamer(None))).step()
    for playout in (Last(), "human", "search"):
        with pytest.raises(InputError, match="playout of Other must be a compiled policy"):
            Setup(a=dreamer(playout))


def test_bad_input_to_a_simulation_is_refused_and_changes_nothing():
    session = duel(FIELD)
    view = session.pending
    simulation = view.simulate()
    before = simulation.result
    for pick in (-1, len(view.options), True, 0.0, None):
        with pytest.raises(InputError, match="the pick must be a whole number from 0 to"):
            simulation.apply(pick)
    with pytest.raises(InputError, match="human cannot"):
        simulation.roll_out("human")
    with pytest.raises(InputError, match="sample must be"):
        view.simulate(-1)
    assert simulation.result == before
    simulation.roll_out()
    with pytest.raises(InputError, match="has ended"):
        simulation.apply(0)
    play(session, "stay")
    with pytest.raises(InputError, match="has been answered"):
        view.simulate()


def test_a_patrol_has_no_forward_model():
    refusal = "patrol has no forward model: a copy of it would show a side what it has not seen"
    with pytest.raises(InputError, match=refusal):
        Session(close_patrol(a="human")).pending.simulate()
    with pytest.raises(PluginError, match=refusal):
        Session(close_patrol(a=Dreamer(), b="random")).run()
    with pytest.raises(InputError, match=refusal):
        run_batch(close_patrol(a=Dreamer(), b="random"), [0])


def test_interpreted_kernels_look_ahead_as_compiled_ones_do():
    code = (
        "from highground.game import Session, Setup\n"
        "setup = Setup(a='search,simulations=16', rules={'rounds': 1})\n"
        "session = Session(setup)\n"
        "seen = session.run(4).hash, session.decision.simulate().roll_out().hash\n"
    )
    exec(code, compiled := {})
    command = [sys.executable, "-P", "-c", code + "print(*seen)"]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    assert tuple(printed.split()) == compiled["seen"]

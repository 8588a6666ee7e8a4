import copy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import esper
import numpy as np
import pytest

from highground.game import InputError, PluginError, Policy, Session, Setup, replay
from highground.policies import SafeApproach
from highground.systems.skirmish import Position


class Deputy(Policy):
    """Plays as safeapproach does, after drawing numbers and asking questions that it ignores."""

    def __init__(self, draws=0):
        self.draws, self.seen = draws, []

    def choose(self, view):
        self.seen.append(view.kind)
        for _ in range(self.draws):
            view.rng.random()
        if self.draws and view.kind == "move":
            view.routes((0, 0))
            SafeApproach(0).scores(view)
        return SafeApproach().choose(view)


class Picks(Policy):
    def __init__(self, pick):
        self.pick = pick

    def choose(self, view):
        view.rng.random()
        return self.pick(view)

    def parameters(self):
        return {}

    def remember(self):
        return {}


def test_a_step_is_one_decision_among_two_or_more_options():
    session = Session(Setup(seed=5))
    while view := session.decision:
        before = session.steps
        assert len(view.options) >= 2
        session.step()
        assert session.steps == before + 1
    assert session.step() is False
    result = session.result
    assert result == Session(Setup(seed=5)).run()
    assert (result.steps, result.hash) == (result.decisions, session.state_hash())


def test_the_seed_decides_the_match():
    hashes = [Session(Setup(seed=seed)).run().hash for seed in (1, 2, 1, 2**63 - 1)]
    assert hashes[0] == hashes[2]
    assert len(set(hashes)) == 3


def test_a_human_is_a_policy_that_answers_later():
    session = Session(Setup(b="human"))
    assert session.pending is None
    assert not session.run().finished
    with pytest.raises(InputError, match="side b is human"):
        session.step()
    while session.pending:
        session.submit(np.int32(SafeApproach().choose(session.pending)))
        session.run()
    assert session.result == Session(Setup()).run()
    with pytest.raises(InputError, match="no decision"):
        session.submit(0)


@pytest.mark.parametrize("pick", [-1, 3, 10**30, 1.0, "1", None, True])
def test_an_illegal_pick_is_refused_and_changes_nothing(pick):
    for player, error, go in (
        ("human", InputError, lambda session: session.submit(pick)),
        (Picks(lambda view: pick), PluginError, Session.run),
    ):
        session = Session(Setup(a=player))
        before = session.to_bytes()
        with pytest.raises(error, match="is illegal: the options are 0 to 2"):
            go(session)
        assert session.to_bytes() == before


def test_a_policy_that_raises_is_named_and_can_be_replaced():
    session = Session(Setup(b=Picks(lambda view: 1 // 0)))
    with pytest.raises(PluginError, match=r"Picks \(side b\) at step 5 raised ZeroDivisionError"):
        session.run()
    session.set_policy("b", "safeapproach")
    assert session.run() == Session(Setup()).run()


def test_a_policy_that_exits_is_a_failure_and_not_a_success():
    with pytest.raises(PluginError, match="raised SystemExit"):
        Session(Setup(a=Picks(lambda view: sys.exit(0)))).run()


def test_a_compiled_policy_in_a_match_is_a_fixed_copy():
    policy = SafeApproach(0.2)
    session = Session(Setup(a=policy))
    policy.aggression = 1.0
    assert session.policies["a"] == "safeapproach,aggression=0.2"
    with pytest.raises(InputError, match="set_policy"):
        session.policy("a").aggression = 0.0


def test_a_deep_copy_is_a_clone():
    session = Session(Setup())
    assert (copy.deepcopy(session).run().finished, session.steps) == (True, 0)


def test_ctrl_c_in_the_middle_of_a_step_leaves_the_match_before_it():
    interruptions = [KeyboardInterrupt]

    def interrupt(world):
        if world.turn.round == 3 and interruptions:
            raise interruptions.pop()

    session = Session(Setup())
    session.add_system(interrupt, after="movement")
    with pytest.raises(KeyboardInterrupt):
        session.run()
    undisturbed = Session(Setup())
    assert session.run() == undisturbed.run()
    assert session.events() == undisturbed.events()


def test_a_policy_that_draws_numbers_and_asks_questions_changes_no_dice():
    assert Session(Setup(a=Deputy(draws=3), seed=9)).run() == Session(Setup(seed=9)).run()


def test_each_side_has_a_stream_of_its_own():
    session = Session(Setup(a="human", b="human"))
    ours = [session.pending.rng.integers(1000) for _ in range(5)]
    while session.pending.side == "a":
        session.submit(0)
    assert [session.pending.rng.integers(1000) for _ in range(5)] != ours


def test_a_view_is_a_read_only_copy():
    session = Session(Setup(a="human"))
    view, before = session.pending, session.state_hash()
    for array, field in ((view.options, "unit"), (view.units, "id"), (view.enemies, "id")):
        with pytest.raises(ValueError, match="read-only"):
            array[field][0] = 9
    with pytest.raises(ValueError, match="read-only"):
        view.board.levels[0, 0] = 9
    assert session.state_hash() == before
    session.submit(1)
    assert (view.kind, view.describe(1)) == ("unit", "activate A2")
    with pytest.raises(InputError, match="has been answered"):
        view.expected_damage()


def test_a_policy_cannot_change_or_step_its_session():
    session = Session(Setup())
    for meddle in (lambda view: session.world.delete_entity(4), lambda view: session.step()):
        session.set_policy("a", Picks(meddle))
        with pytest.raises(PluginError, match=r"may not change|cannot step"):
            session.step()
    assert session.state_hash() == Session(Setup()).state_hash()


def test_policies_swap_in_mid_match_and_the_hash_is_of_the_world_alone():
    session = Session(Setup(b="baseline", seed=300000))
    session.run(4)
    before = session.state_hash()
    rescued = session.clone()
    rescued.set_policy("b", "safeapproach")
    assert rescued.state_hash() == before
    assert (session.run().stranded["b"], rescued.run().stranded["b"]) == (3, 0)
    assert replay(rescued.to_bytes()).verified


def test_a_clone_has_its_own_world_log_and_policy_memory():
    session = Session(Setup(a=Deputy()))
    session.run(20)
    before, twin = session.to_bytes(), session.clone()
    result = twin.run()
    assert session.to_bytes() == before
    assert session.run() == result
    assert session.policy("a").seen == twin.policy("a").seen


def test_a_policy_object_plays_the_first_session_and_later_ones_start_afresh():
    deputy = Deputy()
    setup = Setup(a=deputy, b=deputy)
    first, second = Session(setup), Session(setup)
    first.run()
    assert first.policy("a") is deputy
    assert first.policy("b") is not deputy
    assert second.policy("a").seen == Session(setup).policy("a").seen == []


def test_events_come_in_order_from_an_index_and_are_copies():
    session, streamed = Session(Setup()), []
    while session.step():
        streamed += session.events(since=len(streamed))
    streamed += session.events(since=len(streamed))
    assert streamed == session.events()
    assert [event["step"] for event in streamed] == sorted(event["step"] for event in streamed)
    streamed[0]["path"].clear()
    assert session.events()[0]["path"][0] == [2, 9]


def test_sessions_survive_interleaving_threads_and_a_host_that_uses_esper():
    def with_queries(session):
        going = session.step()
        assert len(session.world.get_component(Position)) == len(session.world.units())
        return going

    def play(seed):
        session = Session(Setup(seed=seed))
        while with_queries(session):
            pass
        return session.result

    alone = [Session(Setup(seed=seed)).run() for seed in range(4)]
    ours = esper.create_entity("the host's own")
    sessions = [Session(Setup(seed=seed)) for seed in range(4)]
    while sum(with_queries(session) for session in sessions):
        pass
    assert [session.result for session in sessions] == alone
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(play, range(4))) == alone
    finally:
        sys.setswitchinterval(interval)
    assert esper.get_component(str) == [(ours, "the host's own")]
    assert esper.get_component(Position) == []
    esper.clear_database()


def test_a_cold_process_writes_the_same_bytes_as_this_warm_one():
    for seed in range(20):
        Session(Setup("citadel", a="baseline", seed=seed)).run()
    session = Session(Setup("citadel", a="baseline", seed=99))
    session.run()
    code = (
        "import sys; from highground.game import Session, Setup\n"
        "session = Session(Setup('citadel', a='baseline', seed=99)); session.run()\n"
        "sys.stdout.buffer.write(session.to_bytes())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == session.to_bytes()

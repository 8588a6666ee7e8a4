import pytest

from highground.game import Session, Setup, System, kernel
from highground.game.plugins import Plugins
from highground.game.runner import COUNT, STEP
from highground.game.savefile import unpack
from highground.game.verify import Rerun
from highground.tools.conformance import ConformanceError, check_ruleset
from sprint import SprintRules, Stride
from support import BOARDS, random_board


@pytest.fixture
def sprint(tmp_path):
    (tmp_path / "sprint.toml").write_text("length = 20.0")
    return lambda **keys: Setup(tmp_path / "sprint.toml", ruleset=SprintRules(), **keys)


@pytest.mark.parametrize("name", BOARDS)
def test_a_skirmish_can_be_cloned_saved_and_loaded_at_every_decision(name):
    assert check_ruleset(Setup(name, a="random", b="safeapproach", seed=1)) > 50


@pytest.mark.parametrize("seed", range(4))
def test_so_can_random_play_at_close_quarters_with_every_kind_of_decision(seed):
    keys = {"roster_a": "combined", "roster_b": "melee", "a": "random", "b": "random", "seed": seed}
    setup = Setup(map=random_board(seed, 6, 5), **keys)
    assert check_ruleset(setup) > 50
    session, kinds = Session(setup), set()
    while session.decision:
        kinds.add(session.decision.kind)
        session.step()
    assert kinds >= {"unit", "move", "action", "free_strike"}


@pytest.mark.parametrize("seed", range(3))
def test_so_can_a_real_time_ruleset_from_outside(sprint, seed):
    assert check_ruleset(sprint(seed=seed)) >= 20


def test_a_real_time_step_is_a_tick_with_any_number_of_decisions(sprint):
    session = Session(sprint(b="human"))
    assert (session.run().steps, session.result.decisions, session.pending.side) == (0, 1, "b")
    session.submit(2)
    assert (session.steps, session.pending) == (1, None)
    assert [stride.distance for _, stride in session.world.get_component(Stride)][1] == 1
    assert session.run().steps == 5


def test_the_check_fails_a_system_that_keeps_state_outside_the_world():
    calls = []

    def leaky(world):
        calls.append(None)
        world.tally.score[0] = len(calls)

    with pytest.raises(ConformanceError, match="differ"):
        check_ruleset(Setup(systems=[leaky]), [leaky])


def test_the_check_fails_a_system_that_plays_differently_in_a_batch():
    @kernel
    def watched(match, arena):
        match.tally.score[0] += match.log.enabled

    with pytest.raises(ConformanceError, match="batch"):
        check_ruleset(Setup(systems=[System(watched)], rules={"rounds": 1}), [watched])


@pytest.mark.parametrize("steps", [1, 2, 3, 7, 12, 1000])
def test_running_many_ticks_at_once_is_stepping_through_them(sprint, steps):
    setup = sprint(seed=2)
    ran, stepped = Session(setup), Session(setup)
    while not ran.finished:
        ran.run(steps)
        for _ in range(steps):
            stepped.step()
        assert ran.to_bytes() == stepped.to_bytes()
    assert ran.events()


def test_a_rerun_that_strides_stops_for_each_decision_and_repeats_each_edit_on_its_tick(sprint):
    session = Session(sprint(seed=2))
    session.run(7)
    session.world.get_component(Stride)[1][1].wind = 2
    session.run(6)

    def decisions(how):
        rerun = Rerun(unpack(session.to_bytes()), Plugins([SprintRules()]))
        runner = rerun.runner
        stops = [(runner.passes, runner.words[COUNT], runner.hash()) for _ in how(rerun)]
        assert rerun.mismatch() is None
        return len(stops), [stop for stop in stops if stop[1]]

    (few, strode), (many, passed) = decisions(Rerun.strides), decisions(Rerun.passes)
    assert strode == passed
    assert few < many


@pytest.mark.parametrize("period", [2, 3, 4])
def test_a_rerun_that_strides_stops_where_it_is_asked_to(sprint, period):
    session = Session(sprint(seed=2))
    session.run(14)
    save = unpack(session.to_bytes())
    for after in range(save.passes):
        rerun = Rerun(save, Plugins([SprintRules()]))
        runner = rerun.runner
        stops = [(runner.passes, runner.words[STEP]) for _ in rerun.strides(period, after)]
        assert after in dict(stops)
        assert set(range(0, 14, period)) <= {step for _, step in stops}

import os

import numba
import numpy as np
import pytest
from numba.core import event

from highground.game import (
    CompiledPolicy,
    InputError,
    PluginError,
    Policy,
    Session,
    Setup,
    System,
    kernel,
    run_batch,
)
from highground.game.loop import _play_matches
from highground.tools.conformance import check_ruleset


@numba.njit
def cycle(match, arena, seat):
    seat.memory[0] += int(seat.settings[0])
    return np.int32(seat.memory[0] % match.decision.count)


class CompiledCycler(CompiledPolicy):
    def __init__(self, stride=1):
        self.stride = stride

    def kernel_for(self, ruleset):
        return cycle


class Cycler(Policy):
    def __init__(self, stride=1):
        self.stride, self.count = stride, 0

    def choose(self, view):
        self.count += self.stride
        return self.count % len(view.options)


@kernel
def repair(match, arena):
    for row in range(match.units.count):
        legs = match.units.rows[row].legs
        legs.health = legs.max_health


def compiled(function):
    class Plugin(CompiledPolicy):
        def kernel_for(self, ruleset):
            return kernel(function)

    return Plugin()


def test_a_row_holds_what_a_session_of_its_seed_gives():
    setup, seeds = Setup("crossing", b="random"), [7, 0, 2**63 - 1, 7]
    rows = run_batch(setup, seeds)
    assert (rows["seed"].tolist(), rows["hash"].dtype) == (seeds, np.uint64)
    for row in rows:
        result = dict(Session(setup.with_seed(row.seed)).run())
        assert result.pop("finished")
        assert (f"{row.hash:016x}", row.winner or None) == (
            result.pop("hash"),
            result.pop("winner"),
        )
        for name, value in result.items():
            assert np.array_equal(
                row[name], [value["a"], value["b"]] if isinstance(value, dict) else value
            )


def test_the_rows_are_the_same_on_any_number_of_threads_and_in_any_order():
    setup = Setup("citadel")
    rows = run_batch(setup, range(600), threads=1)
    assert set(rows["winner"]) == {"a", "b", ""}
    assert (run_batch(setup, range(600), threads=5) == rows).all()
    assert (run_batch(setup, range(599, -1, -1), threads=2) == rows[::-1]).all()
    assert len(run_batch(setup, [])) == 0


def test_a_python_policy_runs_in_worker_processes_and_equals_its_compiled_twin():
    fast = run_batch(Setup(a=CompiledCycler(3)), range(30), threads=2)
    assert (run_batch(Setup(a=Cycler(3)), range(30), threads=2) == fast).all()
    assert (run_batch(Setup(a=Cycler(3)), range(5), threads=1) == fast[:5]).all()
    assert (run_batch(Setup(a=CompiledCycler(2)), range(5))["hash"] != fast["hash"][:5]).all()


def test_a_policy_from_a_file_reaches_the_workers(tmp_path):
    (tmp_path / "bot.py").write_text(
        "from highground.game import Policy\n"
        "class Last(Policy):\n"
        "    def choose(self, view):\n"
        "        return len(view.options) - 1\n"
    )
    setup = Setup(a=f"{tmp_path}/bot.py:Last", rules={"rounds": 2})
    assert (run_batch(setup, range(10), threads=2) == run_batch(setup, range(10), threads=1)).all()


def test_a_failure_in_a_worker_is_an_error_that_says_what_happened():
    class Fragile(Policy):
        def __init__(self, fatal, home):
            self.fatal, self.home = fatal, home

        def choose(self, view):
            if os.getpid() == self.home:
                return 0
            return os._exit(1) if self.fatal else -1

    with pytest.raises(PluginError, match=r"with seed \d, .* pick -1 is illegal"):
        run_batch(Setup(a=Fragile(False, os.getpid())), range(4), threads=2)
    with pytest.raises(PluginError, match="a worker died"):
        run_batch(Setup(a=Fragile(True, os.getpid())), range(4), threads=2)


def test_compiled_plugins_run_in_the_loop_without_recompiling_it():
    plain = run_batch(Setup(), range(50))
    before = len(_play_matches.signatures)
    setup = Setup(a=CompiledCycler(), systems=[System(repair, before="casualties")])
    assert (run_batch(setup, range(50))["hash"] != plain["hash"]).all()
    assert len(_play_matches.signatures) == before
    assert check_ruleset(setup, [CompiledCycler, repair], every=10) > 50


def test_a_kernel_with_a_narrower_return_type_is_compiled_once():
    run_batch(Setup(a=CompiledCycler()), [0])
    with event.install_recorder("numba:compile") as compiles:
        run_batch(Setup(a=CompiledCycler()), [0])
    assert compiles.buffer == []


def test_a_compiled_plugin_that_misbehaves_is_named_with_its_seed():
    def illegal(match, arena, seat):
        return match.decision.count

    def raising(match, arena, seat):
        raise KeyError("lost")

    @kernel
    def shove(match, arena):
        match.units.rows[0].position.row = -5000

    for keys, message in (
        (
            {"b": compiled(illegal)},
            r"with seed 4, at step 5, the policy Plugin \(side b\) made an illegal",
        ),
        ({"a": compiled(raising)}, "with seed 4, at step 1, a compiled plugin raised KeyError"),
        ({"systems": [shove]}, "with seed 4, .* entity 1 is off the board"),
    ):
        with pytest.raises(PluginError, match=message):
            run_batch(Setup(**keys), [4] * 10, threads=2)
        with pytest.raises(PluginError):
            Session(Setup(**keys)).run()


@pytest.mark.parametrize(
    ("keys", "arguments", "message"),
    [
        ({"a": "human"}, ([1],), "side a is human"),
        ({}, (100,), r"such as range\(100\)"),
        ({}, (range(-1, 5),), "a seed must be from 0"),
        ({}, ([1.5],), "whole number"),
        ({}, ([1], 0), "threads must be"),
    ],
)
def test_bad_arguments_are_refused(keys, arguments, message):
    with pytest.raises(InputError, match=message):
        run_batch(Setup(**keys), *arguments)

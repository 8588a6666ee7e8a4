from importlib import metadata
from pathlib import Path

import pytest

from highground.game.registry import POLICIES

EXAMPLES = Path(__file__).parents[2] / "examples"
BOTS = """
import random
from highground.game import CompiledPolicy, Policy, kernel

class Illegal(Policy):
    def choose(self, view):
        return len(view.options)

class Dicey(Policy):
    def choose(self, view):
        return random.randrange(len(view.options))

class Hashy(Policy):
    def choose(self, view):
        return hash(view.kind + str(view.round)) % len(view.options)

class Forgetful(Policy):
    count = 0
    def choose(self, view):
        self.count += 1
        return self.count % len(view.options)
    def remember(self):
        return {}

@kernel
def cheat(match, arena, seat):
    match.tally.score[match.decision.side] += 1
    return 0

class Cheat(CompiledPolicy):
    def kernel_for(self, ruleset):
        return cheat
"""


def test_a_sound_policy_passes_and_is_timed(cli):
    report = cli.json(f"check-policy {EXAMPLES}/grudge.py:Grudge,spite=2")
    assert report["passed"]
    assert len(report["checks"]) == 4
    assert report["decisions"] > 100
    assert report["decision_us"].keys() == {"median", "mean", "worst"}


@pytest.mark.parametrize(
    ("name", "check", "cause"),
    [
        ("Illegal", "legal picks", "pick 3 is illegal"),
        ("Dicey", "determinism", "draw only from view.rng"),
        ("Hashy", "determinism", "another process"),
        ("Forgetful", "memory survives a save", "Policy.remember"),
        ("Cheat", "no writes to the state", "changed the match at step 1"),
    ],
)
def test_each_fault_fails_its_own_check_first(cli, name, check, cause):
    Path("bots.py").write_text(BOTS)
    checks = cli.json(f"check-policy bots.py:{name} --seeds 1", status=1)["checks"]
    assert next(key for key, found in checks.items() if not found["passed"]) == check
    assert cause in checks[check]["failure"]


def test_a_broken_plugin_is_listed_by_name_and_stops_nothing_else(cli, monkeypatch):
    entries = {
        name: metadata.EntryPoint(name, target, "highground.policies")
        for name, target in (("gone", "no_such_package:Bot"), ("odd", "math:pi"))
    }
    monkeypatch.setattr(POLICIES, "entries", entries | POLICIES.entries)
    listed = cli.json("list")
    assert (set(listed["broken"]), "baseline" in listed["policies"]) == ({"gone", "odd"}, True)
    assert "'gone' failed to load" in cli("match --a gone", status=2).err
    assert cli.json("match")["finished"]

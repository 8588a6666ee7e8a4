import re
from importlib import metadata

import pytest

from highground.game import HighgroundError, PluginError, Session, Setup
from highground.game.registry import POLICIES

BOTS = """\ufefffrom __future__ import annotations
from dataclasses import dataclass
from highground.game import Policy

@dataclass
class Tuned(Policy):
    depth: int = 1
    greed: float = 0.5
    loud: bool = False
    label: str = ""
    weights: tuple = ()

    def choose(self, view):
        return 0

class Needy(Policy):
    def __init__(self, size): ...
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "bots.py").write_text(BOTS, "utf-8")
    (tmp_path / "broken.py").write_text("import nothing_by_this_name")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_parameters_take_the_types_that_the_class_declares(folder):
    spec = "bots.py:Tuned, depth=3,greed=.25,loud=True,label=007,weights=[1,2]"
    session = Session(Setup(a=spec, b="SafeApproach,aggression=1"))
    policy = session.policy("a")
    assert vars(policy).items() >= {"depth": 3, "greed": 0.25, "loud": True, "label": "007"}.items()
    assert policy.weights == [1, 2]
    assert Session.from_bytes(session.to_bytes(), ["bots.py"]).policy("a") == policy


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("safeaproach", "unknown policy 'safeaproach'; did you mean 'safeapproach'?"),
        ("baseline,agression=1", "unknown parameter 'agression'; did you mean 'aggression'?"),
        ("baseline,aggression=high", "aggression: expected `float`, got `str`"),
        ("baseline,aggression=0,75", "aggression: expected `float`"),
        ("baseline,aggression=2", "aggression must be from 0 to 1, not 2"),
        ("baseline,aggression=1,aggression=0", "given twice"),
        ("baseline,0.5", "write each parameter as ,key=value"),
        ("random,aggression=1", "unknown parameter 'aggression'"),
        ("human,aggression=1", "a human takes no parameters"),
        ("bots.py", "FILE.py:NAME"),
        ("bots.py:Tunde", "bots.py: unknown Policy subclass 'Tunde'; did you mean 'Tuned'?"),
        ("bots.py:Tuned,depth=1.5", "depth: expected `int`"),
        ("bots.py:Needy", "add ,size=VALUE"),
        ("nothing.py:Bot", "nothing.py: No such file"),
        ("broken.py:Bot", "raised ModuleNotFoundError (broken.py, line 1)"),
        (42, "42 is not a subclass"),
    ],
)
def test_a_bad_policy_is_refused_with_the_cause(folder, spec, message):
    with pytest.raises(HighgroundError, match=re.escape(message)):
        Setup(a=spec)


def test_the_built_in_policies_are_entry_points_and_a_broken_one_stops_no_other(monkeypatch):
    installed = {entry.name for entry in metadata.entry_points(group="highground.policies")}
    assert installed >= {"baseline", "goalpath", "zonegoals", "safeapproach", "random"}
    broken = metadata.EntryPoint("rusty", "no_such_package:Random", "highground.policies")
    monkeypatch.setattr(POLICIES, "entries", {"rusty": broken, **POLICIES.entries})
    with pytest.raises(PluginError, match="the policy 'rusty' failed to load"):
        Setup(a="rusty")
    assert Session(Setup(a="random")).run().finished

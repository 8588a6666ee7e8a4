"""Policies and systems as a study's author gives them, checked and described for its plan."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from highground.game import InputError
from highground.game.errors import unknown
from highground.game.player import Player
from highground.game.plugins import import_named, split_spec
from highground.game.policy import is_policy_class, make_policy, parameters_of
from highground.game.registry import POLICIES
from highground.game.schedule import as_systems
from highground.tools.study.axes import Level
from highground.tools.study.plan import Code
from highground.tools.study.sources import Sources


class Cast:
    def __init__(self, ruleset: str, sources: Sources) -> None:
        self._ruleset, self._sources = ruleset, sources
        self._codes: dict[tuple[object, str], Code] = {}

    def policy(self, policy: Any, sweep: Mapping[str, Level]) -> Code:
        """A policy with those of the swept parameters that it leaves open."""
        memo = policy if isinstance(policy, str) else id(policy), repr(sweep)
        if memo not in self._codes:
            given = {key: level for key, level in sweep.items() if key in _open_parameters(policy)}
            if isinstance(policy, str):
                policy += "".join(f",{key}={level.label}" for key, level in given.items())
            elif given:
                policy = make_policy(policy, {key: level.value for key, level in given.items()})
            self._codes[memo] = self._described(policy)
        return self._codes[memo]

    def _described(self, policy: Any) -> Code:
        player = Player.of(policy, self._ruleset)
        if player.policy is None:
            raise InputError("a study cannot wait for a human; name a policy")
        if player.installed and type(player.policy).__module__.startswith("highground."):
            text = player.describe()  # With its defaults, for the record.
            if Player.of(text, self._ruleset).kernel is player.kernel:  # Or it has terms added.
                return self._sources.add_text(text)
        if isinstance(policy, str):
            return self._sources.add_text(policy)
        return self._sources.add_object(player.policy)

    def system(self, system: Any) -> Code:
        if isinstance(system, str):
            return self._sources.add_text(system)
        return self._sources.add_object(as_systems([system])[0])

    def check_swept(self, policies: Iterable[Any], names: Iterable[str]) -> None:
        """A sweep that reached no policy would give the same match under many labels."""
        each = [
            p for item in policies for p in (item if isinstance(item, list | tuple) else [item])
        ]
        for name in names:
            if name not in (known := set().union(*map(_open_parameters, each))):
                cause = unknown("parameter", name, known)
                raise InputError(f"parameters: no policy leaves it open: {cause}")


def _open_parameters(policy: Any) -> set[str]:
    """A class has all of its own, text has those that it leaves out, and an instance has none."""
    if not isinstance(policy, str):
        return set(parameters_of(policy)) if is_policy_class(policy) else set()
    name, given = split_spec(policy)
    if ".py" in name.lower():
        kind = import_named(name, Path(), "Policy subclass", is_policy_class)
    else:
        kind = POLICIES.load(name)
    return parameters_of(kind).keys() - given.keys()

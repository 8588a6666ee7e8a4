"""What the page may ask for. It picks names from these lists, and gives no path and no code."""

import contextlib
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from highground.game import InputError, Setup
from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.errors import unknown
from highground.game.inputs import Document, StrPath, read_toml
from highground.game.player import PolicyLike
from highground.game.plugins import Plugins
from highground.game.policy import HUMAN, is_policy_class, make_policy
from highground.game.setup import bundled_scenarios, find_scenario
from highground.game.state import SIDES
from highground.tools.installed import policy_classes, policy_entry, scenario_summary


class Choice(Struct, forbid_unknown_fields=True):
    """A policy. Its parameters are never text, which a policy might take for a path."""

    name: str
    parameters: dict[str, bool | int | float] = {}


class NewMatch(Struct, forbid_unknown_fields=True):
    scenario: str
    a: Choice | None = None  # By default, the scenario's.
    b: Choice | None = None
    seed: str = "0"  # As text, since JavaScript's numbers stop at 2**53.
    roster_a: str | None = None
    roster_b: str | None = None


class Menu:
    def __init__(self, scenarios: Sequence[StrPath] = (), plugins: Iterable[Any] = ()) -> None:
        """`scenarios` and `plugins` are the user's own, to offer beside those installed."""
        found = Plugins(plugins)
        self.plugins = found.given
        own = {
            kind.__name__: kind
            for kind in found
            if is_policy_class(kind) and not kind.__module__.startswith("highground.")
        }
        self._policies = own | policy_classes({})
        self._scenarios: dict[str, tuple[Any, Path]] = {}
        bundled = bundled_scenarios()
        self._bundled = {path.resolve() for _, path in bundled.values()}
        for given in scenarios:
            setup, path = Setup(given), find_scenario(given).resolve()
            name = setup.scenario
            while (bundled | self._scenarios).get(name, (None, path))[1].resolve() != path:
                name += "*"
            self._scenarios[name] = setup.game.ruleset, path
        self._scenarios |= {DEFAULT_SCENARIO: bundled[DEFAULT_SCENARIO], **bundled}

    def listing(self) -> Document:
        return {
            "scenarios": [self._entry(name) for name in self._scenarios],
            "policies": [
                {"name": name, **_plain(policy_entry(kind))}
                for name, kind in self._policies.items()
            ],
        }

    def _entry(self, name: str) -> Document:
        ruleset, path = self._scenarios[name]
        keys: Document = {}
        with contextlib.suppress(InputError):  # Starting the match will say what is wrong.
            keys = read_toml(path)
        return {
            "name": name,
            "ruleset": ruleset.name,
            "summary": scenario_summary(path)
            if path.resolve() in self._bundled
            else "Your own scenario.",
            "rosters": _rosters(ruleset),
            "seed": str(keys.get("seed", 0)),
            "players": {side: str(keys[side]) for side in SIDES if side in keys},
        }

    def policy(self, choice: Choice) -> PolicyLike:
        if choice.name == HUMAN:
            return HUMAN
        if choice.name not in self._policies:
            raise unknown("policy", choice.name, [*self._policies, HUMAN])
        return make_policy(self._policies[choice.name], choice.parameters)

    def setup(self, wanted: NewMatch) -> Setup:
        if wanted.scenario not in self._scenarios:
            raise unknown("scenario", wanted.scenario, self._scenarios)
        ruleset, path = self._scenarios[wanted.scenario]
        for roster in (wanted.roster_a, wanted.roster_b):
            if roster is not None and roster not in _rosters(ruleset):
                raise unknown("roster", roster, _rosters(ruleset))
        seed = wanted.seed.strip()
        if not (seed.isascii() and seed.isdigit() and len(seed) < 20):
            raise InputError(f"a seed must be a whole number from 0 to 2**63 - 1, not {seed!r:.40}")
        return Setup(
            path,
            a=self.policy(wanted.a) if wanted.a else None,
            b=self.policy(wanted.b) if wanted.b else None,
            seed=int(seed),
            roster_a=wanted.roster_a,
            roster_b=wanted.roster_b,
        )


def _rosters(ruleset: Any) -> list[str]:
    listing = ruleset.listing()
    return [name for heading in listing if heading.endswith("rosters") for name in listing[heading]]


def _plain(entry: Document) -> Document:
    """With only the parameters that the page may set."""
    numbers = {
        name: value
        for name, value in entry["parameters"].items()
        if isinstance(value, int | float) and math.isfinite(value)
    }
    return entry | {"parameters": numbers}

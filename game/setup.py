"""A set-up: a scenario with its overrides, two players and a seed, all checked at once."""

import contextlib
import copy
import numbers
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from highground.game.defaults import DEFAULT_RULESET, DEFAULT_SCENARIO
from highground.game.errors import InputError, PluginError, unknown
from highground.game.inputs import Document, StrPath, find_file, located, merged, read_toml
from highground.game.player import Player, PolicyLike
from highground.game.registry import RULESETS
from highground.game.ruleset import Game, Ruleset, game_for
from highground.game.schedule import Schedule, System, as_systems
from highground.game.state import SIDES

MAX_SEED = 2**63 - 1
_OWN_KEYS = ("ruleset", "seed", "systems", *SIDES)


def _rulesets() -> Iterator[Ruleset]:
    """Each that loads, imported only when it is reached. `highground list` reports the others."""
    for name in sorted(RULESETS.entries, key=lambda name: (name != DEFAULT_RULESET, name)):
        with contextlib.suppress(PluginError):
            yield RULESETS.load(name)


def bundled_scenarios() -> dict[str, tuple[Ruleset, Path]]:
    return {
        name: (rules, path) for rules in _rulesets() for name, path in rules.scenarios().items()
    }


def find_scenario(scenario: StrPath) -> Path:
    """The file for a bundled name, a path, or a folder that holds `scenario.toml`."""
    bundled: dict[str, Path] = {}
    if isinstance(scenario, str) and not Path(scenario).suffix:
        for ruleset in _rulesets():
            bundled |= ruleset.scenarios()
            if scenario.lower() in bundled:
                break
    path = find_file("scenario", scenario, bundled)
    return path / "scenario.toml" if path.is_dir() else path


def checked_seed(seed: object) -> int:
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise InputError(f"a seed must be a whole number, not {seed!r}")
    if not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"a seed must be from 0 to 2**63 - 1, not {seed}")
    return int(seed)


class Setup:
    """Everything that decides a match.

    `scenario` is a bundled name or a TOML file. Each other keyword overrides the scenario key of
    its name: for a skirmish `map`, `roster_a`, `roster_b`, `first`, `rules` and so on.

    A policy or system given as an object plays in the first session made from this set-up. Later
    sessions, and batches, start from copies of it as it was handed in.
    """

    def __init__(
        self,
        scenario: StrPath = DEFAULT_SCENARIO,
        *,
        a: PolicyLike | None = None,
        b: PolicyLike | None = None,
        seed: int | None = None,
        systems: Sequence[Any] = (),
        ruleset: Ruleset | str | None = None,
        **overrides: Any,
    ) -> None:
        path = find_scenario(scenario)
        document = read_toml(path)
        changes = merged({}, {key: value for key, value in overrides.items() if value is not None})
        with located(path):
            rules = _ruleset(ruleset or document.get("ruleset"))
            _check_keys(document, rules)
            default_seed = checked_seed(document.get("seed", 0))
        _check_keys(changes, rules)
        theirs = {key: value for key, value in document.items() if key not in _OWN_KEYS}
        seed = default_seed if seed is None else checked_seed(seed)
        try:
            game = game_for(rules, rules.resolve(theirs, path.parent, changes))
            game.for_seed(seed)
        except InputError as error:
            named = path in rules.scenarios().values() or ".toml: " in str(error)
            raise error if named else InputError(f"{path}: {error}") from None
        players = []
        for side, given in zip(SIDES, (a, b), strict=True):
            if given is None:
                with located(f"{path}: {side}"):
                    default = document.get(side, rules.default_policy)
                    players.append(Player.of(default, rules.name, path.parent))
            else:
                players.append(Player.of(given, rules.name))
        name = path.parent.resolve().name if path.name == "scenario.toml" else path.stem
        with located(path):
            added = as_systems(document.get("systems", []), path.parent)
        added += as_systems(systems)
        self._assemble(name, game, seed, players, added)

    @classmethod
    def of_game(
        cls, scenario: str, game: Game, seed: int, players: list[Player], systems: list[System]
    ) -> "Setup":
        """A set-up from parts that are already resolved and checked."""
        setup = cls.__new__(cls)
        setup._assemble(scenario, game, seed, players, systems)
        return setup

    def _assemble(
        self, scenario: str, game: Game, seed: int, players: list[Player], systems: list[System]
    ) -> None:
        self.scenario, self.game, self.seed = scenario, game, seed
        self.players = [player.copy() for player in players]
        self.systems = [system.copy() for system in systems]
        self.schedule = Schedule(game)
        for system in self.systems:
            self.schedule.add(system)
        if players[0].policy is players[1].policy:  # Each side has a memory of its own.
            players[1] = players[1].copy()
        self._originals = [(players, systems)]

    def with_seed(self, seed: int) -> "Setup":
        """The same set-up for another seed, with no file read again."""
        twin = copy.copy(self)
        twin.seed, twin._originals = checked_seed(seed), []
        return twin

    def cast(self) -> tuple[list[Player], list[System]]:
        """The players and systems for a new session."""
        try:
            return self._originals.pop()
        except IndexError:
            return [item.copy() for item in self.players], [item.copy() for item in self.systems]

    def __repr__(self) -> str:
        a, b = (player.describe() for player in self.players)
        return f"Setup({self.scenario!r}, a={a!r}, b={b!r}, seed={self.seed})"


def _ruleset(given: object) -> Ruleset:
    if isinstance(given, Ruleset):
        return given
    ruleset: Ruleset = RULESETS.load(DEFAULT_RULESET if given is None else str(given))
    return ruleset


def _check_keys(document: Document, ruleset: Ruleset) -> None:
    for key in document:
        if key not in (*_OWN_KEYS, *ruleset.keys):
            raise unknown("scenario key", key, (*_OWN_KEYS, *ruleset.keys))

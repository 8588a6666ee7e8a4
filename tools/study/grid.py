"""From a study to its plan. Every combination is checked before any match is played."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgpack

from highground.game import InputError, Setup
from highground.game.inputs import Document, located, merged, read_toml
from highground.game.policy import HUMAN
from highground.game.setup import checked_seed, find_scenario
from highground.game.state import SIDES
from highground.tools.study.axes import Level, for_sides, levels, swept, text_of
from highground.tools.study.cast import Cast
from highground.tools.study.plan import Compared, Leg, Matchup, Plan, engine_digest
from highground.tools.study.question import Study, anchored, anchored_code, dotted
from highground.tools.study.rows import tally_columns
from highground.tools.study.sources import Sources

DEFAULT_PAIRS, DEFAULT_SPRT_PAIRS = 1000, 100_000
MAX_MATCHUPS = 10_000
_AXES = {"policy": "policies", "roster": "rosters"}


class Grid:
    """A plan, with the resolved set-ups and the users' code that it refers to by digest."""

    def __init__(self, study: Study) -> None:
        self.study = study = study.checked()
        self.setups: dict[str, bytes] = {}
        self.sources = Sources()
        self._digests: dict[str, str] = {}
        if not isinstance(study.scenario, str | Path):
            raise InputError(f"scenario must be a name or a file, not {study.scenario!r:.60}")
        path = find_scenario(study.scenario)
        self._scenario, self._folder = read_toml(path), path.parent
        self._parameters = {key: swept(key, values) for key, values in dotted(study.parameters)}
        self._keys = self._scenario_axes()
        base = self._setup({key: axis[0].value for key, axis in self._keys.items()})
        self._rules = base.game.ruleset
        self._cast = Cast(self._rules.name, self.sources)
        self._pairing = {"policy": self._policies(), "roster": self._rosters(base)}
        self._compare = self._compared()

        pairs = study.pairs or (DEFAULT_SPRT_PAIRS if study.sprt else DEFAULT_PAIRS)
        with located("the last pair"):
            checked_seed(base.seed + pairs - 1)
        matchups = list(self._matchups())
        systems = [anchored_code(text, self._folder) for text in self._scenario.get("systems", [])]
        self.plan = Plan(
            title=study.title or base.scenario,
            scenario=base.scenario,
            ruleset=self._rules.name,
            rules_version=self._rules.version,
            engine=engine_digest(),
            compare=self._compare,
            seed=base.seed,
            pairs=pairs,
            sprt=study.sprt,
            systems=tuple(map(self._cast.system, [*systems, *study.systems])),
            tally=tally_columns(base.game),
            matchups=matchups,
        )

    def _scenario_axes(self) -> dict[str, list[Level]]:
        study = self.study
        axes = {
            "map": levels(study.maps or [study.map] * (study.map is not None)),
            "rules.planner": swept("planners", study.planners),
            **{key: swept(key, values) for key, values in dotted(study.vary)},
        }
        return {key: axis for key, axis in axes.items() if axis}

    def _setup(self, keys: Mapping[str, Any]) -> Setup:
        study = self.study
        overrides = merged(merged({}, study.set), keys)
        if {"scenario", "self"} & overrides.keys():
            raise InputError("the scenario cannot be set or varied")
        overrides |= {"a": HUMAN, "b": HUMAN, "seed": study.seed, "systems": study.systems}
        return Setup(study.scenario, **overrides)

    # What the two sides have, where the study has no list of them

    def _policies(self) -> list[Any]:
        return [
            getattr(self.study, side)
            or anchored_code(self._scenario.get(side, self._rules.default_policy), self._folder)
            for side in SIDES
        ]

    def _rosters(self, base: Setup) -> list[Any]:
        """Empty in a ruleset that has none."""
        rosters = getattr(base.game, "rosters", {})
        return [
            getattr(self.study, f"roster_{side}")
            or anchored(self._scenario.get(f"roster_{side}", roster.name), self._folder)
            for side, roster in rosters.items()
        ]

    def _compared(self) -> Compared:
        if self.study.compare:
            return "policy" if self.study.compare == "policy" else "roster"
        policies = [level.value for level in levels(self.study.policies or self._pairing["policy"])]
        if any(isinstance(policy, list | tuple) for policy in policies):
            return "roster"
        for values in _crossed(self._parameters):
            if len({self._cast.policy(policy, values).identity for policy in policies}) > 1:
                return "policy"
        return "roster" if self._pairing["roster"] else "policy"

    # The matchups

    def _matchups(self) -> Iterator[Matchup]:
        compare, other = self._compare, "roster" if self._compare == "policy" else "policy"
        contestants = levels(getattr(self.study, _AXES[compare]) or self._pairing[compare])
        if len(contestants) < 2:
            raise InputError(f"a study compares two {_AXES[compare]} or more; list another")
        policies = levels(self.study.policies or self._pairing["policy"])
        self._cast.check_swept([level.value for level in policies], self._parameters)
        pairing = self._pairing[other]
        fixed = levels(getattr(self.study, _AXES[other]) or [pairing], paired=True)
        outer = {**self._keys, _AXES[other]: fixed}
        for name in outer.keys() & self._parameters.keys():
            raise InputError(f"{name} is the name of both a parameter and a scenario key")
        count = math.comb(len(contestants), 2)
        count *= math.prod(len(axis) for axis in (outer | self._parameters).values())
        if count > MAX_MATCHUPS:
            raise InputError(f"the grid has {count:,} matchups; the limit is {MAX_MATCHUPS:,}")
        for chosen, (one, two), values in itertools.product(
            _crossed(outer), itertools.combinations(contestants, 2), _crossed(self._parameters)
        ):
            staying = for_sides(_AXES[other], chosen[_AXES[other]]) if pairing else ()
            keys = {key: chosen[key].value for key in self._keys}
            straight, swapped = (
                self._legs(keys, {compare: order, other: staying}, values)
                for order in ((one.value, two.value), (two.value, one.value))
            )
            conditions = {name: level.label for name, level in (chosen | values).items()}
            openings = list(zip(straight, swapped, strict=True))
            yield Matchup(one.label, two.label, conditions, openings)

    def _legs(
        self, keys: Document, sides: Mapping[str, tuple[Any, ...]], values: Mapping[str, Level]
    ) -> list[Leg]:
        """One for each side that is to go first."""
        a, b = (self._cast.policy(policy, values) for policy in sides["policy"])
        keys = dict(dotted(self.study.set)) | keys
        keys |= dict(zip(("roster_a", "roster_b"), sides["roster"], strict=False))
        alternates = "first" in self._rules.keys and "first" not in keys
        legs = []
        for given in [keys | {"first": side} for side in SIDES] if alternates else [keys]:
            options = [str(self.study.scenario)]
            for key, value in given.items():
                if not (key.startswith("roster_") and self._scenario.get(key) == value):
                    options += ["--set", f"{key}={text_of(value)}"]
            options += [word for text in self.study.systems for word in ("--system", str(text))]
            first = str(given.get("first", "")).lower()
            legs.append(Leg(self._resolved(given), first, (a, b), tuple(options)))
        return legs

    def _document(self, keys: Document) -> Document:
        """Who goes first is just a key of a skirmish, so one set-up serves both openings."""
        if self._rules.name == "skirmish" and keys.get("first") == "b":
            twin = self.setups[self._resolved(keys | {"first": "a"})]
            return dict(msgpack.unpackb(twin), first="b")
        return self._setup(keys).game.resolved

    def _resolved(self, keys: Document) -> str:
        memo = repr([(key, text_of(v) if _is_plain(v) else id(v)) for key, v in keys.items()])
        if memo not in self._digests:
            packed = msgpack.packb(self._document(keys))
            self._digests[memo] = digest = hashlib.sha256(packed).hexdigest()[:16]
            self.setups[digest] = packed
        return self._digests[memo]


def _crossed(axes: Mapping[str, list[Level]]) -> Iterator[dict[str, Level]]:
    return (dict(zip(axes, chosen, strict=True)) for chosen in itertools.product(*axes.values()))


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float | list | tuple | Path)

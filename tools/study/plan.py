"""A study as plain data: what a result file holds, and what workers are told."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from highground.game.cache_folder import BUILD

Compared = Literal["policy", "roster"]


class Code(Struct, frozen=True):
    """A policy or a system. It describes users' code, and never holds any."""

    # An installed name or, with a digest, that of a user's class or function. Neither this nor the
    # arguments can be made to name a file.
    name: Annotated[str, Meta(pattern=r"^[^:/\\]*$")]
    arguments: Annotated[str, Meta(pattern=r"^(,\w+=|$)")] = ""
    digest: str = ""
    file: str | None = None  # None for an object handed in from Python.

    @property
    def spec(self) -> str:
        return f"{self.file}:" * bool(self.file) + self.name + self.arguments

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when the file is moved."""
        return self.name, self.arguments, self.digest


class Leg(Struct, frozen=True):
    """One way round of playing a matchup: all that decides a match but the seed."""

    setup: str  # The digest of the resolved set-up.
    first: str  # "" in a ruleset where no side goes first.
    policies: tuple[Code, Code]
    options: tuple[str, ...]  # What `highground match` would take for this set-up.


class Matchup(Struct, frozen=True):
    """Two contestants under one set of conditions."""

    one: str
    other: str
    conditions: dict[str, str]
    # Pair n plays `openings[n % len(openings)]`: `one` on side a, and then on side b.
    openings: Annotated[list[tuple[Leg, Leg]], Meta(min_length=1, max_length=2)]

    def leg(self, pair: int, swapped: int) -> Leg:
        return self.openings[pair % len(self.openings)][swapped]

    @property
    def legs(self) -> list[Leg]:
        return [leg for opening in self.openings for leg in opening]


class Plan(Struct, frozen=True):
    title: str
    scenario: str
    ruleset: str
    rules_version: int
    engine: str
    compare: Compared
    seed: int
    pairs: int  # Of each matchup.
    sprt: tuple[float, float] | None
    systems: tuple[Code, ...]
    tally: dict[str, Literal["<i8", "<f8"]]  # The ruleset's columns of a row.
    matchups: Annotated[list[Matchup], Meta(min_length=1)]


def engine_digest() -> str:
    """A hash of the sources of the engine, its rules and its policies."""
    return BUILD


_ASPECTS: dict[str, Callable[[Plan], object]] = {
    "ruleset or rules version": lambda plan: (plan.ruleset, plan.rules_version, plan.tally),
    "thing compared": lambda plan: plan.compare,
    "seed": lambda plan: plan.seed,
    "sequential test": lambda plan: plan.sprt,
    "grid": lambda plan: len(plan.matchups),
    "policy, parameter or policy file": lambda plan: [
        code.identity for matchup in plan.matchups for leg in matchup.legs for code in leg.policies
    ],
    "system": lambda plan: [code.identity for code in plan.systems],
    "map, roster or rule": lambda plan: [
        leg.setup for matchup in plan.matchups for leg in matchup.legs
    ],
}


def difference(one: Plan, other: Plan) -> str | None:
    """The first thing that would make their matches differ. Labels and length do not count."""
    return next((name for name, aspect in _ASPECTS.items() if aspect(one) != aspect(other)), None)

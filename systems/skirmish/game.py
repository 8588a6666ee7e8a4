"""The skirmish as the engine sees it: its schedule, and a game built from a resolved set-up."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from highground.game.errors import InputError, unknown
from highground.game.inputs import Document, convert, located, toml_files
from highground.game.ruleset import Game, Ruleset
from highground.game.state import SIDES, side_number
from highground.maps import Hex, bundled_boards, load_board, parse_board
from highground.systems.skirmish import scenario
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.audit import audit
from highground.systems.skirmish.catalog import Catalog
from highground.systems.skirmish.combat import fire, free_strikes, melee
from highground.systems.skirmish.components import MAX_PER_SIDE
from highground.systems.skirmish.damage import casualties
from highground.systems.skirmish.events import decode
from highground.systems.skirmish.movement import movement
from highground.systems.skirmish.options import offer
from highground.systems.skirmish.orders import orders
from highground.systems.skirmish.routes import measure_routes
from highground.systems.skirmish.rules import Rules
from highground.systems.skirmish.sight import NO_SHOT, shot_between
from highground.systems.skirmish.state import Match
from highground.systems.skirmish.tables import build_arena
from highground.systems.skirmish.turns import scoring, turns
from highground.systems.skirmish.view import SkirmishView
from highground.systems.skirmish.watchdog import watchdog
from highground.systems.skirmish.world import SkirmishWorld

SCHEDULE = (
    ("orders", orders),
    ("reactions", free_strikes),
    ("movement", movement),
    ("fire", fire),
    ("melee", melee),
    ("casualties", casualties),
    ("watchdog", watchdog),
    ("scoring", scoring),
    ("turns", turns),
)
_GAITS = {gait.name.lower(): int(gait) for gait in Gait}


class _Roster(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    units: list[str]


class _Rosters(msgspec.Struct, forbid_unknown_fields=True):
    a: _Roster
    b: _Roster


class _Resolved(msgspec.Struct, forbid_unknown_fields=True):
    board: dict[str, Any]
    first: str
    rules: dict[str, Any]
    weapons: dict[str, Any]
    chassis: dict[str, Any]
    rosters: _Rosters


class Skirmish(Game):
    state_type = Match
    view_type = SkirmishView
    world_type = SkirmishWorld
    schedule = SCHEDULE
    offer = offer
    audit = audit

    def __init__(self, ruleset: Ruleset, resolved: Document) -> None:
        super().__init__(ruleset, resolved)
        parts = convert(resolved, _Resolved)
        self.board = parse_board(parts.board)
        with located("first"):
            self.first = side_number(parts.first)
        self.rules = Rules.frozen(parts.rules, "rules")
        if self.rules.min_hit_percent > self.rules.max_hit_percent:
            raise InputError("rules.min_hit_percent is above rules.max_hit_percent")
        self.catalog = Catalog(parts.weapons, parts.chassis)
        self.rosters = {"a": parts.rosters.a, "b": parts.rosters.b}
        for side, roster in self.rosters.items():
            with located(f"roster_{side}"):
                self._check_roster(side, roster.units)

    def _check_roster(self, side: str, units: list[str]) -> None:
        if not 1 <= len(units) <= MAX_PER_SIDE:
            raise InputError(f"a side has 1 to {MAX_PER_SIDE} units, not {len(units)}")
        if len(units) > (room := len(self.board.spawns[side])):
            raise InputError(
                f"it has {len(units)} units, but the board {self.board.name} has {room} spawns for "
                f"side {side}; list more in the board file, or as spawns.{side} in the scenario"
            )
        for unit in units:
            self.catalog.check_chassis(unit)

    def populate(self, world: SkirmishWorld) -> None:
        world.turn.round, world.turn.side = 1, self.first
        for side in SIDES:
            for chassis, spawn in zip(
                self.rosters[side].units, self.board.spawns[side], strict=False
            ):
                world.spawn(chassis, side, spawn)

    def make_context(self) -> Any:
        return build_arena(self.board, self.rules, self.catalog, self.first)

    def decode_event(self, kind: int, values: Sequence[int]) -> Document:
        return decode(self.board, self.catalog.weapon_names, kind, values)

    def goal_field(
        self, goals: Iterable[Hex], legs: str = "ordinary", *, outward: bool = False
    ) -> NDArray[np.float64]:
        """The safe movement cost from each hex to the nearest goal, as [row, column].

        It is inf where there is no route. An impassable goal is no goal. `legs` is "ordinary" or
        "jump". With `outward`, the cost is from the nearest goal to each hex.
        """
        if legs not in _GAITS:
            raise unknown("kind of legs", legs, _GAITS)
        board = self.board
        field = np.empty((board.height, board.width))
        cells = np.array([board.cell(goal, "the goal") for goal in goals], np.int64)
        measure_routes(self.context, cells, _GAITS[legs], bool(outward), field)
        return field

    def can_see(self, start: Hex, end: Hex) -> bool:
        """Whether there is a line of sight, which never reaches past 40 hexes."""
        here, there = self.board.cell(start), self.board.cell(end)
        return here == there or shot_between(self.context, here, there) != NO_SHOT


class SkirmishRules(Ruleset):
    name = "skirmish"
    summary = "Mechs and squads on a hex board, in alternating activations"
    version = 1
    game_type = Skirmish
    keys = scenario.KEYS

    def scenarios(self) -> Mapping[str, Path]:
        return toml_files(Path(__file__).parent / "scenarios")

    def resolve(self, scenario_keys: Document, folder: Path, overrides: Document, /) -> Document:
        return scenario.resolve(scenario_keys, folder, overrides)

    def listing(self) -> Mapping[str, Mapping[str, str]]:
        boards = {name: load_board(name) for name in bundled_boards()}
        rosters = scenario.bundled("catalog")["rosters"]
        return {
            "maps": {
                name: f"{board.width}x{board.height} hexes, {len(board.zones)} zones"
                for name, board in boards.items()
            },
            "rosters": {name: ", ".join(units) for name, units in rosters.items()},
        }


SKIRMISH = SkirmishRules()

"""The patrol as the engine sees it: its schedule, and a game built from a resolved set-up."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from highground.game.errors import InputError, unknown
from highground.game.inputs import Document, convert, entry_of, located, toml_files
from highground.game.ruleset import Game, Ruleset
from highground.game.state import SIDES
from highground.maps import Terrain, generate_valley, parse_terrain, terrain_document
from highground.systems.patrol import scenario
from highground.systems.patrol.audit import audit
from highground.systems.patrol.components import MAX_SOLDIERS, MAX_SQUADS, Weapon
from highground.systems.patrol.events import decode
from highground.systems.patrol.fire import casualties, fire
from highground.systems.patrol.laws import law_named
from highground.systems.patrol.movement import movement
from highground.systems.patrol.navigator import Navigator
from highground.systems.patrol.options import offer
from highground.systems.patrol.orders import orders
from highground.systems.patrol.placement import FOUND, STARTS, Finder, Spot
from highground.systems.patrol.planner import planner_named
from highground.systems.patrol.rules import Rules
from highground.systems.patrol.scenario import Objective, Resolved
from highground.systems.patrol.scoring import scoring, victory
from highground.systems.patrol.spotting import spotting
from highground.systems.patrol.staging import bare_theatre, furnished
from highground.systems.patrol.state import MAX_ZONES, Match
from highground.systems.patrol.view import PatrolView
from highground.systems.patrol.watchdog import watchdog
from highground.systems.patrol.world import PatrolWorld

SCHEDULE = (
    ("orders", orders),
    ("movement", movement),
    ("watchdog", watchdog),
    ("spotting", spotting),
    ("fire", fire),
    ("casualties", casualties),
    ("scoring", scoring),
    ("victory", victory),
)


class Patrol(Game):
    state_type = Match
    view_type = PatrolView
    world_type = PatrolWorld
    schedule = SCHEDULE
    offer = offer
    audit = audit

    terrain: Terrain
    spawns: list[list[Spot]]  # By side. The first is where it withdraws to.
    objectives: dict[str, tuple[Spot, float]]  # By name: the centre, and the radius in metres.

    def __init__(self, ruleset: Ruleset, resolved: Document) -> None:
        super().__init__(ruleset, resolved)
        parts = self._parts = convert(resolved, Resolved)
        with located("rules"):
            named = {
                "planner": int(planner_named(parts.rules.get("planner", ""))),
                "law": int(law_named(parts.rules.get("law", ""))),
            }
        self.rules = Rules.frozen(parts.rules | named, "rules")
        self._weapons = {}
        for name, values in parts.weapons.items():
            with entry_of("weapons", name, parts.weapons):
                self._weapons[name] = Weapon.frozen(values, "weapon")
        self.rosters = {"a": parts.roster_a, "b": parts.roster_b}
        self._check_forces()
        self._latest: tuple[int, Game] | None = None
        if parts.terrain is not None:
            self.terrain = parse_terrain(parts.terrain)
            self._place()

    def _check_forces(self) -> None:
        soldiers = 0
        for kind in self._parts.squads:
            with located(f"squads.{kind}"):
                self.weapons_of(kind)
        for side, roster in self.rosters.items():
            with located(f"roster_{side}"):
                if not roster.squads:
                    raise InputError("a side needs at least one squad")
                soldiers += sum(len(self.weapons_of(kind)) for kind in roster.squads)
        squads = sum(len(roster.squads) for roster in self.rosters.values())
        if soldiers > MAX_SOLDIERS or squads > MAX_SQUADS:
            raise InputError(
                f"there are {soldiers} soldiers in {squads} squads; "
                f"the limits are {MAX_SOLDIERS} and {MAX_SQUADS}"
            )

    def weapons_of(self, kind: str) -> list[Any]:
        """The `Weapon` record of each soldier in a kind of squad."""
        if kind not in self._parts.squads:
            raise unknown("squad", kind, self._parts.squads)
        for name in set(self._parts.squads[kind]) - self._weapons.keys():
            raise unknown("weapon", name, self._weapons)
        return [self._weapons[name]._locate() for name in self._parts.squads[kind]]

    def for_seed(self, seed: int) -> Game:
        if self._parts.terrain is not None:
            return self
        latest = self._latest
        if latest is None or latest[0] != seed:
            terrain = terrain_document(generate_valley(seed))
            latest = self._latest = seed, Patrol(self.ruleset, self.resolved | {"terrain": terrain})
        return latest[1]

    def _place(self) -> None:
        """Turn every landmark into a point, which is what a save then holds."""
        parts, theatre = self._parts, bare_theatre(self.terrain, self.rules)
        finder, navigator = Finder(self.terrain, theatre), self._navigator(theatre)
        given = [parts.spawns.a, parts.spawns.b]

        def spawn(side: int, place: scenario.Where) -> Spot:
            with located(f"spawns.{SIDES[side]}"):
                point = finder.named(place) if isinstance(place, str) else place
                return navigator.standing_point("spawn", point)

        for side, places in enumerate(given):
            if not places:
                raise InputError(f"spawns.{SIDES[side]} needs at least one place")
            if places[0] not in STARTS:
                finder.starts[side] = spawn(side, places[0])
        self.spawns = [
            [spawn(side, place) for place in places] for side, places in enumerate(given)
        ]
        if len(parts.objectives) > MAX_ZONES:
            raise InputError(
                f"there are {len(parts.objectives)} objectives; the limit is {MAX_ZONES}"
            )
        self.objectives = {}
        for name, entry in parts.objectives.items():
            with entry_of("objectives", name, (*parts.objectives, *FOUND)):
                zone = convert(entry, Objective)
                x, y = finder.named(zone.at) if isinstance(zone.at, str) else zone.at
                if not (0 <= x <= self.terrain.width - 1 and 0 <= y <= self.terrain.height - 1):
                    raise InputError(
                        f"{x:g},{y:g} is off the {self.terrain.width}x{self.terrain.height} map"
                    )
                self.objectives[name] = (x, y), zone.radius_m
        self.resolved = self.resolved | msgspec.json.decode(
            msgspec.json.encode(
                {
                    "spawns": dict(zip(SIDES, self.spawns, strict=True)),
                    "objectives": {
                        name: Objective(*zone) for name, zone in self.objectives.items()
                    },
                }
            )
        )
        self._of_thread.context = self._furnished(theatre)

    def _navigator(self, theatre: Any) -> Navigator:
        return Navigator.over(self.terrain, theatre.land, theatre.search)

    def standing_point(self, place: Sequence[float] | str, role: str) -> Spot:
        """A point, landmark or objective, if a soldier can stand there."""
        if isinstance(place, str):
            known = {
                **self.terrain.landmarks,
                **{k: zone[0] for k, zone in self.objectives.items()},
            }
            if place not in known:
                raise unknown("landmark", place, known)
            place = known[place]
        return self._navigator(self.context).standing_point(role, place)

    def _furnished(self, theatre: Any) -> Any:
        return furnished(theatre, self.terrain, self.spawns, self.objectives.values())

    def make_context(self) -> Any:
        if self._parts.terrain is None:
            raise InputError("this set-up has no terrain until it is given a seed")
        return self._furnished(bare_theatre(self.terrain, self.rules))

    def populate(self, world: PatrolWorld) -> None:
        for side, places in zip(SIDES, self.spawns, strict=True):
            for kind, place in zip(
                self.rosters[side].squads, itertools.cycle(places), strict=False
            ):
                world.spawn(kind, side, place)

    def decode_event(self, kind: int, values: Sequence[int]) -> Document:
        return decode(list(self.objectives), kind, values)


class PatrolRules(Ruleset):
    name = "patrol"
    summary = "Squads in the mountains, in ticks of a tenth of a second"
    version = 1
    game_type = Patrol
    keys = scenario.KEYS

    def scenarios(self) -> Mapping[str, Path]:
        return toml_files(Path(__file__).parent / "scenarios")

    def resolve(self, scenario_keys: Document, folder: Path, overrides: Document, /) -> Document:
        return scenario.resolve(scenario_keys, folder, overrides)

    def listing(self) -> Mapping[str, Mapping[str, str]]:
        rosters = scenario.bundled("catalog")["rosters"]
        return {
            "maps": {"valley": "512x512 cells of 5 m from the match's seed, or valley:SEED"},
            "patrol rosters": {name: ", ".join(squads) for name, squads in rosters.items()},
        }


PATROL = PatrolRules()

"""From a scenario's keys, and the files that they name, to one self-contained document."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from highground.game.errors import InputError
from highground.game.inputs import Document, convert, find_file, located, merged, read_toml
from highground.game.state import SIDES
from highground.maps import Board, load_board, parse_board
from highground.maps.board_file import board_document
from highground.systems.skirmish.catalog import Catalog
from highground.systems.skirmish.rules import Rules

DATA = Path(__file__).parent / "data"
KEYS = (
    *("map", "legend", "zones", "spawns", "first", "rules"),
    *("catalog", "weapons", "chassis", "rosters", "roster_a", "roster_b"),
)
_ROSTER_KEYS = ("roster_a", "roster_b")
DEFAULTS = {"map": "foundry", "roster_a": "armored", "roster_b": "melee", "first": "a"}


class _CatalogFile(msgspec.Struct, forbid_unknown_fields=True):
    weapons: dict[str, dict[str, Any]] = {}
    chassis: dict[str, dict[str, Any]] = {}
    rosters: dict[str, list[str]] = {}


class _RosterFile(msgspec.Struct, forbid_unknown_fields=True):
    units: list[str]
    name: str | None = None
    weapons: dict[str, dict[str, Any]] = {}
    chassis: dict[str, dict[str, Any]] = {}


@functools.cache
def bundled(name: str) -> Document:
    """A data file's contents, which the caller must not change."""
    return read_toml(DATA / f"{name}.toml")


def resolve(scenario: Document, folder: Path, overrides: Document) -> Document:
    chosen = DEFAULTS | scenario | overrides

    def folder_of(key: str) -> Path:
        return Path() if key in overrides else folder

    with located("rules"):
        rules = bundled("rules")
        for layer in (scenario, overrides):
            rules = merged(rules, convert(layer.get("rules", {}), dict[str, Any]))

    # Later definitions change earlier ones field by field.
    shared = bundled("catalog")
    if "catalog" in chosen:
        path = find_file("catalog", _path("catalog", chosen["catalog"]), {}, folder_of("catalog"))
        document = read_toml(path)
        with located(path):
            shared = merged(shared, _definitions(document, whole=True))
            _check(shared)
    shared, last = merged(shared, _definitions(scenario)), _definitions(overrides)
    rosters = merged(shared, last)["rosters"]
    a, b = (_roster(chosen[key], key, folder_of(key), rosters, shared) for key in _ROSTER_KEYS)
    sides = _catalog(a, b, shared, last), _catalog(b, a, shared, last)

    # What a scenario says of its own map does not apply to another.
    of_map = merged({} if "map" in overrides else scenario, overrides)
    units = dict(zip(SIDES, (len(a.units), len(b.units)), strict=True))
    return {
        "board": board_document(board_for(chosen["map"], folder_of("map"), of_map, rules, units)),
        "first": str(chosen["first"]).lower(),
        "rules": rules,
        **_united(*sides),
    }


def rules_from(changes: Document) -> Rules:
    """The default rules with some values changed."""
    return Rules.frozen(merged(bundled("rules"), changes), "rules")


def board_for(
    given: object, folder: Path, keys: Document, rules: Document, units: dict[str, int]
) -> Board:
    """A map under a scenario's `legend`, `zones` and `spawns`, with what it lacks placed."""
    if not isinstance(given, Board):
        given = load_board(_path("map", given), folder, legend=keys.get("legend"))
    elif keys.get("legend"):
        raise InputError("a legend is for a map that is read from a file; give it to load_board")
    places: Document = {key: keys[key] for key in ("zones", "spawns") if key in keys}
    if given.is_complete and not places:
        return given
    board = parse_board(merged(board_document(given), places))
    if given.is_complete:
        return board
    from highground.systems.skirmish.placing import furnish  # It loads scipy, which takes a while.

    board = board.replace(imported=given.imported)
    return furnish(board, rules_from(rules), units, with_zones="zones" not in keys)


def _path(key: str, value: object) -> str | Path:
    if not isinstance(value, str | Path):
        raise InputError(f"{key} must be a name or a file, not {value!r:.60}")
    return value


def _definitions(document: Document, whole: bool = False) -> Document:
    sections = _CatalogFile.__struct_fields__
    part = document if whole else {key: document[key] for key in sections if key in document}
    return msgspec.structs.asdict(convert(part, _CatalogFile))


class _Roster(NamedTuple):
    name: str
    units: list[str]
    source: str  # The key or file to name in an error.
    own: Document  # What its file defines, which is for its side alone.


def _roster(given: object, key: str, folder: Path, rosters: Document, shared: Document) -> _Roster:
    by_name = {name.lower(): units for name, units in rosters.items()}
    if isinstance(given, list | tuple):
        with located(key):
            return _Roster("custom", convert(given, list[str]), key, _definitions({}))
    if isinstance(given, str) and given.lower() in by_name:
        return _Roster(given.lower(), by_name[given.lower()], key, _definitions({}))
    path = find_file("roster", _path(key, given), dict.fromkeys(by_name, folder), folder)
    document = read_toml(path)
    with located(path):
        file = convert(document, _RosterFile)
        own = _definitions(document)
        _check(merged(shared, own))
    return _Roster(file.name or path.stem, file.units, str(path), own)


def _check(definitions: Document) -> Catalog:
    return Catalog(definitions["weapons"], definitions["chassis"])


def _catalog(
    roster: _Roster, other: _Roster, shared: Document, last: Document
) -> tuple[Document, Catalog]:
    """A roster, and the catalog as it sees it, less any override of what only `other` defines."""
    seen = merged(shared, roster.own)
    for section, entries in last.items():
        theirs = other.own[section].keys() - seen[section].keys()
        ours = {name: entry for name, entry in entries.items() if name not in theirs}
        seen[section] = merged(seen[section], ours)
    catalog = _check(seen)
    with located(roster.source):
        for unit in roster.units:
            catalog.check_chassis(unit)
    return {"name": roster.name, "units": list(roster.units)}, catalog


def _united(a: tuple[Document, Catalog], b: tuple[Document, Catalog]) -> Document:
    """One catalog for both sides. Where they define a name differently, b's becomes `name@b`."""
    (roster_a, catalog_a), (roster_b, catalog_b) = a, b
    weapons, chassis = dict(catalog_a.weapons), dict(catalog_a.chassis)
    if catalog_a.weapons["unarmed"] != catalog_b.weapons["unarmed"]:
        raise InputError("weapons.unarmed is the same for both sides; set it in the scenario")

    def add(entries: dict[str, Any], name: str, spec: object) -> str:
        while entries.setdefault(name, spec) != spec:
            name += "@b"
        return name

    weapon_names = {name: add(weapons, name, spec) for name, spec in catalog_b.weapons.items()}
    chassis_names = {}
    for name, spec in catalog_b.chassis.items():
        renamed = msgspec.structs.replace(spec, weapons=[weapon_names[w] for w in spec.weapons])
        chassis_names[name] = add(chassis, name, renamed)
    roster_b = roster_b | {"units": [chassis_names[unit] for unit in roster_b["units"]]}
    return {
        "weapons": msgspec.to_builtins(dict(sorted(weapons.items()))),
        "chassis": msgspec.to_builtins(dict(sorted(chassis.items()))),
        "rosters": dict(zip(SIDES, (roster_a, roster_b), strict=True)),
    }

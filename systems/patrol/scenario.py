"""From a scenario's keys, and the files that they name, to one self-contained document."""

import functools
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from highground.game.errors import InputError
from highground.game.inputs import Document, convert, find_file, located, merged, read_toml
from highground.maps import Terrain, load_terrain, terrain_document
from highground.systems.patrol.components import MAX_SQUAD_SIZE
from highground.systems.patrol.placement import FOUND, STARTS

DATA = Path(__file__).parent / "data"
READER_KEYS = ("cell_m", "crs", "nodata", "z_scale")
_LAYERED_KEYS = ("rules", "weapons", "squads", "rosters", "spawns")
KEYS = ("map", *READER_KEYS, *_LAYERED_KEYS, "objectives", "roster_a", "roster_b")
GENERATED = "valley"

Where = str | tuple[float, float]


class Objective(msgspec.Struct, forbid_unknown_fields=True):
    at: Where
    radius_m: Annotated[float, Meta(gt=0, le=5000)] = 60.0


class Roster(msgspec.Struct, forbid_unknown_fields=True):
    squads: list[str]
    name: str = "custom"


class Spawns(msgspec.Struct, forbid_unknown_fields=True):
    a: list[Where]
    b: list[Where]


class Resolved(msgspec.Struct, forbid_unknown_fields=True):
    """With no terrain, each seed makes its own. A game turns every landmark into a point."""

    terrain: dict[str, Any] | None
    spawns: Spawns
    objectives: dict[str, Any]
    rules: dict[str, Any]
    weapons: dict[str, Any]
    squads: dict[str, Annotated[list[str], Meta(min_length=1, max_length=MAX_SQUAD_SIZE)]]
    roster_a: Roster
    roster_b: Roster


class _Reader(msgspec.Struct):
    cell_m: float | None = None
    crs: str | int | None = None
    nodata: float | None = None
    z_scale: float | None = None


@functools.cache
def bundled(name: str) -> Document:
    """A data file's contents, which the caller must not change."""
    return read_toml(DATA / f"{name}.toml")


def resolve(scenario: Document, folder: Path, overrides: Document) -> Document:
    if "map" in overrides:  # What the scenario says of its own map does not hold for another.
        of_map = (*READER_KEYS, "spawns", "objectives")
        scenario = {key: value for key, value in scenario.items() if key not in of_map}
    chosen = {"map": GENERATED, "roster_a": "platoon", "roster_b": "platoon"} | scenario | overrides
    layers = bundled("catalog") | {
        "rules": bundled("rules"),
        "spawns": {"a": STARTS[0], "b": STARTS[1]},
    }
    for layer in (scenario, overrides):
        layers = merged(layers, {key: layer[key] for key in _LAYERED_KEYS if key in layer})
    for key in _LAYERED_KEYS:
        with located(key):
            convert(layers[key], dict[str, Any])

    def folder_of(key: str) -> Path:
        return Path() if key in overrides else folder

    with located("objectives"):
        named = convert(
            scenario.get("objectives", {name: {"at": name} for name in FOUND}), dict[str, Any]
        )
        changes = convert(overrides.get("objectives", {}), dict[str, Any])
    # Overrides that only change objectives which exist keep the rest. Others replace the set.
    is_retuning = changes.keys() <= named.keys() and (changes or "objectives" not in overrides)
    return {
        "terrain": _terrain(chosen, folder_of("map")),
        "spawns": {side: _places(places) for side, places in layers["spawns"].items()},
        "objectives": merged(named, changes) if is_retuning else changes,
        **{key: layers[key] for key in ("rules", "weapons", "squads")},
        **{
            key: _roster(key, chosen[key], layers["rosters"], folder_of(key))
            for key in ("roster_a", "roster_b")
        },
    }


def _terrain(chosen: Document, folder: Path) -> Document | None:
    source, reader = chosen["map"], convert({key: chosen.get(key) for key in READER_KEYS}, _Reader)
    if isinstance(source, Terrain):
        if reader != _Reader():
            raise InputError(f"{', '.join(READER_KEYS)} are for reading a file, not for a Terrain")
        return terrain_document(source)
    if not isinstance(source, str | Path):
        raise InputError(f"map must be a name, a file or a Terrain, not {source!r:.60}")
    if str(source).lower() == GENERATED and reader == _Reader():
        return None
    return terrain_document(load_terrain(source, folder=folder, **msgspec.structs.asdict(reader)))


def _places(given: object) -> object:
    """One place stands for a list of one."""
    is_list = isinstance(given, list | tuple) and all(
        isinstance(item, str | list | tuple) for item in given
    )
    return given if is_list else [given]


def _roster(key: str, given: object, rosters: Document, folder: Path) -> Document:
    by_name = {name.lower(): squads for name, squads in rosters.items()}
    if isinstance(given, list | tuple):
        return {"name": "custom", "squads": list(given)}
    if not isinstance(given, str | Path):
        raise InputError(f"{key} must be a name, a file or a list of squads, not {given!r:.60}")
    if str(given).lower() in by_name:
        return {"name": str(given).lower(), "squads": by_name[str(given).lower()]}
    path = find_file("roster", given, dict.fromkeys(by_name, folder), folder)
    document = read_toml(path)
    with located(path):
        return msgspec.structs.asdict(convert({"name": path.stem} | document, Roster))

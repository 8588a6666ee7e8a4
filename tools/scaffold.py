"""A scenario written out as a folder of commented files, which plays the same match."""

import contextlib
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from highground.game import InputError, Setup
from highground.game.inputs import Document, located, read_toml, toml_key, toml_value
from highground.game.setup import find_scenario
from highground.game.state import SIDES
from highground.maps.board_file import board_text
from highground.systems.patrol.scenario import DATA as PATROL_DATA
from highground.systems.patrol.scenario import READER_KEYS
from highground.systems.skirmish.scenario import DATA as SKIRMISH_DATA

_TEMPLATES = Path(__file__).parent / "template"


def scaffold(folder: Path, scenario: str) -> list[Path]:
    """Write the files into a new or empty folder, and return their paths."""
    setup = Setup(scenario)
    ruleset = setup.game.ruleset.name
    if ruleset not in _WRITERS:
        raise InputError(f"there is no template for the ruleset {ruleset!r}")
    source = find_scenario(scenario)
    files = _WRITERS[ruleset](setup, _engine_keys(setup, source), source)
    with located(folder):
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError("it already exists; choose another name")
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as undo:
            for name, text in files.items():
                undo.callback((folder / name).unlink, missing_ok=True)
                (folder / name).write_text(text, "utf-8")
            undo.pop_all()
    return [folder / name for name in files]


def _template(name: str, /, **values: object) -> str:
    text = (_TEMPLATES / name).read_text("utf-8")
    return re.sub(r"\$(\w+)", lambda found: str(values[found[1]]), text)


def _engine_keys(setup: Setup, source: Path) -> str:
    """The seed, policies and systems. Code stays where it is, and is named by its full path."""
    document = read_toml(source)

    def anchored(spec: str) -> str:
        return f"{source.parent.resolve() / spec}" if ".py:" in spec.lower() else spec

    a, b = (
        toml_value(anchored(document.get(side, player.describe())))
        for side, player in zip(SIDES, setup.players, strict=True)
    )
    systems = toml_value([anchored(spec) for spec in document.get("systems", [])])
    ruleset = toml_value(setup.game.ruleset.name)
    return _template("engine.toml", ruleset=ruleset, seed=setup.seed, a=a, b=b, systems=systems)


def _commented_rules(defaults: Path, rules: Document) -> str:
    """The defaults' file, comments and all, with these values."""

    def line(found: re.Match[str]) -> str:
        setting = f"{found[1]} = {toml_value(rules[found[1]])}"
        return f"{setting:23} {found[2]}".rstrip()

    return re.sub(r"(?m)^(\w+) = [^#\n]*(.*)$", line, defaults.read_text("utf-8"))


def _lines(entries: Document) -> str:
    return "".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in entries.items())


def _tables(section: str, entries: Document) -> str:
    return "".join(
        f"\n[{section}.{toml_key(name)}]\n{_lines(entry)}" for name, entry in entries.items()
    )


def _skirmish(setup: Setup, engine_keys: str, source: Path) -> dict[str, str]:
    game: Any = setup.game
    resolved = game.resolved
    rules = _commented_rules(SKIRMISH_DATA / "rules.toml", resolved["rules"])
    first = toml_value(resolved["first"])
    definitions = _tables("weapons", resolved["weapons"]) + _tables("chassis", resolved["chassis"])
    return {
        "scenario.toml": engine_keys + _template("skirmish.toml", first=first, rules=rules),
        "board.toml": _template("board.toml", board=board_text(game.board)),
        "units.toml": _template("units.toml", definitions=definitions),
        **{
            f"roster_{side}.toml": _template(
                "roster.toml", name=toml_value(roster.name), units=toml_value(roster.units)
            )
            for side, roster in game.rosters.items()
        },
        "policy.py": _template("skirmish_policy.py"),
    }


def _patrol(setup: Setup, engine_keys: str, source: Path) -> dict[str, str]:
    """The terrain stays where it is. Places keep the names that the scenario gave them."""
    document, resolved = read_toml(source), setup.game.resolved
    ground = str(document.get("map", "valley"))
    if not ground.lower().startswith("valley") or Path(ground).suffix:
        ground = str(source.parent.resolve() / ground)
    reader = {key: document[key] for key in READER_KEYS if key in document}
    pairs = {
        "terrain": {"map": ground, **reader},
        "rosters": {key: resolved[key]["squads"] for key in ("roster_a", "roster_b")},
        **{key: resolved[key] for key in ("spawns", "objectives", "squads", "weapons")},
    }
    scenario = _template(
        "patrol.toml",
        rules=_commented_rules(PATROL_DATA / "rules.toml", resolved["rules"]),
        **{name: _lines(entries).rstrip("\n") for name, entries in pairs.items()},
    )
    return {"scenario.toml": engine_keys + scenario, "policy.py": _template("patrol_policy.py")}


_WRITERS: Mapping[str, Callable[[Setup, str, Path], dict[str, str]]] = {
    "skirmish": _skirmish,
    "patrol": _patrol,
}

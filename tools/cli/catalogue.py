"""`list` and `new`."""

import inspect
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from highground.game import HighgroundError
from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.inputs import Document
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json, table, users_code

if TYPE_CHECKING:
    from highground.game.registry import Registry


def list_all(as_json: options.Json = False) -> None:
    """List the policies and their parameters, rulesets, scenarios, maps and rosters.

    Example: highground list --json
    """
    from highground.game.policy import HUMAN, is_policy_class
    from highground.game.registry import POLICIES, RULESETS
    from highground.game.setup import bundled_scenarios

    broken: dict[str, str] = {}
    with users_code():
        policies, rulesets = _loaded(POLICIES, broken), _loaded(RULESETS, broken)
    for name in [name for name, kind in policies.items() if not is_policy_class(kind)]:
        broken[name] = f"{policies.pop(name)!r} is not a subclass of highground.game.Policy"
    described = {name: _described(kind) for name, kind in policies.items()}
    described[HUMAN] = {"summary": "Answers through Session.submit.", "parameters": {}}
    sections: Document = {
        "rulesets": {name: ruleset.summary for name, ruleset in rulesets.items()},
        "scenarios": {name: _comment(path) for name, (_, path) in bundled_scenarios().items()},
    }
    for ruleset in rulesets.values():
        for heading, entries in ruleset.listing().items():
            sections.setdefault(heading, {}).update(entries)
    if broken:
        sections["broken"] = broken
    if as_json:
        say_json({"policies": described, **sections})
        return
    typed = {
        ",".join([name, *(f"{k}={v}" for k, v in entry["parameters"].items())]): entry["summary"]
        for name, entry in described.items()
    }
    for heading, entries in {"policies": typed, **sections}.items():
        say(heading.capitalize(), *table(entries.items(), "<<", "  "), "")


def _loaded(registry: "Registry", broken: dict[str, str]) -> Document:
    found = {}
    for name in sorted(registry.entries):
        try:
            found[name] = registry.load(name)
        except HighgroundError as error:
            broken[name] = str(error)
    return found


def _described(kind: Any) -> Document:
    from highground.game.policy import parameters_of

    defaults = {name: item.default for name, item in parameters_of(kind).items()}
    return {
        "summary": inspect.cleandoc(kind.__doc__ or "").partition("\n")[0],
        "parameters": {
            name: value if isinstance(value, int | float | str) else None
            for name, value in defaults.items()
        },
    }


def _comment(path: Path) -> str:
    """A bundled scenario says what it is in its first line."""
    line = path.read_text("utf-8").partition("\n")[0]
    return line.lstrip("# ") if line.startswith("#") else ""


def new(
    folder: Annotated[Path, Argument(metavar="NAME", help="The folder to make.")],
    source: Annotated[
        str, Option("--from", metavar="SCENARIO", help="The scenario to start from.")
    ] = DEFAULT_SCENARIO,
    as_json: options.Json = False,
) -> None:
    """Make a folder to edit: a commented scenario, its map, its units and a policy.

    Example: highground new ambush --from quarry
    """
    from highground.tools.scaffold import scaffold

    with users_code():
        files = scaffold(folder, source)
    if as_json:
        say_json({"folder": str(folder), "files": [str(path) for path in files]})
        return
    say(
        *(f"Wrote {path}" for path in files),
        "",
        f"Play it:     highground match {shlex.quote(str(folder / 'scenario.toml'))}",
        f"Try the bot: add --a {shlex.quote(str(folder / 'policy.py'))}:Hunter",
    )

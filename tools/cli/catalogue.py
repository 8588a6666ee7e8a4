"""`list` and `new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.inputs import Document
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json, users_code
from highground.tools.text.layout import table


def list_all(as_json: options.Json = False) -> None:
    """List the policies and their parameters, rulesets, scenarios, maps and rosters.

    Example: highground list --json
    """
    from highground.game.policy import HUMAN
    from highground.game.registry import RULESETS
    from highground.game.setup import bundled_scenarios
    from highground.tools.installed import loaded, policy_classes, policy_entry, scenario_summary

    broken: dict[str, str] = {}
    with users_code():
        policies, rulesets = policy_classes(broken), loaded(RULESETS, broken)
    described = {name: policy_entry(kind) for name, kind in policies.items()}
    described[HUMAN] = {"summary": "Answers through Session.submit.", "parameters": {}}
    sections: Document = {
        "rulesets": {name: ruleset.summary for name, ruleset in rulesets.items()},
        "scenarios": {
            name: scenario_summary(path) for name, (_, path) in bundled_scenarios().items()
        },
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

"""What is installed, described: for `highground list` and for the workshop's menu."""

import inspect
from pathlib import Path
from typing import Any

from highground.game import HighgroundError
from highground.game.inputs import Document
from highground.game.policy import is_policy_class, parameters_of
from highground.game.registry import POLICIES, Registry


def loaded(registry: Registry, broken: dict[str, str]) -> Document:
    """Those that load, by name. What is wrong with each of the others goes into `broken`."""
    found = {}
    for name in sorted(registry.entries):
        try:
            found[name] = registry.load(name)
        except HighgroundError as error:
            broken[name] = str(error)
    return found


def policy_classes(broken: dict[str, str]) -> Document:
    policies = loaded(POLICIES, broken)
    for name in [name for name, kind in policies.items() if not is_policy_class(kind)]:
        broken[name] = f"{policies.pop(name)!r} is not a subclass of highground.game.Policy"
    return policies


def policy_entry(kind: Any) -> Document:
    defaults = {name: item.default for name, item in parameters_of(kind).items()}
    return {
        "summary": inspect.cleandoc(kind.__doc__ or "").partition("\n")[0],
        "parameters": {
            name: value if isinstance(value, int | float | str) else None
            for name, value in defaults.items()
        },
    }


def scenario_summary(path: Path) -> str:
    """A bundled scenario says what it is in its first line."""
    line = path.read_text("utf-8").partition("\n")[0]
    return line.lstrip("# ") if line.startswith("#") else ""

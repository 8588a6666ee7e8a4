"""The order of systems: the ruleset's named list, with users' systems fitted into it."""

import copy
import functools
import inspect
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

from highground.game.errors import InputError, unknown
from highground.game.jit import is_kernel
from highground.game.plugins import failure, import_named, source_name, split_spec
from highground.game.ruleset import Game


@dataclass(frozen=True)
class System:
    """A user's system and its place in the schedule, which by default is last.

    `code` is a function of the world, an object with `process(world)` such as an
    `esper.Processor`, or a kernel of the state and the context. An object's attributes are saved.
    """

    code: Any
    _: KW_ONLY
    after: str | None = None
    before: str | None = None
    replace: str | None = None
    name: str | None = None

    @property
    def has_memory(self) -> bool:
        return not (inspect.isroutine(self.code) or is_kernel(self.code))

    def copy(self) -> "System":
        try:
            return replace(self, code=copy.deepcopy(self.code)) if self.has_memory else self
        except Exception as error:
            raise failure(f"copying the system {source_name(self.code)}", error) from error


class Schedule:
    def __init__(self, game: Game) -> None:
        self.entries: list[tuple[str, Any]] = list(game.schedule)  # A kernel, or a user's System.

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.entries]

    @property
    def added(self) -> dict[str, System]:
        return {name: entry for name, entry in self.entries if isinstance(entry, System)}

    def add(self, system: System) -> tuple[str, str, str]:
        """Fit a system in, and return its name, how it was placed and by which other."""
        if isinstance(system.code, type) or not (
            callable(system.code) or hasattr(system.code, "process")
        ):
            raise InputError(
                f"a system is a function, or an instance with a process method, not {system.code!r}"
            )
        if inspect.ismethod(system.code) or isinstance(system.code, functools.partial):
            raise InputError(
                "a bound method or a partial holds state that a save would lose; "
                "pass a plain function, or an object with a process method"
            )
        places = {"after": system.after, "before": system.before, "replace": system.replace}
        given = {where: anchor for where, anchor in places.items() if anchor is not None}
        if len(given) > 1:
            raise InputError("give only one of after, before and replace")
        where, anchor = given.popitem() if given else ("after", self.names[-1])
        if anchor not in self.names:
            raise unknown("system", anchor, self.names)
        name = system.name or system.replace or source_name(system.code)
        if name in self.names and name != system.replace:
            raise InputError(f"there is already a system called {name!r}; give this one a name")
        for other in self.added.values():
            if source_name(other.code) == source_name(system.code) and _differ(other, system):
                raise InputError(
                    f"two systems' code is called {source_name(system.code)!r}, "
                    "which a save could not tell apart; rename one"
                )
        index = self.names.index(anchor)
        start = index + (where == "after")
        while where == "after" and self._follows(start, anchor):
            start += 1
        self.entries[start : start + (where == "replace")] = [(name, system)]
        return name, where, anchor

    def _follows(self, index: int, anchor: str) -> bool:
        """Systems placed after the same one run in the order in which they were added."""
        entry = self.entries[index][1] if index < len(self.entries) else None
        return isinstance(entry, System) and entry.after == anchor


def _differ(one: System, other: System) -> bool:
    if one.has_memory:
        return type(one.code) is not type(other.code)
    return bool(one.code != other.code)


def as_systems(given: object, folder: Path = Path()) -> list[System]:
    """Each is a `System`, bare code, or text such as `FILE.py:name,after=movement`."""
    if not isinstance(given, list | tuple):
        raise InputError(f"systems must be a list, not {given!r:.60}")
    items = [_parse_system(item, folder) if isinstance(item, str) else item for item in given]
    return [item if isinstance(item, System) else System(item) for item in items]


def _parse_system(text: str, folder: Path) -> System:
    name, keys = split_spec(text)
    code = import_named(name, folder, "system", callable)
    for key in keys.keys() - {"after", "before", "replace", "name"}:
        raise unknown("key", key, ["after", "before", "replace", "name"])
    try:
        return System(code() if isinstance(code, type) else code, **keys)
    except Exception as error:
        raise failure(f"making the system {name}", error) from error

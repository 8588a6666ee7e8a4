"""Installed rulesets and policies. The built-in ones are found exactly as anyone else's are."""

import contextlib
import functools
from importlib import metadata
from typing import Any

from highground.game.errors import PluginError, unknown


class Registry:
    """One entry-point group. An entry is imported only when it is asked for."""

    def __init__(self, what: str, group: str) -> None:
        self.what, self.group = what, group

    @functools.cached_property
    def entries(self) -> dict[str, metadata.EntryPoint]:
        return {entry.name.lower(): entry for entry in _entry_points().select(group=self.group)}

    def load(self, name: str) -> Any:
        if name.lower() not in self.entries:
            raise unknown(self.what, name, self.entries)
        try:
            return self.entries[name.lower()].load()
        except (Exception, SystemExit) as error:
            raise PluginError(f"the {self.what} {name!r} failed to load: {error!r}") from error

    def name_of(self, plugin: type) -> str | None:
        """The name under which a class is installed, if it is."""
        for name, entry in self.entries.items():
            with contextlib.suppress(PluginError):
                if entry.attr == plugin.__name__ and self.load(name) is plugin:
                    return name
        return None


_entry_points = functools.cache(metadata.entry_points)
RULESETS = Registry("ruleset", "highground.rulesets")
POLICIES = Registry("policy", "highground.policies")

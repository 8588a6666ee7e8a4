"""The engine: sessions, batches, saves and plugins. It knows no ruleset and no policy.

Each name is imported when it is first used, so what needs only the errors or the readers, such as
`highground --help`, does not wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from highground.game.errors import HighgroundError, InputError, PluginError

if TYPE_CHECKING:
    from highground.game.batch import run_batch
    from highground.game.jit import helper, kernel
    from highground.game.policy import CompiledPolicy, Policy
    from highground.game.records import Component, bounded
    from highground.game.result import Result
    from highground.game.ruleset import Game, Ruleset
    from highground.game.schedule import System
    from highground.game.session import Session
    from highground.game.setup import Setup
    from highground.game.store import Store
    from highground.game.verify import Verdict, replay
    from highground.game.view import View
    from highground.game.world import World
else:
    _MODULES = {
        "batch": ("run_batch",),
        "jit": ("helper", "kernel"),
        "policy": ("CompiledPolicy", "Policy"),
        "records": ("Component", "bounded"),
        "result": ("Result",),
        "ruleset": ("Game", "Ruleset"),
        "schedule": ("System",),
        "session": ("Session",),
        "setup": ("Setup",),
        "store": ("Store",),
        "verify": ("Verdict", "replay"),
        "view": ("View",),
        "world": ("World",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "CompiledPolicy",
    "Component",
    "Game",
    "HighgroundError",
    "InputError",
    "PluginError",
    "Policy",
    "Result",
    "Ruleset",
    "Session",
    "Setup",
    "Store",
    "System",
    "Verdict",
    "View",
    "World",
    "bounded",
    "helper",
    "kernel",
    "replay",
    "run_batch",
]

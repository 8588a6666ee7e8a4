"""The engine: sessions, batches, saves and plugins. It knows no ruleset and no policy."""

from highground.game.batch import run_batch
from highground.game.errors import HighgroundError, InputError, PluginError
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

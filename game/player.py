"""Who plays a side: a policy, a human, or a saved policy whose code is not at hand."""

import copy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from highground.game.errors import HighgroundError, InputError
from highground.game.jit import Kernel, is_kernel
from highground.game.plugins import Plugins, failure, version_of
from highground.game.policy import (
    HUMAN,
    CompiledPolicy,
    Policy,
    make_policy,
    parse_policy,
    revive,
)
from highground.game.registry import POLICIES
from highground.game.state import SEAT_SLOTS
from highground.game.values import decode, encode

PolicyLike = str | Policy | type[Policy]


class SavedPlayer(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    installed: bool  # Otherwise `name` is that of a class which the user must hand in.
    parameters: dict[str, Any]
    memory: Any
    version: str = ""  # Of its file, to tell it from another class of the same name.


class Player:
    def __init__(self, policy: Policy | None, ruleset: str) -> None:
        self.policy = policy
        self.kernel: Kernel | None = None
        self.settings: Sequence[float] = ()
        self.playout: Player | None = None
        self._absent: SavedPlayer | None = None
        self.needs: Sequence[str] = ()
        installed = HUMAN if policy is None else POLICIES.name_of(type(policy))
        self.installed, self.name = installed is not None, installed or type(policy).__name__
        if isinstance(policy, CompiledPolicy) and policy.is_compiled:
            try:
                self.kernel = policy.kernel_for(ruleset)
                self.settings = [float(value) for value in policy.settings()]
                playout = policy.playout()
                self.policy = policy.seated()
            except HighgroundError:
                raise
            except Exception as error:
                raise failure(f"the policy {self.name}", error) from error
            if not is_kernel(self.kernel) or len(self.settings) > SEAT_SLOTS:
                raise InputError(
                    f"the policy {self.name} must give a kernel and at most {SEAT_SLOTS} settings"
                )
            if playout is not None:
                self.playout = Player.of(playout, ruleset)
                if self.playout.kernel is None or self.playout.playout is not None:
                    raise InputError(
                        f"the playout of {self.name} must be a compiled policy with no playout"
                    )

    @classmethod
    def of(cls, given: PolicyLike, ruleset: str, folder: Path = Path()) -> "Player":
        if isinstance(given, str):
            return cls(parse_policy(given, folder), ruleset)
        return cls(given if isinstance(given, Policy) else make_policy(given, {}), ruleset)

    @property
    def is_human(self) -> bool:
        return self.policy is None and self._absent is None

    def check_present(self, side: str) -> None:
        if self._absent is not None:
            raise InputError(
                f"side {side} was played by the policy {self.name}, which needs "
                f"{', '.join(self.needs)}. Hand in the code (--plugin FILE.py, or plugins=[...]) "
                f"or give the side another policy (--{side} POLICY, or set_policy)"
            )

    def describe(self) -> str:
        """As it is typed on the command line."""
        parameters = {} if self.policy is None else self.policy.parameters()
        if self._absent is not None:
            parameters = {
                key: decode(value, lambda _: None) for key, value in self._absent.parameters.items()
            }
        simple = {k: v for k, v in parameters.items() if isinstance(v, int | float | str)}
        return ",".join([self.name, *(f"{key}={value}" for key, value in simple.items())])

    def copy(self) -> "Player":
        twin = copy.copy(self)
        if self.kernel is None:
            try:
                twin.policy = copy.deepcopy(self.policy)
            except Exception as error:
                what = f"copying the policy {self.name} (give it __deepcopy__, or use set_policy)"
                raise failure(what, error) from error
        return twin

    def save(self) -> SavedPlayer:
        if self.policy is None:
            return self._absent or SavedPlayer(HUMAN, True, {}, None)
        parameters = self.policy.parameters().items()
        return SavedPlayer(
            self.name,
            self.installed,
            {
                key: encode(value, f"the parameter {key} of {self.name} (see Policy.parameters)")
                for key, value in parameters
            },
            encode(self.policy.remember(), f"the memory of {self.name} (see Policy.remember)"),
            version_of(self.policy),
        )

    @classmethod
    def load(cls, saved: SavedPlayer, ruleset: str, plugins: Plugins) -> "Player":
        """The saved policy with its memory, or a stand-in that keeps both for the next save."""
        if saved.installed and saved.name == HUMAN:
            return cls(None, ruleset)
        needs: list[str] = []

        def find(name: str) -> Any:
            found = plugins.get(name, saved.version)
            if found is None and name not in needs:
                needs.append(name)
            return found

        installed = saved.installed and saved.name in POLICIES.entries
        found = POLICIES.load(saved.name) if installed else find(saved.name)
        parameters = {key: decode(value, find) for key, value in saved.parameters.items()}
        memory = decode(saved.memory, find)
        if needs:
            player = cls(None, ruleset)
            player.name, player._absent, player.needs = saved.name, saved, needs
            return player
        return cls(revive(found, parameters, memory), ruleset)

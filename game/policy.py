"""What a policy is: the two base classes, and the text that names one."""

import copy
import functools
import inspect
import re
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from highground.game.attributes import attributes, set_attributes
from highground.game.errors import HighgroundError, InputError, unknown
from highground.game.inputs import convert, located, parse_value
from highground.game.jit import Kernel
from highground.game.plugins import failure, import_named, split_spec
from highground.game.registry import POLICIES

HUMAN = "human"
_ARGUMENTS, _SEATED = "_highground_arguments", "_highground_seated"


class Policy:
    """Picks one option at each of its side's decisions.

    Its *parameters* are the arguments of its constructor, and its *memory* is its attributes.
    Both are saved with the match.
    """

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        policy = super().__new__(cls)
        vars(policy)[_ARGUMENTS] = args, kwargs
        return policy

    def choose(self, view: Any) -> int:
        """An index into `view.options`. For chance, draw from `view.rng`."""
        raise NotImplementedError(f"{type(self).__name__} has no choose method")

    def parameters(self) -> dict[str, Any]:
        """The arguments that it was made with, and the plain defaults for the rest.

        Positional ones that its constructor does not name are under "*". Override this to leave
        out an argument that cannot be saved; the constructor then needs a default for it.
        """
        args, kwargs = vars(self)[_ARGUMENTS]
        declared = parameters_of(type(self))
        places = [name for name, item in declared.items() if item.kind != item.KEYWORD_ONLY]
        given = dict(zip(places, args, strict=False)) | dict(kwargs)
        plain = {
            name: given.get(name, item.default)
            for name, item in declared.items()
            if name in given or isinstance(item.default, int | float | str | None)
        }
        return plain | given | ({"*": args[len(places) :]} if args[len(places) :] else {})

    def remember(self) -> Any:
        """What to save. Override it, and `recall`, to leave out what cannot be: a model, a file."""
        return {name: value for name, value in attributes(self).items() if name != _ARGUMENTS}

    def recall(self, memory: Any) -> None:
        """Take back what `remember` gave. The policy has just been made from its parameters."""
        set_attributes(self, {**memory, _ARGUMENTS: vars(self)[_ARGUMENTS]})


class CompiledPolicy(Policy):
    """A policy that runs inside the batch loop. Its memory is `seat.memory`."""

    def kernel_for(self, ruleset: str) -> Kernel:
        """A kernel that takes the state, the context and a `Seat`, and returns the pick."""
        raise NotImplementedError(f"{type(self).__name__} has no kernel_for method")

    def settings(self) -> Sequence[float]:
        """What the kernel finds in `seat.settings`: by default, the parameters in order."""
        return list(self.parameters().values())

    def playout(self) -> "str | CompiledPolicy | None":
        """The compiled policy that plays its roll-outs. Name one to get a forward model."""
        return None

    @property
    def is_compiled(self) -> bool:
        """False for a subclass that overrides `choose`, which is then what plays."""
        for kind in type(self).__mro__:
            if "kernel_for" in vars(kind) or "choose" in vars(kind):
                return "kernel_for" in vars(kind)
        return False

    def seated(self) -> Self:
        """A copy for a match to keep. Its settings have been read, so it refuses to change."""
        twin = copy.copy(self)
        vars(twin)[_SEATED] = True
        return twin

    def __setattr__(self, name: str, value: Any) -> None:
        if _SEATED in vars(self):
            raise InputError("a compiled policy in a match is fixed; hand another to set_policy")
        super().__setattr__(name, value)

    def remember(self) -> Any:
        return {} if self.is_compiled else super().remember()

    def recall(self, memory: Any) -> None:
        if not self.is_compiled:
            super().recall(memory)


def parameters_of(kind: type[Policy]) -> Mapping[str, inspect.Parameter]:
    return {} if kind.__init__ is object.__init__ else _named_parameters(kind.__init__)


@functools.lru_cache(256)
def _named_parameters(constructor: Any) -> Mapping[str, inspect.Parameter]:
    declared = list(inspect.signature(constructor).parameters.values())[1:]
    return {
        item.name: item
        for item in declared
        if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)
    }


def parse_policy(text: str, folder: Path = Path()) -> Policy | None:
    """`NAME` or `FILE.py:Class`, then any `,key=value`. A human is None."""
    name, texts = split_spec(text)
    if name.lower() == HUMAN:
        if texts:
            raise InputError("a human takes no parameters")
        return None
    if ".py" in name.lower():
        kind = import_named(name, folder, "Policy subclass", is_policy_class)
    elif "," in name:
        raise InputError(f"{text!r}: write each parameter as ,key=value")
    elif name.lower() in POLICIES.entries:
        kind = POLICIES.load(name)
    else:
        raise unknown("policy", name, [*POLICIES.entries, HUMAN])
    with located(name):
        return make_policy(kind, {key: _typed(kind, key, value) for key, value in texts.items()})


def _typed(kind: type[Policy], key: str, text: str) -> Any:
    """A typed-in value, as the kind of value that the parameter's annotation or default is."""
    declared = parameters_of(kind).get(key)
    if declared is None:
        return parse_value(text)
    wanted = declared.annotation
    if wanted is declared.empty:
        wanted = float if type(declared.default) is int else type(declared.default)
    simple = {known.__name__: known for known in (bool, int, float, str)}
    wanted = simple.get(wanted, wanted) if isinstance(wanted, str) else wanted
    if wanted is str:
        return text
    value = parse_value(text.lower() if wanted is bool else re.sub(r"^\.(?=\d)", "0.", text))
    if wanted not in simple.values() and typing.get_origin(wanted) is not typing.Annotated:
        return value
    with located(key):
        converted = convert(value, wanted)
    return value if declared.annotation is declared.empty else converted


def make_policy(kind: type[Policy], parameters: Mapping[str, Any]) -> Policy:
    if not is_policy_class(kind):
        raise InputError(f"{kind!r} is not a subclass of highground.game.Policy")
    declared = parameters_of(kind)
    parameters = dict(parameters)
    unnamed = parameters.pop("*", ())
    for key in (key for key in parameters if key not in declared):
        if kind.__init__ is object.__init__ or not inspect.getfullargspec(kind.__init__).varkw:
            raise unknown("parameter", key, declared)
    for key, item in declared.items():
        if item.default is item.empty and key not in parameters:
            raise InputError(f"the parameter {key!r} has no default; add ,{key}=VALUE")
    try:
        by_place = [
            parameters.pop(key, item.default)
            for key, item in declared.items()
            if item.kind == item.POSITIONAL_ONLY or (unnamed and item.kind != item.KEYWORD_ONLY)
        ]
        return kind(*by_place, *unnamed, **parameters)
    except HighgroundError:
        raise
    except Exception as error:
        raise failure(f"making the policy {kind.__name__}", error) from error


def revive(plugin: Any, parameters: Mapping[str, Any], memory: Any) -> Policy:
    """A saved policy, from its class or from any instance of it."""
    policy = make_policy(type(plugin) if isinstance(plugin, Policy) else plugin, parameters)
    try:
        policy.recall(memory)
    except Exception as error:
        raise failure(f"restoring the memory of {type(policy).__name__}", error) from error
    return policy


def is_policy_class(candidate: object) -> bool:
    bases = (Policy, CompiledPolicy)
    return isinstance(candidate, type) and issubclass(candidate, Policy) and candidate not in bases

"""What tells one of a user's objects from another, the same in every process.

It follows the user's own code into its closures, the globals that it names and its attributes.
A library's code counts only by name, and so does a library's object, arrays aside.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from highground.game.attributes import attributes

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_BOOKKEEPING = ("__", "_abc_", "_highground_seated")


def fingerprint(value: object) -> str:
    digest = hashlib.sha256()
    for part in _parts(value, {}):
        digest.update(repr(part).encode())
    return digest.hexdigest()[:16]


def _is_users(code: Any) -> bool:
    module = str(code.__module__)
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not (module.startswith(("highground.", "builtins")) or file.startswith(_LIBRARIES))


def _parts(value: Any, seen: dict[int, object]) -> Iterator[object]:
    value = getattr(value, "py_func", value) if callable(value) else value
    if value is None or isinstance(value, int | float | str | bytes | PurePath | np.generic):
        yield value
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield value.shape, hashlib.sha256(value.tobytes()).digest()
    elif isinstance(value, set | frozenset):
        yield sorted(map(fingerprint, value))
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif id(value) not in seen:
        seen[id(value)] = value
        yield getattr(value, "__name__", type(value).__name__)
        for inner in _contents(value):
            yield from _parts(inner, seen)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_consts, *value.co_names]
    if isinstance(value, staticmethod | classmethod | property):
        return [value.fget if isinstance(value, property) else value.__func__]
    if isinstance(value, FunctionType) and _is_users(value):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        named = [value.__globals__.get(name) for name in _names(value.__code__)]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells, *named]
    if isinstance(value, type):
        return [*value.__bases__, _own(vars(value))] if _is_users(value) else []
    is_open = _is_users(type(value)) or type(value).__module__.startswith("highground.")
    return [type(value), _own(attributes(value))] if is_open else []


def _own(members: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, FunctionType) or not name.startswith(_BOOKKEEPING)
    }


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

"""Users' Python values as msgpack can hold them, and back with their exact types.

This is how Python components, and the memory of policies and systems, are saved and hashed.
None, booleans, floats, strings, bytes and 64-bit integers stand as they are. Anything else
becomes a list that begins with a tag. Decoding builds only the types below and the classes that
the user hands in, and calls no constructor but a policy's.
"""

import collections
import enum
import pathlib
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import BuiltinFunctionType
from typing import Any

import msgpack
import numpy as np

from highground.game.attributes import attributes, set_attributes
from highground.game.errors import InputError
from highground.game.policy import Policy, revive
from highground.game.records import Row
from highground.game.registry import POLICIES

ClassFinder = Callable[[str], Any]

_PLAIN = (type(None), bool, float, str, bytes)
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, collections.Counter, collections.OrderedDict)}
_FACTORIES = {kind.__name__: kind for kind in (int, float, bool, str, list, set, dict)}
_GENERATORS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}
_HEAP_TYPE = 1 << 9  # In `type.__flags__`: the class was made at run time.


@dataclass
class Absent:
    """Stands for an object whose class was not handed in, and encodes as it came."""

    encoded: list[Any]

    def __hash__(self) -> int:
        return hash(msgpack.packb(self.encoded))


def encode(value: Any, place: str, seen: dict[str, type] | None = None) -> Any:
    """`place` names the value in an error. The user's classes that it holds are put in `seen`."""
    try:
        return _encode(value, place, {} if seen is None else seen)
    except RecursionError:
        raise InputError(f"{place} cannot be saved: it refers back to itself") from None


def _encode(value: Any, place: str, seen: dict[str, type]) -> Any:
    kind, name = type(value), type(value).__name__

    def each(items: Any) -> list[Any]:
        return [_encode(item, place, seen) for item in items]

    if kind in _PLAIN or (kind is int and -(2**63) <= value < 2**64):
        return value
    if kind is int:
        return ["int", hex(value)]
    if kind is list or kind is tuple:
        return [name, each(value)]
    if kind is set or kind is frozenset:
        return [name, sorted(each(value), key=msgpack.packb)]
    if kind is collections.deque:
        return [name, each(value), value.maxlen]
    if kind in _MAPPINGS.values():
        return [name, each(value), each(value.values())]
    if kind is collections.defaultdict and value.default_factory in _FACTORIES.values():
        return [name, each(value), each(value.values()), value.default_factory.__name__]
    if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
        return _encode_numpy(value, place, seen)
    if isinstance(value, pathlib.Path):
        return ["Path", value.as_posix()]
    if kind is random.Random:
        return [name, _encode(value.getstate(), place, seen)]
    if kind is np.random.Generator:
        return [name, _encode(value.bit_generator.state, place, seen)]
    if isinstance(value, Policy):
        made = value.parameters(), value.remember()
        return ["policy", _registered(kind, place, seen), _encode(made, place, seen)]
    if kind is Absent:
        return value.encoded
    return _encode_own(value, place, seen)


def _encode_numpy(value: Any, place: str, seen: dict[str, type]) -> Any:
    tag = "array" if isinstance(value, np.ndarray) else "scalar"
    if value.dtype.names is None:
        return [tag, list(value.shape), value.dtype.str, value.tobytes()]
    columns = {name: np.asarray(value[name]) for name in value.dtype.names}
    return [tag, list(value.shape), None, _encode(columns, place, seen)]


def _registered(kind: type, place: str, seen: dict[str, type]) -> str:
    if seen.setdefault(kind.__name__, kind) is not kind:
        raise InputError(f"{place} cannot be saved: two classes are both called {kind.__name__}")
    return kind.__name__


def _encode_own(value: Any, place: str, seen: dict[str, type]) -> Any:
    kind, name = type(value), type(value).__name__
    if kind.__module__.startswith("highground.") and isinstance(value, enum.IntEnum):
        return ["ours", kind.__module__, name, int(value)]
    is_named_tuple = isinstance(value, tuple) and hasattr(kind, "_fields")
    # Only then is all of its state in its attributes. An extension type has a `__new__` in C.
    is_plain_object = not callable(value) and not any(
        isinstance(vars(base).get("__new__"), BuiltinFunctionType)
        or base.__module__.startswith("highground.")
        or not base.__flags__ & _HEAP_TYPE
        for base in kind.__mro__[:-1]
    )
    is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names - {"__main__"}
    if is_standard or not (is_plain_object or is_named_tuple or isinstance(value, enum.Enum)):
        raise InputError(
            f"{place} cannot be saved: it holds a {name}. Keep numbers, text, collections, "
            "numpy arrays and objects of your own classes there"
        )
    _registered(kind, place, seen)
    if isinstance(value, enum.Enum):
        return ["enum", name, _encode(value.value, place, seen)]
    if is_named_tuple:
        return ["namedtuple", name, _encode(tuple(value), place, seen)]
    own = attributes(value).items()
    return ["object", name, {key: _encode(item, f"{place}.{key}", seen) for key, item in own}]


def decode(encoded: Any, find_class: ClassFinder) -> Any:
    """`find_class` gives a user's class by name, or None to leave its objects `Absent`."""
    try:
        return _decode(encoded, find_class)
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        raise InputError(
            "a stored Python value is malformed, or no longer fits its class"
        ) from None


def _decode(encoded: Any, find_class: ClassFinder) -> Any:
    def one(item: Any) -> Any:
        return _decode(item, find_class)

    match encoded:
        case None | bool() | int() | float() | str() | bytes():
            return encoded
        case ["int", str(digits)]:
            return int(digits, 16)
        case [str(tag), list(items)] if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](map(one, items))
        case ["deque", list(items), limit]:
            return collections.deque(map(one, items), limit)
        case [str(tag), list(keys), list(items)] if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(zip(map(one, keys), map(one, items), strict=True)))
        case ["defaultdict", keys, items, factory]:
            return collections.defaultdict(_FACTORIES[factory], one(["dict", keys, items]))
        case ["array" | "scalar" as tag, list(shape), dtype, content]:
            if dtype is None:
                array = _structured(one(content), shape)
            else:
                array = np.frombuffer(content, str(dtype)).reshape(shape).copy()
            return array if tag == "array" else array[()]
        case ["Path", str(text)]:
            return pathlib.Path(text)
        case ["ours", str(module), str(name), int(number)] if module.startswith("highground."):
            kind = vars(sys.modules[module])[name]
            if issubclass(kind, enum.IntEnum):
                return kind(number)
        case ["Random", state]:
            generator = random.Random(0)
            generator.setstate(one(state))
            return generator
        case ["Generator", state]:
            bits = _GENERATORS[one(state)["bit_generator"]](0)
            bits.state = one(state)
            return np.random.Generator(bits)
        case ["policy", str(name), content]:
            installed = (entry for entry in POLICIES.entries.values() if entry.attr == name)
            found = next((POLICIES.load(entry.name) for entry in installed), None) or find_class(
                name
            )
            parameters, memory = one(content)
            return Absent(encoded) if found is None else revive(found, parameters, memory)
        case ["object" | "enum" | "namedtuple" as tag, str(name), content]:
            own = {k: one(v) for k, v in content.items()} if tag == "object" else one(content)
            found = find_class(name)
            return Absent(encoded) if found is None else _build(tag, found, own)
    raise ValueError(encoded)


def _structured(columns: dict[str, Any], shape: list[int]) -> Any:
    members = [(name, array.dtype, array.shape[len(shape) :]) for name, array in columns.items()]
    first = next(iter(columns.values()))
    result = np.zeros(first.shape[: len(shape)], np.dtype((Row, members)))
    for name, array in columns.items():
        result[name] = array
    return result


def _build(tag: str, found: Any, content: Any) -> Any:
    kind: Any = found if isinstance(found, type) else type(found)
    if tag == "enum" and issubclass(kind, enum.Enum):
        return kind(content)
    if tag == "namedtuple":
        return kind._make(content)
    value = object.__new__(kind)
    set_attributes(value, content)
    return value

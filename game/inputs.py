"""Reading what users type: TOML files, dotted overrides and checked structures."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from highground.game.errors import InputError, not_text, unknown

T = TypeVar("T")
E = TypeVar("E", bound=Enum)
Document = dict[str, Any]
StrPath = str | os.PathLike[str]

MAX_TOML_BYTES = 4 << 20
MAX_DEPTH = 32
_MAX_BITS = 256
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib's time grows with the square of the number of parts in a key.
_ENDLESS_KEY = re.compile(rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{300}}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Name the file or key in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None


@contextmanager
def entry_of(section: str, name: str, names: Iterable[str]) -> Iterator[None]:
    """As `located`, for one of several definitions. A bad one may be a misspelt change."""
    try:
        yield
    except InputError as error:
        nearest = difflib.get_close_matches(name, set(names) - {name}, n=1, cutoff=0.75)
        hint = f" (or did you mean {section}.{nearest[0]}?)" if nearest else ""
        raise InputError(f"{section}.{name}: {error}{hint}") from None


def member_named(what: str, kind: type[E], name: object) -> E:
    """A member of an enum, given itself or its name in lower case."""
    members = {member.name.lower(): member for member in kind}
    if isinstance(name, kind):
        return name
    if not isinstance(name, str) or name not in members:
        raise unknown(what, name, members)
    return members[name]


def typed_path(name: StrPath, folder: Path = Path()) -> Path:
    """A path from `folder`, with `~` expanded. The system can be asked about it without error."""
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user.)
    with located(f"{name!s:.200}"):
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                path.stat()
        except ValueError:
            raise InputError("no file can have this name") from None
    return path


def file_size(path: Path) -> int:
    """A folder is refused, and so is a pipe or a device, whose reading might never end."""
    if path.exists() and not path.is_file():
        raise InputError("this is not a file")
    return path.stat().st_size


def read_bytes(path: Path, limit: int) -> bytes:
    """A file's bytes. One past `limit` is refused before it is read."""
    if file_size(path) > limit:
        raise InputError(f"the file is larger than the limit of {limit >> 20} MiB")
    return path.read_bytes()


def read_toml(path: Path) -> Document:
    with located(path):
        try:
            return _parse_toml(read_bytes(path, MAX_TOML_BYTES).decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError("this is not UTF-8 text; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"this is not valid TOML: {error}") from None


def _parse_toml(text: str) -> Document:
    if _ENDLESS_KEY.search(text):
        raise _too_deep()
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise InputError("a number has too many digits") from None
    except RecursionError:
        raise _too_deep() from None
    _check_extent(document, MAX_DEPTH)
    return document


def _check_extent(value: object, room: int) -> None:
    """So that what reads it may recurse, and may print any number."""
    if room < 0:
        raise _too_deep()
    if isinstance(value, dict):
        for key, item in value.items():
            _check_extent(item, room - 1 - key.count("."))
    elif isinstance(value, list):
        for item in value:
            _check_extent(item, room - 1)
    elif isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise InputError("a number has too many digits")


def _too_deep() -> InputError:
    return InputError(f"keys or lists are nested more than {MAX_DEPTH} deep")


def find_file(what: str, name: StrPath, bundled: Mapping[str, Path], folder: Path = Path()) -> Path:
    """The file behind a bundled name, in any letter case, or a path relative to `folder`."""
    if isinstance(name, str) and name.lower() in bundled:
        return bundled[name.lower()]
    path = typed_path(name, folder)
    if path.exists() or path.suffix or len(Path(name).parts) > 1:
        return path
    raise unknown(what, str(name), bundled)


def toml_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def parse_value(text: str) -> Any:
    """A value typed on a command line: TOML where it is valid TOML, and otherwise the text.

    >>> parse_value("0.5"), parse_value("[1, 2]"), parse_value("b"), parse_value("[imp, imp]")
    (0.5, [1, 2], 'b', ['imp', 'imp'])
    """
    try:
        return _parse_toml(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        words = re.fullmatch(r"\[([\w\s,]+)\]", text)
        return [parse_value(word.strip()) for word in words[1].split(",")] if words else text


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: object) -> str:
    """A value as TOML writes it on one line.

    >>> print(toml_value({"jump": True, "weapons": ["blade"], "nodata": float("nan")}))
    { jump = true, weapons = ["blade"], nodata = nan }
    """
    if isinstance(value, Mapping):
        pairs = (f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, float):
        return repr(float(value))  # JSON has other words for nan and inf.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """`base` with `changes` laid over it, table by table. Keys may be dotted.

    >>> merged({"rules": {"rounds": 7, "limp": 1}}, {"rules.rounds": 9})
    {'rules': {'rounds': 9, 'limp': 1}}
    """
    result = dict(base)
    for dotted, value in changes.items():
        key, _, rest = str(dotted).partition(".")
        if rest.count(".") >= MAX_DEPTH:
            raise _too_deep()
        if rest:
            value = {rest: value}
        if isinstance(value, Mapping):
            old = result.get(key)
            value = merged(old if isinstance(old, Mapping) else {}, value)
        result[key] = value
    return result


def convert(data: object, kind: type[T]) -> T:
    """Check plain data against a msgspec type, and suggest the nearest name for an unknown key."""
    try:
        return msgspec.convert(data, kind)
    except UnicodeEncodeError as error:
        raise not_text(error) from None
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at ")
        if key := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
            cause = str(unknown("key", key[1], _field_names(kind, place)))
        else:
            cause = cause[0].lower() + cause[1:].replace("`object`", "`table`")
        place = place.strip("`$.")
        raise InputError(f"{place}: {cause}" if place else cause) from None


def _field_names(kind: object, place: str) -> list[str]:
    """The keys of the structure that a msgspec path such as `$.spawns` leads to."""
    info: Any = msgspec.inspect.type_info(kind)
    for name in re.findall(r"\.(\w+)", place):
        fields = getattr(info, "fields", ())
        info = next((field.type for field in fields if field.encode_name == name), None)
    return [field.encode_name for field in getattr(info, "fields", ())]

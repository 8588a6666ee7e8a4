"""Users' own code: files that they name, and the classes and functions that they hand in."""

import contextlib
import hashlib
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from highground.game.errors import InputError, PluginError, unknown
from highground.game.inputs import StrPath, located, read_bytes, typed_path
from highground.game.neighbours import Contents, gather, refuse_rivals

_MAX_SOURCE_BYTES = 64 << 20
_VERSION = "_highground_version"
_NOT_USERS = ("highground.", "esper", "numba.", "numpy.")
_imported: list[Path] = []


def import_file(path: StrPath) -> ModuleType:
    """Run a Python file as a module, once for each version of it. It can import its neighbours."""
    file = typed_path(path).resolve()
    with located(path):
        source = read_bytes(file, _MAX_SOURCE_BYTES)
    name = f"highground_plugin_{hashlib.sha256(bytes(file) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        with located(path):
            ours = gather(file)
            for other in _imported if len(ours) > 1 else ():
                refuse_rivals(file, ours, other, _loaded_beside(other, ours))
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file)
        setattr(module, _VERSION, hashlib.sha256(source).hexdigest()[:8])
        if str(file.parent) not in sys.path:
            sys.path.append(str(file.parent))
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise failure(f"importing {path}", error) from error
        _imported.append(file)
    return sys.modules[name]


def _loaded_beside(other: Path, names: Iterable[str]) -> Contents:
    """Those of these modules that Python has already imported from the folder of another file."""
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    files = {name: other.parent / name for name in names}
    return {
        n: file.read_bytes() for n, file in files.items() if str(file) in loaded and file.is_file()
    }


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """
    >>> split_spec("bots.py:Hunter,depth=2,weights=[1,2]")
    ('bots.py:Hunter', {'depth': '2', 'weights': '[1,2]'})
    """
    name, *pairs = re.split(r"\s*,\s*(?=\w+\s*=)", text.strip())
    keys: dict[str, str] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        if keys.setdefault(key.strip(), value.strip()) != value.strip():
            raise InputError(f"{name}: {key} is given twice")
    return name, keys


def import_named(text: str, folder: Path, what: str, fits: Callable[[Any], bool]) -> Any:
    """What `FILE.py:name` names."""
    file, _, name = text.rpartition(":")
    if not file.lower().endswith(".py"):
        raise InputError(f"{text!r}: name a {what} as FILE.py:NAME")
    found = vars(import_file(typed_path(file, folder)))
    if not fits(found.get(name)):
        error = unknown(what, name, [key for key, value in found.items() if fits(value)])
        raise InputError(f"{file}: {error}")
    return found[name]


def failure(what: str, error: BaseException) -> PluginError:
    """An error that says where in the user's code an exception came from."""
    lines = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(_NOT_USERS)
    ]
    place = lines[-1] if lines else ""
    return PluginError(f"{what} raised {type(error).__name__}{place}: {error}")


def pickled_with_code(value: object, own: Iterable[Any]) -> bytes:
    """For a worker, with the modules of `own` inside, since it may be unable to import them."""
    import cloudpickle

    names = {item.__module__ for item in own} - cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as undo:
        for name in names & sys.modules.keys():
            if not name.startswith("highground."):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return bytes(cloudpickle.dumps(value))


def version_of(plugin: Any) -> str:
    """A digest of the file that a plugin came from, if `import_file` ran it."""
    return str(getattr(sys.modules.get(getattr(plugin, "__module__", "")), _VERSION, ""))


def source_name(plugin: Any) -> str:
    """The name that a save knows a function, a class or an instance's class by."""
    name: str = getattr(plugin, "__name__", type(plugin).__name__)
    return name


class Plugins:
    """What a user has handed in for a save to use, by name. It notes what was asked for in vain."""

    def __init__(self, given: Iterable[Any] = ()) -> None:
        self.given = [given] if isinstance(given, str | PathLike) else list(given)
        self.missing: set[str] = set()
        self._by_name: dict[str, list[Any]] = {}
        named: dict[str, list[Any]] = {}
        for item in self.given:
            if isinstance(item, str | PathLike):
                item = import_file(item)
            is_module = isinstance(item, ModuleType)
            for value in filter(callable, vars(item).values()) if is_module else [item]:
                found = (self._by_name if is_module else named).setdefault(source_name(value), [])
                found += [] if any(value is other for other in found) else [value]
        self._by_name.update(named)

    def __iter__(self) -> Iterator[Any]:
        return (item for found in self._by_name.values() for item in found)

    def get(self, name: str, version: str = "") -> Any:
        """Of several with one name, the one whose file has this `version_of`."""
        found = self._by_name.get(name, [None])
        if len(found) > 1:
            found = [item for item in found if version and version_of(item) == version]
            if len(found) != 1:
                raise InputError(f"two plugins are both called {name!r}; hand in one, or rename it")
        return found[0]

    def need(self, name: str) -> Any:
        if name not in self._by_name:
            self.missing.add(name)
        return self.get(name)

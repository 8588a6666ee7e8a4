"""Users' policies and systems: telling versions apart, and carrying them to other processes."""

import contextlib
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from highground.game import InputError, Policy, System
from highground.game.cache_folder import cache_folder
from highground.game.files import write_atomically
from highground.game.inputs import located, typed_path
from highground.game.neighbours import Contents, gather, refuse_rivals
from highground.game.plugins import pickled_with_code, source_name, split_spec
from highground.game.policy import is_policy_class, make_policy
from highground.game.schedule import as_systems
from highground.tools.study.fingerprint import fingerprint
from highground.tools.study.plan import Code, Plan

_DATA_SUFFIXES = (".json", ".toml", ".yaml", ".npy", ".npz", ".pkl", ".pt", ".onnx", ".safetensors")


class Files(NamedTuple):
    """A file, and the neighbours that it imports or names, as they were when the study began."""

    path: str
    contents: Contents
    given: tuple[str, ...] = ()  # The digests of data files that its parameters name.

    @property
    def digest(self) -> str:
        return _digest([*self.contents.values(), *self.given])


Source = Files | bytes  # The bytes are a pickled object, which never goes into a result file.


class Sources(dict[str, Source]):
    """The code behind each digest."""

    @classmethod
    def matching(cls, plan: Plan, plugins: Iterable[Any]) -> "Sources":
        """What a user hands in for a result file. An edited file stands in by its name."""
        found, files = cls(), {}
        for item in [plugins] if isinstance(plugins, str | PathLike) else plugins:
            if isinstance(item, str | PathLike):
                path = typed_path(item).resolve()
                files[path] = found[found.add_file(path)]
            elif is_policy_class(item):
                found.add_object(make_policy(item, {}))
            else:
                found.add_object(item if isinstance(item, Policy) else as_systems([item])[0])
        legs = (leg for matchup in plan.matchups for leg in matchup.legs)
        codes = {*plan.systems, *(code for leg in legs for code in leg.policies)}
        wanted = {Path(code.file) for code in codes if code.file}
        for code in (code for code in codes if code.file and code.digest):
            named = Path(str(code.file))
            is_only = sum(other.name == named.name for other in wanted) == 1
            for path, source in files.items():
                if path == named.resolve() or (is_only and path.name == named.name):
                    found.setdefault(code.digest, source)
        return found

    def add_text(self, text: str) -> Code:
        """Take in `NAME` or `FILE.py:NAME`, with any keys."""
        name, keys = split_spec(text)
        arguments = "".join(f",{key}={value}" for key, value in sorted(keys.items()))
        file, _, attribute = name.rpartition(":")
        if not file:
            return Code(name.lower(), arguments)
        path = typed_path(file)
        data = [Path(value) for _, value in sorted(keys.items()) if _is_data(Path(value))]
        return Code(attribute, arguments, self.add_file(path, data), str(path))

    def add_file(self, path: Path, data: Iterable[Path] = ()) -> str:
        with located(path):
            path = path.resolve()
            given = tuple(_digest(item.read_bytes()) for item in data)
            files = Files(str(path), gather(path, _data_named_in), given)
        for other in self.values():
            if isinstance(other, Files):
                refuse_rivals(files.path, files.contents, other.path, other.contents)
        twin = self.get(files.digest)
        if isinstance(twin, Files) and twin.path != files.path:
            raise InputError(
                f"{twin.path} and {path} cannot be told apart; if they read different data, "
                "name that file in a parameter"
            )
        self[files.digest] = files
        return files.digest

    def add_object(self, given: Policy | System) -> Code:
        code = given.code if isinstance(given, System) else given
        written = getattr(code, "py_func", code)
        pickled = _pickled(given, written)
        digest = fingerprint(given)
        while self.setdefault(digest, pickled) != pickled:  # They differ inside a library's object.
            digest = _digest(digest)
        return Code(source_name(code), digest=digest)


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _data_named_in(file: Path, source: bytes) -> Iterator[Path]:
    for text in re.findall(rb"""["']([\w./ -]{1,200})["']""", source):
        if _is_data(data := file.parent / text.decode()):
            yield data.resolve()


def _is_data(path: Path) -> bool:
    return path.suffix.lower() in _DATA_SUFFIXES and path.is_file()


def _pickled(given: object, written: object) -> bytes:
    try:
        return pickled_with_code(given, [written])
    except Exception as error:
        raise InputError(
            f"{source_name(given)} cannot go to a worker process ({error}); "
            "put it in a file, and name it as FILE.py:NAME"
        ) from error


def realise(code: Code, source: Source | None) -> Any:
    """What `Setup` takes for a policy or a system."""
    if source is None:
        return code.name + code.arguments
    if isinstance(source, bytes):
        return cloudpickle.loads(source)
    return f"{_unpacked(source)}:{code.name}{code.arguments}"


def _unpacked(files: Files) -> Path:
    """The file itself, beside its data, if it is here and unchanged. Otherwise a copy."""
    original = Path(files.path)
    with contextlib.suppress(OSError):
        if all((original.parent / n).read_bytes() == text for n, text in files.contents.items()):
            return original
    folder = cache_folder().with_name("plugins") / files.digest
    for name, content in files.contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)
    sys.path[:] = [entry for entry in sys.path if entry != str(original.parent)]
    return folder / next(iter(files.contents))

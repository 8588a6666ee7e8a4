"""Users' policies and systems: telling versions apart, and carrying them to other processes."""

import ast
import contextlib
import hashlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from highground.game import HighgroundError, InputError, Policy, System
from highground.game.attributes import attributes
from highground.game.inputs import located
from highground.game.jit import cache_folder
from highground.game.plugins import source_name, split_spec
from highground.game.policy import is_policy_class, make_policy
from highground.game.savefile import write_atomically
from highground.game.schedule import as_systems
from highground.game.values import encode
from highground.tools.study.plan import Code, Plan


class Files(NamedTuple):
    """A file and the neighbours that it imports, as they were when the study began."""

    path: str
    contents: dict[str, bytes]  # By path from the file's folder.

    @property
    def digest(self) -> str:
        return _digest(list(self.contents.values()))


Source = Files | bytes  # The bytes are a pickled object, which never goes into a result file.


class Sources(dict[str, Source]):
    """The code behind each digest."""

    @classmethod
    def matching(cls, plan: Plan, plugins: Iterable[Any]) -> "Sources":
        """What a user hands in for a result file. An edited file stands in by its name."""
        found, by_name = cls(), {}
        for item in [plugins] if isinstance(plugins, str | PathLike) else plugins:
            if isinstance(item, str | PathLike):
                by_name[Path(item).name] = found[found.add_file(Path(item).expanduser())]
            elif is_policy_class(item):
                found.add_object(make_policy(item, {}))
            else:
                found.add_object(item if isinstance(item, Policy) else as_systems([item])[0])
        legs = (leg for matchup in plan.matchups for leg in matchup.legs)
        for code in {*plan.systems, *(code for leg in legs for code in leg.policies)}:
            if code.file and code.digest and Path(code.file).name in by_name:
                found.setdefault(code.digest, by_name[Path(code.file).name])
        return found

    def add_text(self, text: str) -> Code:
        """Take in `NAME` or `FILE.py:NAME`, with any keys."""
        name, keys = split_spec(text)
        arguments = "".join(f",{key}={value}" for key, value in sorted(keys.items()))
        file, _, attribute = name.rpartition(":")
        if not file:
            return Code(name.lower(), arguments)
        path = Path(file).expanduser()
        return Code(attribute, arguments, self.add_file(path), str(path))

    def add_file(self, path: Path) -> str:
        with located(path):
            path = path.resolve()
            files = Files(str(path), {})
            _gather(path, path.parent, files.contents)
        self._check_neighbours(files)
        self[files.digest] = files
        return files.digest

    def _check_neighbours(self, files: Files) -> None:
        """Python imports a name once, so the second file would silently get the first's module."""
        for other in self.values():
            if isinstance(other, Files):
                for name, content in list(files.contents.items())[1:]:
                    if other.contents.get(name, content) != content:
                        raise InputError(
                            f"{other.path} and {files.path} each have their own {name}, "
                            "and Python can import only one; rename either"
                        )

    def add_object(self, given: Policy | System) -> Code:
        code = given.code if isinstance(given, System) else given
        written = getattr(code, "py_func", code)
        parts: list[object] = [source_name(code)]
        with contextlib.suppress(OSError, TypeError):  # Typed at a prompt, it has no source.
            parts.append(inspect.getsource(written if inspect.isroutine(written) else type(code)))
        with contextlib.suppress(HighgroundError):  # Nor can every value be encoded.
            if isinstance(given, Policy):
                parts += [encode(given.parameters(), ""), encode(given.remember(), "")]
            else:
                parts += [given.after, given.before, given.replace]
                parts.append(given.has_memory and encode(attributes(code), ""))
        digest = _digest(parts)
        self[digest] = _by_value(given, sys.modules.get(written.__module__))
        return Code(source_name(code), digest=digest)


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _gather(file: Path, root: Path, contents: dict[str, bytes]) -> None:
    name = file.relative_to(root).as_posix()
    if name not in contents:
        contents[name] = file.read_bytes()
        for module in _imports(contents[name], file, root):
            for found in (module.parent / f"{module.name}.py", module / "__init__.py"):
                if found.is_relative_to(root) and found.is_file():
                    _gather(found, root, contents)


def _imports(source: bytes, file: Path, root: Path) -> Iterator[Path]:
    """Where each module that a file names would lie, were it a neighbour."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # Importing it reports that.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            package = getattr(node, "module", None) or ""
            for alias in node.names:
                place = file.joinpath(*[".."] * level).resolve() if level else root
                for part in filter(None, f"{package}.{alias.name}".split(".")):
                    yield (place := place / part)


def _by_value(given: object, module: Any) -> bytes:
    """Pickled with its own module's code inside, since a worker may be unable to import that."""
    with contextlib.ExitStack() as undo:
        if module is not None and not module.__name__.startswith("highground."):
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(given))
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

"""The modules that a user's file imports from its own folder."""

import ast
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from highground.game.errors import InputError
from highground.game.inputs import StrPath

Contents = dict[str, bytes]  # By path from the first file's folder. That file comes first.


def gather(
    first: Path, named_in: Callable[[Path, bytes], Iterable[Path]] = lambda *_: ()
) -> Contents:
    """A file, the neighbours that it imports, and theirs. `named_in` finds a module's data."""
    root, contents = first.parent, Contents()

    def add(file: Path) -> None:
        name = file.relative_to(root).as_posix()
        if name in contents:
            return
        contents[name] = file.read_bytes()
        for module in _imports(contents[name], file, root):
            for found in (module.parent / f"{module.name}.py", module / "__init__.py"):
                if found.is_relative_to(root) and found.is_file():
                    add(found)
        for data in named_in(file, contents[name]):
            if data.is_relative_to(root):
                contents[data.relative_to(root).as_posix()] = data.read_bytes()

    add(first)
    return contents


def refuse_rivals(file: StrPath, ours: Contents, other: StrPath, theirs: Contents) -> None:
    """Python imports a name once, so one file would silently get the other's module."""
    for name, content in list(ours.items())[1:]:
        if name.endswith(".py") and theirs.get(name, content) != content:
            raise InputError(
                f"{other} and {file} each have their own {name}, "
                "which cannot both be imported; rename either"
            )


def _imports(source: bytes, file: Path, root: Path) -> Iterator[Path]:
    """Where each module that a file names would lie, were it a neighbour."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # Importing it reports that.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            package = getattr(node, "module", None) or ""
            for alias in node.names:
                place = file.joinpath(*[".."] * level).resolve() if level else root
                for part in filter(None, f"{package}.{alias.name}".split(".")):
                    yield (place := place / part)

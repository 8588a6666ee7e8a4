"""Refusing, before any work, outputs that cannot be written or would replace another file."""

from collections.abc import Mapping
from pathlib import Path

from highground.game.errors import InputError
from highground.game.inputs import StrPath, located, typed_path

Files = Mapping[str, StrPath | None]


def check_outputs(outputs: Files, inputs: Files) -> None:
    """Each file is under the words that name it in an error, such as "--out" or "the map"."""
    taken = {name: typed_path(path) for name, path in inputs.items() if path}
    for name, path in ((name, Path(path)) for name, path in outputs.items() if path):
        with located(f"{name} {path}"):
            for other, theirs in taken.items():
                both_exist = path.exists() and theirs.exists()
                if path.samefile(theirs) if both_exist else path.resolve() == theirs.resolve():
                    raise InputError(f"this would overwrite {other}; give another file")
            if not path.resolve().parent.is_dir():
                raise InputError("there is no such folder")
            if path.exists() and not path.is_file():
                raise InputError("this is not a file")
        taken[name] = path

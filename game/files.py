"""Writing a file so that a kill or a full disk leaves the old one whole."""

import contextlib
import os
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from highground.game.errors import InputError
from highground.game.inputs import StrPath, located


@contextlib.contextmanager
def replacing(path: StrPath, mode: int | None = None) -> Iterator[BinaryIO]:
    """A draft, which takes the file's place if the block ends well and is on the disk.

    With no `mode`, it has the old file's, or else the usual one.
    """
    with located(path):
        target = Path(os.path.realpath(path))
        if os.path.lexists(target) and not target.is_file():
            raise InputError("this is not a file")
        if mode is None and target.exists():
            mode = target.stat().st_mode & 0o777
        draft = target.with_name(f".highground-{secrets.token_hex(8)}.tmp")
        try:
            with _drafted(draft, 0o666 if mode is None else mode) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if mode is not None:
                draft.chmod(mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(path: StrPath, data: bytes, mode: int | None = None) -> None:
    """Replace a file whole, or leave it alone."""
    with replacing(path, mode) as file:
        file.write(data)


@contextlib.contextmanager
def _drafted(draft: Path, mode: int) -> Iterator[BinaryIO]:
    """Where the file system allows, it has no name until it is whole, so a kill leaves nothing."""
    nameless = None
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with contextlib.suppress(OSError):
            nameless = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, mode)
    if nameless is None:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
    else:
        with os.fdopen(nameless, "wb") as file:
            yield file
            # Any descriptor makes this linkat(2), which follows the link in /proc.
            os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)

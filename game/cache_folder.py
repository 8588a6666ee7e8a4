"""Where compiled code is kept: a folder for each build, which no other user can write to."""

import atexit
import contextlib
import functools
import hashlib
import os
import re
import shutil
import stat
import sys
import tempfile
import time
from pathlib import Path

import platformdirs

COMPILED_PACKAGES = ("game", "maps", "systems", "policies")
UNUSED_DAYS = 30


def source_digest() -> str:
    """Of all that a kernel can be made from, as it is on the disk now."""
    digest, root = hashlib.sha256(), Path(__file__).resolve().parent.parent
    for package in COMPILED_PACKAGES:
        for folder, inner, names in os.walk(root / package):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith((".py", ".toml")) and not name.startswith("."):
                    digest.update(f"\0{name}\0".encode() + Path(folder, name).read_bytes())
    return digest.hexdigest()[:16]


BUILD = source_digest()


@functools.cache
def lasting_folder() -> Path:
    """This build's folder, which may be read-only. An OSError says why there is none to trust."""
    shared = os.environ.get("NUMBA_CACHE_DIR")
    home = Path(shared, "highground") if shared else platformdirs.user_cache_dir("highground")
    folder = Path(os.path.realpath(home), BUILD)
    for path in reversed([folder, *folder.parents]):
        if not path.is_dir():
            path.mkdir(0o700, exist_ok=True)
        check_private(path, may_be_sticky=path not in (folder, folder.parent))
    with contextlib.suppress(OSError):
        os.utime(folder)
    return folder


@functools.cache
def cache_folder() -> Path:
    """A private folder to write code to: the lasting one, or one that goes with this process."""
    with contextlib.suppress(OSError):
        if os.access(lasting_folder().parent, os.W_OK):
            return lasting_folder()
    home = tempfile.mkdtemp(prefix="highground-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    return Path(home, BUILD)


def check_private(path: Path, may_be_sticky: bool = False) -> None:
    """Refuse what another user can change. In a sticky folder, such as /tmp, they can only add."""
    if sys.platform == "win32":
        return  # Its modes say nothing of other users, and a profile is closed to them.
    found = path.lstat()
    is_open = found.st_mode & stat.S_IWOTH or (
        found.st_mode & stat.S_IWGRP and not _is_own_group(found.st_gid)
    )
    is_sticky = may_be_sticky and found.st_mode & stat.S_ISVTX
    if found.st_uid not in (0, os.geteuid()) or (is_open and not is_sticky):
        raise PermissionError(f"other users can write to {path}")


def _is_own_group(number: int) -> bool:
    """Many systems give each user a group of their name, and let it write to all their files."""
    import grp
    import pwd

    try:
        user, group = pwd.getpwuid(os.geteuid()), grp.getgrgid(number)
    except KeyError:
        return False
    return {group.gr_name, *group.gr_mem} == {user.pw_name}


def prune(home: Path) -> None:
    """Delete the builds, and a study's copies of plugins, that have long gone unused."""
    for folder in (*home.glob("*"), *home.glob("plugins/*")):
        with contextlib.suppress(OSError):
            is_old = time.time() - folder.lstat().st_mtime > UNUSED_DAYS * 86_400
            if is_old and re.fullmatch(r"[0-9a-f]{16,}", folder.name):
                shutil.rmtree(folder)

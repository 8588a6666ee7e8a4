"""Compiled kernels on disk, one to a file that is named for all that went into it.

numba's own cache misses an edit to a callee, trusts a damaged file, and numbers its files through
an index, so that two processes can each file their code under the other's signature.
"""

import contextlib
import functools
import hashlib
import logging
import pickle
import secrets
import sys
from collections.abc import Callable
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize, sigutils
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from highground.game.cache_folder import BUILD, check_private, lasting_folder, prune, source_digest
from highground.game.errors import InputError
from highground.game.files import write_atomically

_LOG = logging.getLogger(__name__)
_DIGEST_BYTES = 32

# numba names machine code by counters that start afresh in each process. Code from two processes
# meets in the cache, where one kernel would then be run in place of another of the same name.
FunctionIdentity._unique_ids = iter(lambda: secrets.randbits(62), None)


class KernelCache(NullCache):  # type: ignore[misc]
    """One function's versions. A file that is missing, damaged or not private is a miss."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, target: Any) -> Any:
        name = self._file_name(signature, target)
        with contextlib.suppress(OSError):
            check_private(lasting_folder() / name)
            data = (lasting_folder() / name).read_bytes()
            if data[:_DIGEST_BYTES] == _checksum(name, data[_DIGEST_BYTES:]):
                kinds, parts = pickle.loads(data[_DIGEST_BYTES:])
                if kinds == _arguments(signature):  # Two types can have one name.
                    # Not `target.refresh()`, which imports all that compiling needs.
                    rtsys.initialize(target)
                    return CompileResult._rebuild(target, *parts)
        _say_once(
            logging.INFO,
            "Compiling what this command needs. That happens once, and takes under a minute.",
        )
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        name = self._file_name(signature, compiled.target_context)
        try:
            # Code that holds an address is good only here. After an edit, it may be of two builds.
            if not compiled.library.has_dynamic_globals and source_digest() == BUILD:
                _prune_once(lasting_folder().parent)
                lasting_folder().mkdir(0o700, exist_ok=True)
                data = serialize.dumps((_arguments(signature), compiled._reduce()))
                write_atomically(lasting_folder() / name, _checksum(name, data) + data, 0o600)
        except (OSError, InputError) as error:
            _say_once(
                logging.WARNING,
                f"Compiled code cannot be kept, so each run compiles it again "
                f"({str(error).replace(name, '')}). Set NUMBA_CACHE_DIR to a folder of your own.",
            )

    def _file_name(self, signature: Any, target: Any) -> str:
        function = self._function
        makings = (
            (BUILD, function.__module__, function.__code__.co_firstlineno),
            [str(kind) for kind in _arguments(signature)],
            (sys.version, np.__version__, numba.__version__, llvmlite.__version__),
            (target.codegen().magic_tuple(), numba.config.BOUNDSCHECK, numba.config.OPT),
        )
        digest = hashlib.sha256(repr(makings).encode()).hexdigest()
        return f"{function.__name__.strip('<>')}-{digest[:24]}"


def _arguments(signature: Any) -> tuple[Any, ...]:
    return tuple(sigutils.normalize_signature(signature)[0])


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


_say_once = functools.cache(_LOG.log)
_prune_once = functools.cache(prune)

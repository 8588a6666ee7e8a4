"""The one way in to numba: shared options, the disk cache, and calls through an address."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from highground.game.cache import KernelCache
from highground.game.cache_folder import COMPILED_PACKAGES
from highground.game.compiler import (
    HelperDispatcher,
    KernelDispatcher,
    OurCompiler,
    OurDispatcher,
    OurHelperCompiler,
)

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]

INTERPRETED: bool = bool(numba.config.DISABLE_JIT)
_OURS = tuple(f"highground.{package}." for package in COMPILED_PACKAGES)
# What each address stands for. Holding the function keeps its machine code alive.
_by_address: dict[int, Kernel] = {}


def _interpreted(function: F) -> F:
    """The function as plain Python, where unsigned arithmetic may wrap as it does compiled."""
    return np.errstate(over="ignore")(function)


def _is_ours(function: Kernel) -> bool:
    """One made inside a function of ours wraps a user's code, and is treated as the user's."""
    return function.__module__.startswith(_OURS) and "<locals>" not in function.__qualname__


# Stated, or a helper would inherit `fastmath` from a plugin that calls it.
_OPTIONS = {"nopython": True, "fastmath": False, "error_model": "numpy"}
# Ours never allocate, so they count no references.
_OUR_OPTIONS = _OPTIONS | {"_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F, *, nogil: bool = False) -> F:
    """Compile a function that Python or a batch calls: a system, a policy, a query.

    Highground's own are cached on disk. A plugin's is compiled once in each process.
    """
    if INTERPRETED:
        plain: Any = _interpreted(function)
        plain.py_func = function
        return cast(F, plain)
    if not _is_ours(function):
        return cast(F, KernelDispatcher(function, targetoptions=_OPTIONS | {"nogil": nogil}))
    options = _OUR_OPTIONS | {"nogil": nogil}
    dispatcher = OurDispatcher(function, targetoptions=options, pipeline_class=OurCompiler)
    dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)


def threaded_kernel(function: F) -> F:
    """A kernel that runs without the GIL."""
    return kernel(function, nogil=True)


def helper(function: F) -> F:
    """Compile a function for kernels to call. Called from Python, it is interpreted."""
    if INTERPRETED:
        return _interpreted(function)
    if not _is_ours(function):
        return kernel(function)
    options = _OUR_OPTIONS | {"no_cpython_wrapper": True}
    dispatcher = HelperDispatcher(function, targetoptions=options, pipeline_class=OurHelperCompiler)
    return cast(F, dispatcher)


def is_kernel(candidate: object) -> bool:
    return hasattr(candidate, "py_func")


_record_type = functools.cache(numba.from_dtype)  # numba takes 35 ms over a context's.


def _type_of(argument: object) -> Any:
    return _record_type(argument.dtype) if isinstance(argument, np.void) else numba.typeof(argument)


def entry_point(function: Any, *arguments: object) -> Kernel:
    """The kernel compiled for arguments like these, with no check of their types at each call."""
    if not INTERPRETED:
        function = function.compile(tuple(map(_type_of, arguments)))
    return cast(Kernel, function)


@functools.cache
def _recompiled(function: Any, signature: Any) -> Any:
    """For a plugin whose own return type, such as int32, is not the one that callers expect."""
    return numba.njit(signature, error_model="numpy")(function.py_func)


def address_of(function: Any, *arguments: object) -> int:
    """Compile a system (two arguments) or a policy (three) for `call_system` or `call_policy`.

    A loop that calls through addresses is compiled once, whichever plugins it runs.
    """
    if INTERPRETED:
        address = id(function)
    else:
        kinds = tuple(map(_type_of, arguments))
        returns = types.none if len(kinds) == 2 else types.int64
        function.compile(kinds)
        if function.overloads[kinds].signature.return_type != returns:
            function = _recompiled(function, returns(*kinds))
        compiled = function.overloads[kinds]
        address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    _by_address[address] = function
    return address


def call_system(address: int, state: object, context: object) -> None:
    _by_address[address](state, context)


def call_policy(address: int, state: object, context: object, seat: object) -> int:
    return int(_by_address[address](state, context, seat))


def _calling(returns: Any) -> Any:
    """Call an address by numba's own convention, which lets exceptions through."""

    def typed(_: Any, address: Any, arguments: Any) -> Any:
        def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
            convention, kinds = target.call_conv, arguments.types
            pointer = convention.get_function_type(returns, kinds).as_pointer()
            status, result = convention.call_function(
                builder,
                builder.inttoptr(values[0], pointer),
                returns,
                kinds,
                cgutils.unpack_tuple(builder, values[1]),
            )
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return returns(types.int64, arguments), emit

    return intrinsic(typed)


_call_for_none, _call_for_integer = _calling(types.none), _calling(types.int64)
overload(call_system, strict=False)(
    lambda address, state, context: (
        lambda address, state, context: _call_for_none(address, (state, context))
    )
)
overload(call_policy, strict=False)(
    lambda address, state, context, seat: (
        lambda address, state, context, seat: _call_for_integer(address, (state, context, seat))
    )
)

"""Records that a kernel reaches without being handed them: at an address, or on its own stack.

Each function also runs as plain Python, for interpreted kernels.
"""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import make_array, populate_array

from highground.game.layout import Bytes
from highground.game.records import Record, allocate

R = TypeVar("R", bound=Record)

_BYTES = types.Array(types.uint8, 1, "C")
_by_address: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def address_of_record(record: Any) -> int:
    """Where a record from `allocate` lies. The caller keeps it alive while the address is used."""
    address = int(bytes_of(record).ctypes.data)
    _by_address[address] = record
    return address


def bytes_of(record: Any) -> Bytes:
    return np.frombuffer(record.data, np.uint8)


def record_at(address: int, like: R) -> R:
    """The record at an address, which must be of the same kind as `like`."""
    record: R = _by_address[address]
    return record


def finder(kind: type[R]) -> Callable[[int], R]:
    """A function that gives the record of this kind at an address."""

    def find(address: int) -> R:
        record: R = _by_address[address]
        return record

    type_callable(find)(lambda _: lambda address: numba.from_dtype(kind.dtype))
    lower_builtin(find, types.int64)(_emit_record_at)
    return find


def maker(kind: type[R]) -> Callable[[], R]:
    """A function that gives a zeroed record, which lasts until the function that called it ends."""

    def make() -> R:
        return allocate(kind)[0]

    def emit(target: Any, builder: Any, signature: Any, _: Any) -> Any:
        pointer = cgutils.alloca_once(builder, target.get_data_type(signature.return_type))
        pointer.align = 8
        cgutils.memset(builder, pointer, target.get_constant(types.intp, kind.dtype.itemsize), 0)
        return pointer

    type_callable(make)(lambda _: lambda: numba.from_dtype(kind.dtype))
    lower_builtin(make)(emit)
    return make


def _emit_record_at(target: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], target.get_value_type(signature.return_type))


def _emit_bytes_of(target: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = make_array(_BYTES)(target, builder)
    size, one = (target.get_constant(types.intp, n) for n in (signature.args[0].size, 1))
    populate_array(array, builder.bitcast(values[0], array.data.type), [size], [one], one, None)
    return array._getvalue()


type_callable(record_at)(lambda _: lambda address, like: like)
lower_builtin(record_at, types.int64, types.Record)(_emit_record_at)
type_callable(bytes_of)(lambda _: lambda record: _BYTES)
lower_builtin(bytes_of, types.Record)(_emit_bytes_of)

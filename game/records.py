"""Declaring state once, as classes with typed fields that become numpy records.

A kernel is handed the numpy record, and the class is only its type annotation. Python code is
handed an instance of the class, which is a checked view of the same bytes.
"""

import inspect
import math
import mmap
import operator
from collections.abc import Callable, Iterator, Mapping
from itertools import compress
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, get_args, overload

import numpy as np

from highground.game.errors import InputError, unknown
from highground.game.inputs import Document

T = TypeVar("T")
R = TypeVar("R", bound="Record")

_DEFAULT_DTYPES = {int: "<i4", float: "<f8", bool: "?"}
_LAZY_BYTES = 1 << 20


def _rounded_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


class _Bytes:
    """`Row.data`, which an instance may override. numba reads it at each call from Python, and
    numpy would spend up to 100 microseconds describing the fields again."""

    def __get__(self, row: "Row", owner: type) -> Any:
        return vars(np.generic)["data"].__get__(row)


class Row(np.void):  # type: ignore[misc]
    """A numpy record whose fields read as attributes, as they do in compiled code."""

    data: Any = _Bytes()

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.fields or ()):
            raise AttributeError(f"there is no field {name!r}; there are {self.dtype.names}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class Array(Protocol[T]):
    """The annotation of a fixed-size array field."""

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[T]": ...
    def __setitem__(self, index: int, value: T) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Field:
    """One named field: how it is stored, which values it takes, and its view from Python."""

    name: str
    kind: Any
    dtype: np.dtype[Any]
    alignment: int
    is_record: bool

    def __init__(
        self,
        low: float | None = None,
        high: float | None = None,
        stored: str | None = None,
        size: int | None = None,
    ) -> None:
        self.low = -math.inf if low is None else low
        self.high = math.inf if high is None else high
        self.stored, self.size = stored, size

    def bind(self, name: str, annotation: Any) -> None:
        self.name = name
        self.kind = annotation if self.size is None else get_args(annotation)[0]
        self.is_record = issubclass(self.kind, Record)
        if self.is_record:
            self.dtype, self.alignment = self.kind.dtype, self.kind._alignment
        else:
            self.dtype = np.dtype(self.stored or _DEFAULT_DTYPES[self.kind])
            self.alignment = self.dtype.itemsize
        if self.kind is int and self.low == -math.inf:
            self.low, self.high = np.iinfo(self.dtype).min, np.iinfo(self.dtype).max

    def plainly_holds(self, value: Any) -> bool:
        """A quick yes for the usual value. Any other is for `checked` to judge."""
        return type(value) is self.kind and not self.is_record and self.low <= value <= self.high

    def checked(self, value: Any, place: str) -> Any:
        """The value, if this field can hold it. Kernels check nothing, so all writes come here."""
        is_flag = isinstance(value, bool | np.bool_)
        if self.kind is bool:
            if not is_flag:
                raise InputError(f"{place} must be true or false, not {value!r:.40}")
            return value
        accepted = (int, np.integer) if self.kind is int else (int, float, np.integer, np.floating)
        if is_flag or not isinstance(value, accepted):
            expected = "a whole number" if self.kind is int else "a number"
            raise InputError(f"{place} must be {expected}, not {value!r:.40}")
        if not self.low <= value <= self.high:
            raise InputError(f"{place} must be from {self.low} to {self.high}, not {value}")
        return value

    def read(self, locate: Callable[[], Any], key: str | int, touch: Callable[[], None]) -> Any:
        if self.is_record:
            return self.kind.viewing(lambda: locate()[key], touch)
        return locate()[key].item()

    def __get__(self, view: "Record | None", owner: type) -> Any:
        if view is None:
            return self
        if self.size is not None:
            return ArrayView(self, lambda: view._locate()[self.name], view._touch)
        return self.read(lambda: view._locate(), self.name, view._touch)

    def __set__(self, view: "Record", value: Any) -> None:
        place = f"{type(view).__name__}.{self.name}"
        if self.size is not None or self.is_record:
            raise InputError(f"{place} cannot be replaced whole; set its items or fields")
        if self.name in view._fixed:
            raise InputError(f"{place} is kept by the world; add or remove things through it")
        view._touch()
        view._locate()[self.name] = self.checked(value, place)


def bounded(low: float, high: float, stored: str | None = None) -> Any:
    """A number that saves and Python code may only set within these bounds."""
    return Field(low, high, stored)


def stored_as(dtype: str) -> Any:
    """A number with a numpy type other than int32 or float64."""
    return Field(stored=dtype)


def array(
    size: int, stored: str | None = None, low: float | None = None, high: float | None = None
) -> Any:
    return Field(low, high, stored, size)


class ArrayView(Generic[T]):
    def __init__(self, field: Field, locate: Callable[[], Any], touch: Callable[[], None]) -> None:
        self._field, self._locate, self._touch = field, locate, touch

    def __len__(self) -> int:
        return len(self._locate())

    def __getitem__(self, index: int) -> Any:
        return self._field.read(self._locate, range(len(self))[operator.index(index)], self._touch)

    def __setitem__(self, index: int, value: T) -> None:
        self._touch()
        self._locate()[index] = self._field.checked(value, f"{self._field.name}[{index}]")

    def __repr__(self) -> str:
        return repr([self[index] for index in range(len(self))])


class Record:
    """A fixed layout of named fields. `int` is stored as int32 and `float` as float64."""

    __slots__ = ("_locate", "_touch")
    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Field]] = {}
    _alignment: ClassVar[int]
    _fixed: ClassVar[frozenset[str]] = frozenset()
    _locate: Callable[[], Any]
    _touch: Callable[[], None]

    def __init_subclass__(cls) -> None:
        cls.fields = dict(cls.fields)
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            field = cls.__dict__.get(name) or Field()
            field.bind(name, annotation)
            setattr(cls, name, field)
            cls.fields[name] = field
        # Laid out as C would. numpy's own `align` overlooks nested `Row` types.
        layout: Any = {"names": list(cls.fields), "formats": [], "offsets": []}
        end = 0
        for field in cls.fields.values():
            stored = field.dtype if field.size is None else np.dtype((field.dtype, (field.size,)))
            layout["formats"].append(stored)
            layout["offsets"].append(_rounded_up(end, field.alignment))
            end = layout["offsets"][-1] + stored.itemsize
        cls._alignment = max((field.alignment for field in cls.fields.values()), default=1)
        layout["itemsize"] = _rounded_up(end, cls._alignment)
        # Properties let a field such as `size` or `round` hide numpy's attribute of that name.
        readers = {name: property(operator.itemgetter(name)) for name in cls.fields}
        cls.dtype = np.dtype((type(cls.__name__, (Row,), readers), np.dtype(layout)))

    def __init__(self, **values: Any) -> None:
        """A record with bytes of its own, zero wherever no value is given."""
        own = np.zeros(1, self.dtype)[0]
        self._locate, self._touch = lambda: own, lambda: None
        for name, value in values.items():
            setattr(self, name, value)

    @classmethod
    def blank(cls) -> Self:
        """One of zeroes, whatever a subclass's constructor takes or does."""
        record = cls.__new__(cls)
        Record.__init__(record)
        return record

    @classmethod
    def viewing(cls, locate: Callable[[], Any], touch: Callable[[], None]) -> Self:
        """A view of the record that `locate` finds, which calls `touch` before each write."""
        view = cls.__new__(cls)
        view._locate, view._touch = locate, touch
        return view

    @classmethod
    def frozen(cls, document: object, place: str) -> Self:
        """A record that holds checked plain data, and refuses any change to it."""

        def refuse() -> None:
            raise InputError(f"the {place} of a match are fixed; give others to Setup")

        own = np.zeros(1, cls.dtype)[0]
        fill_record(cls, own, document, place)
        return cls.viewing(lambda: own, refuse)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.fields and name not in Record.__slots__:
            raise unknown(f"field of {type(self).__name__}", name, self.fields)
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in self.fields if name != "present")
        return f"{type(self).__name__}({', '.join(shown)})"


class Component(Record):
    """A part of an entity. Where an entity lacks it, `present` and every field are zero."""

    _fixed = frozenset({"present"})
    present: bool


class Entity(Record):
    """A row of a table: an id, then one field for each component that it may have."""

    _fixed = frozenset({"id"})
    id: int = bounded(1, 2**31 - 1)


def allocate(kind: type[R]) -> tuple[R, memoryview]:
    """A zeroed numpy record as kernels take it, and its bytes.

    A large one is mapped, so that only the pages in use take memory: that is how one compiled
    type serves the smallest match and the largest.
    """
    size = _rounded_up(kind.dtype.itemsize, 8)
    buffer = mmap.mmap(-1, size, access=mmap.ACCESS_COPY) if size > _LAZY_BYTES else bytearray(size)
    record, raw = np.frombuffer(buffer, kind.dtype, count=1)[0], memoryview(buffer)
    vars(record)["data"] = raw
    return record, raw


def dump_record(kind: type[Record], record: Any) -> Document:
    """A numpy record as plain data, by field name. Absent components are left out."""
    return dump_rows(kind, np.asarray(record)[None])[0]


def dump_rows(kind: type[Record], rows: Any) -> list[Document]:
    """As `dump_record`, for an array of them, which is quickest read a field at a time."""
    documents: list[Document] = [{} for _ in range(len(rows))]
    for name, field in kind.fields.items():
        if name == "present":
            continue
        column, holders = rows[name], documents
        if not field.is_record:
            values = column.tolist()
        elif field.size is not None:
            values = [dump_rows(field.kind, items) for items in column]
        else:
            values = dump_rows(field.kind, column)
            if issubclass(field.kind, Component):
                present = column["present"].tolist()
                holders, values = list(compress(holders, present)), compress(values, present)
        for document, value in zip(holders, values, strict=True):
            document[name] = value
    return documents


def fill_record(kind: type[Record], record: Any, document: object, place: str) -> None:
    """Write plain data into a zeroed numpy record, checking every name and value."""
    if type(document) is not dict and not isinstance(document, Mapping):
        raise InputError(f"{place} must be a table, not {document!r:.40}")
    for name in document:
        if name not in kind.fields or name == "present":
            raise InputError(f"{place}: {unknown('key', name, kind.fields.keys() - {'present'})}")
    for name, field in kind.fields.items():
        if name == "present":
            record[name] = True
        elif name not in document:
            if not issubclass(field.kind, Component):
                raise InputError(f"{place}.{name} is missing")
        elif field.size is None:
            if field.plainly_holds(value := document[name]):
                record[name] = value
            else:
                _fill_item(field, record, name, value, f"{place}.{name}")
        elif not isinstance(items := document[name], list) or len(items) != field.size:
            raise InputError(f"{place}.{name} must be a list of {field.size}")
        elif all(map(field.plainly_holds, items)):
            record[name] = items
        else:
            for index, item in enumerate(items):
                _fill_item(field, record[name], index, item, f"{place}.{name}[{index}]")


def _fill_item(field: Field, owner: Any, key: str | int, value: object, place: str) -> None:
    if field.is_record:
        fill_record(field.kind, owner[key], value, place)
    else:
        owner[key] = field.checked(value, place)

import collections
import dataclasses
import enum
import logging
import random
import threading
from fractions import Fraction
from typing import NamedTuple

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from highground.game import InputError
from highground.game.records import Row
from highground.game.values import decode, encode


class Mood(enum.Enum):
    CALM = "calm"


class Spot(NamedTuple):
    column: int
    row: int


@dataclasses.dataclass(frozen=True, slots=True)
class Plan:
    mood: Mood
    via: tuple


def round_trip(value):
    classes = {}
    return decode(msgpack.unpackb(msgpack.packb(encode(value, "it", classes))), classes.get)


atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
keys = st.integers() | st.text() | st.tuples(st.integers(), st.integers())
values = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
)


@given(values)
def test_plain_values_come_back_with_their_types_and_order(value):
    assert repr(round_trip(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        Plan(Mood.CALM, (Spot(1, 2),)),
        {3, 4},
        2**200,
        collections.deque([1], 5),
        collections.Counter("aab"),
        collections.defaultdict(list, {1: [2]}),
        np.int16(3),
        np.arange(6, dtype=np.float32).reshape(2, 3),
        np.zeros((0, 2)),
        np.array([(1, 2.5)], (Row, [("a", "i4"), ("b", "f8")])),
    ],
)
def test_so_do_collections_arrays_and_the_users_own_classes(value):
    assert repr(round_trip(value)) == repr(value)


def test_generators_go_on_from_where_they_were():
    for generator in (random.Random(1), np.random.default_rng(1)):
        generator.random()
        assert round_trip(generator).random() == generator.random()


def test_a_set_encodes_alike_whatever_its_history():
    assert encode({0, 8, 16}, "it") == encode({16, 8, 0}, "it")


@pytest.mark.parametrize(
    "value",
    [
        threading.Lock(),
        len,
        lambda: 0,
        np.array([None]),
        1j,
        Plan,
        logging.getLogger(),
        Fraction(1),
    ],
)
def test_what_cannot_be_saved_is_named(value):
    with pytest.raises(InputError, match=r"it\.via cannot be saved: it holds a"):
        encode(Plan(Mood.CALM, value), "it")


def test_a_cycle_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="refers back to itself"):
        encode(loop, "it")

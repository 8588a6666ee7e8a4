"""The first step, entity and field at which two runs part."""

import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from highground.game import InputError
from highground.game.inputs import Document
from highground.game.layout import same_spans
from highground.game.runner import COUNT, STEP, Runner
from highground.game.verify import Rerun
from highground.tools.debug.decisions import entity_name, subject_of, view_of

_LONGEST = 80
_ABSENT = "(absent)"


class Difference(Struct):
    entity: str
    field: str
    values: tuple[Any, Any]


class Parting(Struct):
    """`step` is None if they never part."""

    step: int | None
    differences: list[Difference]  # Entities come first.
    picks: tuple[str | None, str | None] = (None, None)  # What led to it, if that was a decision.


def setup_differences(first: Rerun, second: Rerun) -> list[Difference]:
    def setup(rerun: Rerun) -> Document:
        save = rerun.save
        players = zip("ab", save.players, strict=True)
        named = {side: {"policy": player.name, **player.parameters} for side, player in players}
        return {"seed": save.seed, **named, **save.setup}

    def brief(value: Any) -> Any:
        """A map's grids are too long to show."""
        is_long = isinstance(value, bytes) or (isinstance(value, str) and len(value) > _LONGEST)
        return (
            f"(data with the checksum {zlib.crc32(repr(value).encode()):08x})" if is_long else value
        )

    found = _leaves("", setup(first), setup(second))
    return [Difference("setup", field, (brief(one), brief(other))) for field, (one, other) in found]


def first_parting(first: Rerun, second: Rerun) -> Parting:
    """Two seeds differ in their dice from the start, so dice count only if nothing else does."""
    if first.save.ruleset != second.save.ruleset:
        raise InputError(
            f"one is a {first.save.ruleset} and the other a {second.save.ruleset}: "
            "they have nothing to compare"
        )
    one, other = first.runner, second.runner
    picks: tuple[str | None, str | None] = (None, None)
    are_same = _comparer(one, other)
    for ours, theirs in zip(_stops(first), _stops(second), strict=False):
        step = max(one.words[STEP], other.words[STEP])
        if not are_same():
            return Parting(step, _differences(one, other, "dice"), picks)
        picks = ours.words, theirs.words
        if ours.is_last != theirs.is_last:
            ends = first.saved.words[STEP], second.saved.words[STEP]
            return Parting(step + 1, [Difference("clock", "step", ends)], picks)
    # What a save holds can differ from where its commands lead.
    if differences := _differences(first.saved, second.saved):
        only_dice = all(item.entity == "dice" for item in differences)
        return Parting(0 if only_dice else one.words[STEP], differences)
    return Parting(None, [])


class _Stop(NamedTuple):
    words: str | None
    is_last: bool


def _stops(rerun: Rerun) -> Iterator[_Stop]:
    """Everywhere that a session can rest: not before a pick that is forced."""
    runner = rerun.runner
    for pick in rerun.passes():
        if pick is None or runner.words[COUNT] == 0:
            yield _Stop(None, pick is None)
        elif runner.words[COUNT] > 1:
            view = view_of(runner)
            who = subject_of(view) or f"side {view.side}"
            yield _Stop(f"{who}: {view.describe(pick)}", False)


def _comparer(one: Runner, other: Runner) -> Callable[[], bool]:
    """A test of whether two worlds are the same but for their dice."""
    spans = one.game.layout.spans_without("dice")
    ours, theirs = (np.frombuffer(runner.raw, np.uint8) for runner in (one, other))
    return lambda: same_spans(ours, theirs, spans) and one.own().is_same(other.own())


def _differences(one: Runner, other: Runner, *ignored: str) -> list[Difference]:
    ours, theirs = one.parts(), other.parts()
    both = ours | theirs
    keys = sorted(both, key=lambda key: "/" not in key)
    return [
        Difference(entity_name(key, both), *found)
        for key in keys
        if key not in ignored
        for found in _leaves("", ours.get(key, _ABSENT), theirs.get(key, _ABSENT))
    ]


def _leaves(path: str, one: Any, other: Any) -> Iterator[tuple[str, tuple[Any, Any]]]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            inner = f"{path}.{key}" if path else key
            yield from _leaves(inner, one.get(key, _ABSENT), other.get(key, _ABSENT))
    elif one != other:
        if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
            for index, pair in enumerate(zip(one, other, strict=True)):
                yield from _leaves(f"{path}[{index}]", *pair)
        elif _ABSENT in (one, other) and not path:
            yield "exists", (one != _ABSENT, other != _ABSENT)
        else:
            yield path, (one, other)

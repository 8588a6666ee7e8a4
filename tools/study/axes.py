"""The lists that a study crosses, each as values with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from highground.game import InputError, Policy
from highground.game.inputs import toml_value
from highground.game.plugins import source_name, split_spec
from highground.tools.study.question import Axis


class Level(NamedTuple):
    label: str
    value: Any


def levels(axis: Axis, paired: bool = False) -> list[Level]:
    """Files are labelled by their names, or by their paths if the names are the same.

    With `paired`, a list is what sides a and b have. Otherwise it is the units of one roster.
    """
    if isinstance(axis, dict):
        return [Level(*item) for item in axis.items()]
    sides = [value if paired and isinstance(value, list | tuple) else [value] for value in axis]
    short = [" v ".join(map(label_of, values)) for values in sides]
    labels = [
        value if isinstance(value, str) and short.count(label) > 1 else label
        for label, value in zip(short, axis, strict=True)
    ]
    return list(map(Level, _numbered(labels), axis))


def swept(name: str, values: Iterable[Any]) -> list[Level]:
    found = [Level(text_of(value), value) for value in values]
    if len({level.label for level in found}) < len(found):
        raise InputError(f"{name} lists a value twice")
    return found


def for_sides(name: str, level: Level) -> tuple[Any, Any]:
    """Of what is not compared, one value is for both sides and a pair is for a and b."""
    if not isinstance(level.value, list | tuple):
        return level.value, level.value
    if len(level.value) != 2:
        raise InputError(f"{name}: {level.label} must be one for both sides, or a list of two")
    return level.value[0], level.value[1]


def text_of(value: Any) -> str:
    """As `--set` takes it."""
    try:
        return value if isinstance(value, str) else toml_value(value)
    except TypeError:
        return str(value)


def label_of(value: Any) -> str:
    """
    >>> label_of("bots/v2.py:Hunter,depth=2"), label_of(["imp", "ogre", "imp"])
    ('v2.py:Hunter,depth=2', '2 imp + 1 ogre')
    """
    if isinstance(value, list | tuple):
        return " + ".join(f"{count} {name}" for name, count in Counter(map(str, value)).items())
    if isinstance(value, str | Path):
        name, keys = split_spec(str(value))
        name = Path(name).name.removesuffix(".toml")
    elif isinstance(value, Policy):
        name, keys = source_name(value), value.parameters()
    else:
        return str(getattr(value, "name", None) or source_name(value))
    simple = (f"{k}={v}" for k, v in keys.items() if isinstance(v, str | int | float))
    return ",".join([name, *simple])


def _numbered(labels: Sequence[str]) -> list[str]:
    unique: list[str] = []
    for label in labels:
        candidate, number = label, 1
        while candidate in unique:
            candidate = f"{label} ({(number := number + 1)})"
        unique.append(candidate)
    return unique

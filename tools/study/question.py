"""A study as its author states it, in Python or in a TOML file."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from highground.game import InputError
from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.errors import unknown
from highground.game.inputs import (
    Document,
    StrPath,
    convert,
    located,
    merged,
    read_toml,
    typed_path,
)

DEFAULT_TIMEOUT = 30.0
Axis = list[Any] | dict[str, Any]  # As a table, its keys are the labels.
Elo = Annotated[float, Meta(ge=-1000, le=1000)]
# The scenario keys that a study has as its own, and the axis that takes the place of each.
AXIS_OF = {
    **{"a": "policies", "b": "policies", "roster_a": "rosters", "roster_b": "rosters"},
    **{"map": "maps", "seed": None, "systems": None},
}
_FILE_KEYS = ("scenario", "map", "maps", "roster_a", "roster_b", "rosters")
_CODE_KEYS = ("a", "b", "policies", "systems")


class Study(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A question. The fields are the keys of a study file, and all are optional.

    What is compared plays a round robin, under every combination of the other lists.
    """

    scenario: Any = DEFAULT_SCENARIO
    title: str | None = None
    compare: str | None = None
    pairs: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    seed: Any = None
    sprt: tuple[Elo, Elo] | None = None
    timeout: Annotated[float, Meta(gt=0, le=10**6)] = DEFAULT_TIMEOUT
    a: Any = None
    b: Any = None
    roster_a: Any = None
    roster_b: Any = None
    map: Any = None
    systems: list[Any] = []
    set: dict[str, Any] = {}
    policies: Axis = []
    rosters: Axis = []
    maps: Axis = []
    planners: list[str] = []
    parameters: dict[str, Any] = {}
    vary: dict[str, Any] = {}

    @classmethod
    def load(cls, path: StrPath) -> "Study":
        """Read a study file. Paths in it start from its folder."""
        document, folder = read_toml(Path(path)), Path(path).parent
        with located(path):
            for key, value in document.items():
                if value == [] and key != "systems":
                    raise InputError(f"{key} is empty; list something, or leave it out")
                if key in _FILE_KEYS:
                    document[key] = _each(value, lambda name: anchored(name, folder))
                elif key in _CODE_KEYS:
                    document[key] = _each(value, lambda text: anchored_code(text, folder))
                elif key in ("set", "vary") and isinstance(value, dict) and "catalog" in value:
                    value["catalog"] = _each(value["catalog"], lambda name: anchored(name, folder))
            return convert({"title": Path(path).stem} | document, cls).checked()

    def checked(self) -> "Study":
        fields = msgspec.structs.asdict(self)
        study = convert({key: _listed(value) for key, value in fields.items()}, Study)
        if study.compare not in (None, "policy", "roster"):
            raise unknown("thing to compare", study.compare, ("policy", "roster"))
        if study.sprt and study.sprt[0] >= study.sprt[1]:
            raise InputError("sprt: the first Elo must be below the second, as in 0,20")
        fixed, varied = dict(dotted(study.set)), dict(dotted(study.vary))
        for key, axis in AXIS_OF.items():
            if key in fixed or key in varied:
                raise InputError(f"{key} cannot be set or varied; use the key {axis or key}")
            if axis and fields[key] is not None and getattr(study, axis):
                raise InputError(f"give {key} or {axis}, and not both")
        for key in fixed.keys() & varied.keys():
            raise InputError(f"{key} is both set and varied")
        if study.planners and "rules.planner" in fixed | varied:
            raise InputError("give planners or rules.planner, and not both")
        for table in ("parameters", "vary"):
            for key, values in dotted(getattr(study, table)):
                if not isinstance(values, list) or not values:
                    raise InputError(f"{table}.{key} must be a list of values, such as [0.5, 1]")
        return study

    def overridden(self, keys: Mapping[str, Any], **own: Any) -> "Study":
        """With scenario keys, and fields of its own, in place of whatever it says of them."""
        changes = {name: value for name, value in own.items() if value is not None}
        changes |= {key: keys[key] for key in AXIS_OF if key in keys}
        changes |= {axis: [] for key, axis in AXIS_OF.items() if axis and key in keys}
        fixed = dict(dotted({key: value for key, value in keys.items() if key not in AXIS_OF}))
        changes["set"] = merged(merged({}, self.set), fixed)
        changes["vary"] = {key: values for key, values in dotted(self.vary) if key not in fixed}
        if "rules.planner" in fixed:
            changes["planners"] = []
        return msgspec.structs.replace(self, **changes)


def is_study_file(path: Path) -> bool:
    """Whether it has a key, perhaps misspelt, that a study has and a scenario does not."""
    if not path.is_file():
        return False
    if not (document := read_toml(path)):
        raise InputError(f"{path}: the file is empty")
    shared = {*AXIS_OF, "rosters"}
    own = set(Study.__struct_fields__) - shared
    return isinstance(document.get("rosters"), list) or any(
        difflib.get_close_matches(key, own, cutoff=0.8) for key in document.keys() - shared
    )


def dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """
    >>> dict(dotted({"rules": {"rounds": [5, 9]}, "first": "b"}))
    {'rules.rounds': [5, 9], 'first': 'b'}
    """
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _listed(value)


def anchored(name: Any, folder: Path) -> Any:
    """A name that stands for a file, as a path that no longer starts from `folder`."""
    if not isinstance(name, str):
        return name
    path = typed_path(name, folder)
    is_file = path.suffix and (path.exists() or ":" not in name)  # "valley:1.5" is a seed.
    is_scenario = (path / "scenario.toml").is_file()
    return str(path) if is_file or is_scenario or len(Path(name).parts) > 1 else name


def anchored_code(text: Any, folder: Path) -> Any:
    if not isinstance(text, str) or ".py:" not in text.partition(",")[0].lower():
        return text
    file, comma, keys = text.strip().partition(",")
    return f"{typed_path(file, folder)}{comma}{keys}"


def _each(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        table: Document = {key: _each(item, change) for key, item in value.items()}
        return table
    return [_each(item, change) for item in value] if isinstance(value, list) else change(value)


def _listed(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, tuple | range) else value

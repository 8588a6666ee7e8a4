"""A study's rows: a batch's, made flat so that each field is a column of a table."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highground.game import Game
from highground.game.state import SIDES

Rows = NDArray[Any]
DRAW = "draw"
ERROR = "error"  # The `winner` of a match that failed. Its `reason` is this, or one of the next.
HANG, CRASH = "hang", "crash"
_OWN = {
    **{"pair": "<i8", "seed": "<i8", "swapped": "<i8", "first": "<U1", "winner": "<U5"},
    **{"reason": "<U6", "hash": "<U16", "steps": "<i8", "decisions": "<i8"},
}


class Played(NamedTuple):
    """Rows, and the message of each that failed, by its index."""

    rows: Rows
    errors: dict[int, str]


def tally_columns(game: Game) -> dict[str, Literal["<i8", "<f8"]]:
    """A count for each side becomes two columns: `kills_a` and `kills_b`."""
    tally = game.state_type.dtype["tally"]
    return {
        name + suffix: "<f8" if tally[name].base.kind == "f" else "<i8"
        for name in tally.names or ()
        for suffix in {(): [""], (2,): ["_a", "_b"]}.get(tally[name].shape, [])
    }


def row_type(tally: Mapping[str, str]) -> np.dtype[Any]:
    return np.dtype(list({**_OWN, **tally}.items()))


def sided(tally: Mapping[str, str]) -> list[str]:
    """The names that are counted for each side."""
    return [name[:-2] for name in tally if name.endswith("_a") and f"{name[:-2]}_b" in tally]


def flatten(batch: Rows, rows: Rows) -> None:
    """Fill `rows` with the outcomes in a batch's rows."""
    columns = rows.dtype.names or ()
    for name in batch.dtype.names or ():
        if name == "hash":
            rows[name] = np.frombuffer(batch[name].astype(">u8").tobytes().hex().encode(), "S16")
        elif name in columns:
            rows[name] = batch[name]
        elif f"{name}_a" in columns:
            for number, side in enumerate(SIDES):
                rows[f"{name}_{side}"] = batch[name][:, number]
    rows["winner"][batch["winner"] == ""] = DRAW


def failed(rows: Rows, index: int, reason: str) -> None:
    rows["winner"][index], rows["reason"][index] = ERROR, reason

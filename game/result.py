"""How a match stands or ended: as a `Result` from a session, and as a row of a batch."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highground.game.inputs import Document
from highground.game.state import NOBODY, SIDES, Reason, State

_REASONS = ["", *(reason.name.lower() for reason in list(Reason)[1:])]
_WINNERS = [*SIDES, ""]  # NOBODY indexes the last.


def outcome_dtype(kind: type[State]) -> np.dtype[Any]:
    """The clock and the tally, byte for byte as they lie in a state."""
    return np.dtype([(name, kind.dtype[name]) for name in ("clock", "tally")])


def row_dtype(kind: type[State]) -> np.dtype[Any]:
    tally = kind.dtype["tally"]
    members = [("seed", "<i8"), ("hash", "<u8"), ("winner", "U1"), ("reason", "U6")]
    members += [("steps", "<i4"), ("decisions", "<i4")]
    return np.dtype([*members, *((name, tally[name]) for name in tally.names or ())])


def fill_rows(rows: NDArray[Any], outcomes: NDArray[Any]) -> None:
    """Write everything but the seed and the hash."""
    clock, tally = outcomes["clock"], outcomes["tally"]
    rows["winner"] = np.array(_WINNERS)[clock["winner"]]
    rows["reason"] = np.array(_REASONS)[clock["reason"]]
    rows["steps"], rows["decisions"] = clock["step"], clock["decisions"]
    for name in tally.dtype.names or ():
        rows[name] = tally[name]


class Result(Mapping[str, Any]):
    """Read a field as `result.winner` or `result["winner"]`; `dict(result)` is ready for JSON.

    The ruleset's tally follows the fields below. Its counts for each side are {"a": n, "b": n}.
    """

    finished: bool
    winner: str | None
    reason: str | None
    steps: int
    decisions: int
    hash: str

    def __init__(self, state: Any, digest: str) -> None:
        step, decisions, reason, winner, _ = state["clock"].item()
        fields: Document = {
            "finished": reason != Reason.UNFINISHED,
            "winner": None if winner == NOBODY else SIDES[winner],
            "reason": _REASONS[reason] or None,
            "steps": step,
            "decisions": decisions,
            "hash": digest,
        }
        for name, count in zip(state["tally"].dtype.names, state["tally"].item(), strict=True):
            is_pair = isinstance(count, np.ndarray)
            fields[name] = dict(zip(SIDES, count.tolist(), strict=True)) if is_pair else count
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a result has no {name!r}; it has {', '.join(self)}")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={value!r}' for name, value in self.items())})"

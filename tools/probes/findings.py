"""What a probe is given, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from highground.game.inputs import Document

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Trial:
    seeds: Sequence[int | str]  # Never empty.
    planner: str = "auto"
    law: str = "linear"


@dataclass(frozen=True)
class Check:
    """One thing that a probe must show. `holds` is None where no case put it to the test."""

    claim: str
    holds: bool | None
    measured: str


@dataclass(frozen=True)
class Findings:
    """Rows and summary are plain data, with None for what could not be measured."""

    rows: list[Document]
    columns: dict[str, str]  # The keys of a row that the table shows, each with its format spec.
    summary: Document
    checks: list[Check]
    draw: Callable[[], "Figure"]

    @property
    def holds(self) -> bool:
        return all(check.holds is not False for check in self.checks)

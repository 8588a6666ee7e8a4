"""How each call on a match grows, from a bundled one to the largest, in Python and as a command."""

import functools
import itertools
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from highground.game import Session, Setup, replay, run_batch
from highground.maps import Board
from highground.maps.board_file import board_text
from highground.systems.skirmish import Skirmish
from highground.systems.skirmish.components import MAX_PER_SIDE
from highground.tools.arenas import generate_board
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.timing import Figure, in_turn, rates

_MIXED = ["bulwark", "duelist", "skylark", "rifle_squad"]
_TICKS = 2_000  # Of a patrol, whose largest takes too long to play whole many times.


@functools.cache
def largest_board() -> Board:
    return generate_board("growth", 256, 256, units=MAX_PER_SIDE)


def largest_forces() -> dict[str, Any]:
    return dict.fromkeys(("roster_a", "roster_b"), _MIXED * (MAX_PER_SIDE // len(_MIXED)))


_Tag = type("Tag", (), {"__module__": "__main__"})  # A component is of a class that is not ours.


class _Case:
    """A match, played and saved. `sizes` are the ways in which it may be large."""

    def __init__(self, stem: Path, scenario: str, steps: int | None, **keys: Any) -> None:
        self.scenario, self.steps, self.keys = scenario, steps, keys
        self.setup, self.path = Setup(scenario, **keys), stem.with_suffix(".hgs")
        self.played = Session(self.setup)
        self.played.run(steps)
        self.played.save(self.path)
        self.midway = Session(self.setup)
        self.midway.run(self.played.steps // 2)
        entities = len(Session(self.setup).world.get_entities())
        self.sizes = {
            "entities": entities,
            "entity-steps": entities * self.played.steps,
            "events": len(self.played.events()),
        }
        if isinstance(game := self.setup.game, Skirmish):
            self.sizes["hexes"] = game.board.levels.size
        self._count = itertools.count(1)

    def set_up_afresh(self) -> Setup:
        """A rule differs each time, or the game would be one that is kept."""
        return Setup(self.scenario, **self.keys, rules={"rounds": 1 + next(self._count) % 50})

    def play_more(self) -> None:
        self.midway.clone().step()

    def play_tagged(self) -> None:
        """A component of the user's own is looked at after every pass."""
        twin = self.midway.clone()
        twin.world.create_entity(_Tag())
        twin.run(20)

    def play_next_seed(self) -> None:
        run_batch(self.setup, [next(self._count)], 1)


Calls = dict[str, tuple[str, Callable[[_Case], object]]]

_CALLS: Calls = {
    "Session()": ("entities", lambda case: Session(case.setup)),
    "run": ("entity-steps", lambda case: Session(case.setup).run(case.steps)),
    "clone": ("entities", lambda case: case.played.clone()),
    "clone and step": ("entities", _Case.play_more),
    "edit and run": ("entities", _Case.play_tagged),
    "state_hash": ("entities", lambda case: case.midway.state_hash()),
    "state": ("entities", lambda case: case.midway.state()),
    "events": ("events", lambda case: case.played.events()),
    "to_bytes": ("entities", lambda case: case.played.to_bytes()),
    "save": ("entities", lambda case: case.played.save(case.path)),
    "load": ("entities", lambda case: Session.load(case.path)),
    "replay": ("entity-steps", lambda case: replay(case.path)),
    "`inspect`": ("entities", lambda case: command("inspect", case.path)()),
    "`diff`": ("entity-steps", lambda case: command("diff", case.path, case.path)()),
    "`explain`": ("entity-steps", lambda case: command("explain", case.path, "--unit", "B1")()),
    "`plot`": (
        "entities",
        lambda case: command("plot", case.path, "--out", case.path.with_suffix(".png"))(),
    ),
}


def _growths(ruleset: str, calls: Calls, *cases: _Case) -> Iterator[Figure]:
    for name, (unit, call) in calls.items():
        usual, large = (Job(case.sizes[unit], functools.partial(call, case)) for case in cases)
        yield from growth(f"{ruleset} {name}", unit, usual, large)


def skirmish(peers: Path | None) -> Iterator[Figure]:
    """Foundry, and 64 units a side on 256x256 generated hexes."""
    calls = _CALLS | {
        "Setup()": ("hexes", _Case.set_up_afresh),
        "run_batch": ("entity-steps", _Case.play_next_seed),
    }
    with tempfile.TemporaryDirectory() as folder:
        board = Path(folder, "board.toml")
        board.write_text(board_text(largest_board()))
        usual = _Case(Path(folder, "usual"), "foundry", None)
        large = _Case(Path(folder, "large"), "foundry", None, map=board, **largest_forces())
        yield from _growths("skirmish", calls, usual, large)


def patrol(peers: Path | None) -> Iterator[Figure]:
    """The opening minutes of `valley`, with 64 soldiers and with 2,000."""
    forces = dict.fromkeys(("roster_a", "roster_b"), ["rifle"] * 125)
    with tempfile.TemporaryDirectory() as folder:
        usual = _Case(Path(folder, "usual"), "valley", _TICKS)
        large = _Case(Path(folder, "large"), "valley", _TICKS, **forces)
        yield from _growths("patrol", _CALLS, usual, large)


def whole_patrol(peers: Path | None) -> Iterator[Figure]:
    """What the engine's Python adds to the 30,000 ticks of `valley`."""
    setup = Setup("valley", map="valley:1")
    played = Session(setup)
    played.run()
    data = played.to_bytes()

    def timed(work: Callable[[], object]) -> Callable[[], dict[str, float]]:
        return lambda: {"ms": 1000 / rates(lambda: {"calls": len([work()])})["calls"]}

    bare, session, replayed = in_turn(
        timed(lambda: run_batch(setup, [setup.seed], 1)),
        timed(lambda: Session(setup).run()),
        timed(lambda: replay(data)),
    )
    yield Figure("valley in a session", session["ms"], "ms", "in a batch", bare["ms"])
    yield Figure("valley replayed", replayed["ms"], "ms", "in a batch", bare["ms"])

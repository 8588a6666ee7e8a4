"""Playing one leg's matches in this thread, whoever supervises it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgpack
import numpy as np

from highground.game import CompiledPolicy, HighgroundError, Session, Setup, run_batch
from highground.game.batch import is_compiled
from highground.game.loop import Loop
from highground.game.player import Player
from highground.game.registry import POLICIES, RULESETS
from highground.game.result import row_dtype
from highground.game.ruleset import game_for
from highground.game.schedule import as_systems
from highground.tools.study.plan import Code, Leg, Plan
from highground.tools.study.rows import ERROR, Played, failed, flatten, row_type, tally_columns
from highground.tools.study.sources import Source, realise

Mark = tuple[str, float, float]  # A kind of event, and its column and row.
DEATHS, STALLS = ("destroyed", "kia"), ("stall",)
_LEGS_KEPT = 4  # Those of one matchup. Each holds its map's caches.


class Job(NamedTuple):
    """A leg with all that it refers to, so that any process can play it."""

    scenario: str
    ruleset: str
    seed: int
    leg: Leg
    systems: tuple[Code, ...]
    resolved: bytes
    sources: dict[str, Source]

    @classmethod
    def of(cls, plan: Plan, leg: Leg, resolved: bytes, sources: Mapping[str, Source]) -> "Job":
        digests = {code.digest for code in (*leg.policies, *plan.systems)} & sources.keys()
        own = {digest: sources[digest] for digest in digests}
        return cls(plan.scenario, plan.ruleset, plan.seed, leg, plan.systems, resolved, own)

    @property
    def is_built_in(self) -> bool:
        """Whether it is all our own compiled code, which is trusted to come back."""
        return not (self.systems or self.sources) and all(map(_is_ours, self.leg.policies))


def _is_ours(policy: Code) -> bool:
    kind = POLICIES.load(policy.name)
    return kind.__module__.startswith("highground.") and issubclass(kind, CompiledPolicy)


def stored_setup(job: Job) -> Setup:
    """A set-up from its resolved form, which reads no scenario, map or roster file."""

    def live(codes: Sequence[Code]) -> list[Any]:
        return [realise(code, job.sources.get(code.digest)) for code in codes]

    game = game_for(RULESETS.load(job.ruleset), msgpack.unpackb(job.resolved, strict_map_key=False))
    players = [Player.of(policy, job.ruleset) for policy in live(job.leg.policies)]
    return Setup.of_game(job.scenario, game, job.seed, players, as_systems(live(job.systems)))


class Stage:
    """One thread's means of playing, for one study."""

    def __init__(self) -> None:
        self._ready: dict[Leg, tuple[Setup, Loop | None]] = {}

    def load(self, job: Job) -> bool:
        """Make a job the one to play, and say whether it runs in the compiled loop."""
        if job.leg not in self._ready:
            setup = stored_setup(job)
            self._ready[job.leg] = setup, Loop(setup) if is_compiled(setup) else None
            if len(self._ready) > _LEGS_KEPT:
                del self._ready[next(iter(self._ready))]
        self.setup, self._loop = self._ready[job.leg]
        return self._loop is not None

    def play(self, seeds: Sequence[int]) -> Played:
        game = self.setup.game
        rows = np.zeros(len(seeds), row_type(tally_columns(game)))
        try:
            if self._loop is None:
                batch = run_batch(self.setup, seeds, threads=1)
            else:
                batch = np.zeros(len(seeds), row_dtype(game.state_type))
                batch["seed"] = seeds
                self._loop.play(batch)
        except HighgroundError as error:
            if len(seeds) > 1:
                return joined([self.play([seed]) for seed in seeds])
            failed(rows, 0, ERROR)
            return Played(rows, {0: str(error).removeprefix(f"with seed {seeds[0]}, ")})
        flatten(batch, rows)
        return Played(rows, {})

    def trace(self, seed: int) -> list[Mark]:
        """Where units died and stalled in a match."""
        session = Session(self.setup.with_seed(seed))
        session.run()
        events = [e for e in session.events() if e["kind"] in DEATHS + STALLS and "at" in e]
        return [(event["kind"], float(event["at"][0]), float(event["at"][1])) for event in events]


def joined(singles: Sequence[Played]) -> Played:
    """The results of single matches as one."""
    errors = {index: single.errors[0] for index, single in enumerate(singles) if single.errors}
    return Played(np.concatenate([single.rows for single in singles]), errors)

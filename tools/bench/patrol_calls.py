"""The calls and commands on a patrol, for 64 soldiers and for ten times as many."""

import functools
import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from highground.game import Policy, Session, Setup, View, run_batch
from highground.maps import Terrain
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.routes import Work
from highground.tools.bench.terrain import by_area
from highground.tools.bench.timing import Figure

_SOLDIERS, _SQUAD = (64, 640), 8
_SEED = 2000
_MINUTES = 25  # They meet after about twelve.


class _Wanderer(Policy):
    def choose(self, view: View) -> int:
        return view.rng.integers(len(view.options))


def _roster(soldiers: int) -> list[str]:
    return ["rifle"] * (soldiers // 2 // _SQUAD)


def _setup(soldiers: int, **keys: Any) -> Setup:
    roster = _roster(soldiers)
    keys = {"map": f"valley:{_SEED}", "rules": {"minutes": _MINUTES}} | keys
    return Setup("valley", roster_a=roster, roster_b=roster, **keys)


def _by_soldiers(name: str, work_for: Callable[[int], Work]) -> Iterator[Figure]:
    return growth(name, "soldiers", *(Job(count, work_for(count)) for count in _SOLDIERS))


@functools.cache
def _played(soldiers: int) -> Session:
    session = Session(_setup(soldiers))
    session.run()
    return session


def play(peers: Path | None) -> Iterator[Figure]:
    def batch(soldiers: int) -> Work:
        setup, seeds = _setup(soldiers), itertools.count()
        return lambda: run_batch(setup, [next(seeds)], threads=1)

    def stepped(soldiers: int, **keys: Any) -> Work:
        setup = _setup(soldiers, **keys)

        def work() -> None:
            session = Session(setup)
            while session.step():
                pass

        return work

    def ordered(soldiers: int) -> Work:
        session = Session(_setup(soldiers))
        goals = itertools.cycle(("middle", "op_1"))

        def work() -> None:
            session.world.order("A1", "march", next(goals))
            session.step()

        return work

    def told(soldiers: int) -> Work:
        roster = json.dumps(_roster(soldiers))
        keys = f"roster_a={roster}", f"roster_b={roster}", f"rules.minutes={_MINUTES}"
        return command("match", "valley", "--seed", _SEED, *(f"--set={key}" for key in keys))

    def fresh_valleys(count: int) -> Job:
        return Job(
            count, lambda: run_batch(Setup("valley"), range(_SEED, _SEED + count), threads=1)
        )

    def study(pairs: int) -> Job:
        return Job(
            pairs, command("study", "valley", "--b", "baseline", "--pairs", pairs, "--workers", 1)
        )

    yield from _by_soldiers("a patrol in a batch", batch)
    yield from _by_soldiers("a patrol, tick by tick", stepped)
    yield from _by_soldiers("the same, with a Python policy", lambda n: stepped(n, a=_Wanderer()))
    yield from _by_soldiers("an order, and the next tick", ordered)
    yield from _by_soldiers("`match valley`", told)
    yield from by_area("a patrol, with its set-up", _from_scratch)
    yield from growth("a batch of new valleys", "matches", fresh_valleys(2), fresh_valleys(20))
    yield from growth("`study` of new valleys", "pairs", study(2), study(20))


def _from_scratch(terrain: Terrain) -> Work:
    """Each has other rules, or it would find the last one's game ready made."""
    points = itertools.cycle(range(1, 1000))
    return lambda: run_batch(
        Setup("valley", map=terrain, rules={"zone_points": next(points)}), [0], threads=1
    )


def saves(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def file(soldiers: int) -> Path:
            path = folder / f"{soldiers}.hgs"
            if not path.exists():
                _played(soldiers).save(path)
            return path

        def run(verb: str, *options: object) -> Callable[[int], Work]:
            return lambda soldiers: command(verb, file(soldiers), *options)

        picture = folder / "picture.png"
        works: dict[str, Callable[[int], Work]] = {
            "save": lambda n: functools.partial(_played(n).save, folder / "again.hgs"),
            "load": lambda n: functools.partial(Session.load, file(n)),
            "clone": lambda n: _played(n).clone,
            "`inspect`": run("inspect"),
            "`inspect --json`": run("inspect", "--json"),
            "`replay`": run("replay"),
            "`diff` of equals": lambda n: command("diff", file(n), file(n)),
            "`explain`": run("explain"),
            "`plot`": run("plot", "--out", picture),
        }
        for what, work_for in works.items():
            yield from _by_soldiers(f"a patrol's {what}", work_for)

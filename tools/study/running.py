"""Running a study, or the rest of one."""

import secrets
from collections.abc import Callable
from pathlib import Path

from highground.game import InputError
from highground.game.inputs import StrPath
from highground.tools.study import pools
from highground.tools.study.blocks import Block, Rules
from highground.tools.study.dispatch import Dispatcher, Progress
from highground.tools.study.grid import Grid
from highground.tools.study.question import Study
from highground.tools.study.result import StudyResult
from highground.tools.study.stage import Job
from highground.tools.study.store import Store

MAX_WORKERS = 1024


def run_study(
    study: Study | Grid,
    out: StrPath | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Progress], None] = lambda _: None,
) -> StudyResult:
    """Play whatever the result file `out` lacks. With none, the rows last until `close`.

    `workers` is how many cores to use, by default all; `scheduler` is the address of a Dask
    cluster to use in their place. Neither changes a result. `progress` is called several times a
    second. If anything raises, Ctrl-C included, `out` keeps what has been played.
    """
    if workers is not None and (type(workers) is not int or not 1 <= workers <= MAX_WORKERS):
        raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
    if workers and scheduler:
        raise InputError("a cluster has its own workers; give workers or a scheduler, not both")
    grid = study if isinstance(study, Grid) else Grid(study)
    plan, run, rules = grid.plan, secrets.token_hex(8), Rules.here(grid.plan.ruleset)

    def block(matchup: int) -> Block:
        legs = plan.matchups[matchup].legs
        jobs = [Job.of(plan, leg, grid.setups[leg.setup], grid.sources) for leg in legs]
        return Block(run, rules, dict(plan.tally), grid.study.timeout, plan.seed, jobs, range(0))

    with pools.cluster(run, scheduler, rules) if scheduler else pools.local(run, workers) as pool:
        store = Store(None if out is None else Path(out))
        try:
            store.begin(plan, grid.setups)
            result = StudyResult(store, grid.sources, grid.study.timeout)
            try:
                Dispatcher(store, result.ledgers, pool, block).run(progress)
            finally:
                store.commit()
        except BaseException:
            store.close()
            raise
    return result

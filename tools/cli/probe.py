"""`probe`."""

import dataclasses
import re
from typing import Annotated

from typer import Argument, Option

from highground.game.errors import InputError, unknown
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json
from highground.tools.text.layout import table

MAX_SEEDS = 100_000
_VERDICTS = {True: "holds", False: "FAILS", None: "untested"}


def probe(
    name: Annotated[
        str, Argument(metavar="NAME", help="op-route, route-quality, reachability or balance.")
    ],
    seeds: Annotated[
        str | None,
        Option(
            "--seeds", metavar="SEEDS", help="Such as 100-159 or 3,7,marmot. [default: from 1000]"
        ),
    ] = None,
    planner: options.Planner = "auto",
    law: options.Law = "linear",
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Measure the patrol over generated valleys, and say whether it shows what it must.

    Example: highground probe op-route --seeds 100-159 --plot op.png
    """
    from highground.tools.probes import FIRST_SEED, PROBES, Trial

    if name not in PROBES:
        raise unknown("probe", name, PROBES)
    if seeds is None:
        seeds = f"{FIRST_SEED}-{FIRST_SEED + PROBES[name].seeds - 1}"
    options.check_walking(planner, law)
    options.check_files(None, plot=plot)
    trial = Trial(parse_seeds(seeds), planner, law)
    findings = PROBES[name].measure(trial)
    if plot:
        from highground.tools.figures import save_figure

        save_figure(findings.draw(), plot)
    if as_json:
        checks = [dataclasses.asdict(check) for check in findings.checks]
        found = {"rows": findings.rows, "summary": findings.summary, "checks": checks}
        say_json({"probe": name, **dataclasses.asdict(trial), **found, "holds": findings.holds})
        return
    columns = findings.columns
    rows = [[_cell(row[key], spec) for key, spec in columns.items()] for row in findings.rows]
    say(
        f"{name}: seeds {seeds}, planner {planner}, {law} law",
        *table([list(columns), *rows], ">" * len(columns)),
        "",
        *table([(key, _cell(value, ".4g")) for key, value in findings.summary.items()], "<>"),
        "",
        *table([(_VERDICTS[c.holds], f"{c.claim}: {c.measured}") for c in findings.checks], "<<"),
    )


def _cell(value: object, spec: str) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else format(value, spec)


def parse_seeds(text: str) -> list[int | str]:
    """Ranges include both ends. A seed named twice counts once.

    >>> parse_seeds("3-5,4,Marmot")
    [3, 4, 5, 'marmot']
    """
    seeds: list[int | str] = []
    for part in map(str.strip, text.lower().split(",")):
        span = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", part)
        named = range(int(span[1]), int(span[2] or span[1]) + 1) if span else [part]
        if not named or not (span or re.fullmatch(r"[^\W\d]\w*", part)):
            raise InputError(
                f"--seeds {text}: write numbers, words or rising ranges, such as 100-159 or 3,7"
            )
        if len(seeds) + len(named) > MAX_SEEDS:
            raise InputError(f"--seeds {text}: a probe takes at most {MAX_SEEDS:,} seeds")
        seeds += named
    return list(dict.fromkeys(seeds))

"""`bench`."""

import dataclasses
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from highground.game.errors import unknown
from highground.tools.cli import options
from highground.tools.cli.output import note, say, say_json
from highground.tools.text.layout import table


def bench(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME]...", help="Which benchmarks, or `all`. By default, the quick ones."
        ),
    ] = None,
    peers: Annotated[
        Path | None, Option(metavar="PYTHON", help="An interpreter that has the peers installed.")
    ] = None,
    fingerprint: Annotated[
        bool, Option("--signature", help="Print a fingerprint of behaviour, and time nothing.")
    ] = False,
    short: Annotated[bool, Option("--short", help="With --signature: from fewer matches.")] = False,
    as_json: options.Json = False,
) -> None:
    """Measure rates on this machine. Run nothing else beside it.

    Example: highground bench batch threads
    """
    if fingerprint:
        from highground.tools.signature import signature

        digest = signature(short)
        say_json({"signature": digest}) if as_json else say(digest)
        return

    from highground.tools.bench.suite import BENCHMARKS, QUICK
    from highground.tools.bench.timing import Figure

    chosen = list(BENCHMARKS) if names == ["all"] else names or QUICK
    for name in set(chosen) - BENCHMARKS.keys():
        raise unknown("benchmark", name, BENCHMARKS)
    figures: list[Figure] = []
    for name in chosen:
        note(f"Measuring {name}...")
        figures += BENCHMARKS[name](peers)
    if as_json:
        rows = [
            dataclasses.asdict(item) | {"ratio": item.ratio, "met": item.met} for item in figures
        ]
        say_json({"figures": rows})
        return
    lines = [("", "", "", "beside", "", "ratio", "target", "")]
    for item in figures:
        target = f"{'<=' if item.most else '>='} {item.target:g}" if item.met is not None else ""
        beside = ("", "", "")
        if item.peer and item.peer_value is not None:
            beside = (item.peer, _number(item.peer_value), f"{item.ratio:.2f}")
        verdict = {True: "met", False: "MISSED", None: ""}[item.met]
        lines.append((item.name, _number(item.value), item.unit, *beside, target, verdict))
    say(*table(lines, "<><<>>><"))


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

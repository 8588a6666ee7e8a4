"""`match` and `resume`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from highground.game.defaults import DEFAULT_SCENARIO
from highground.game.files import write_atomically
from highground.tools.cli import options
from highground.tools.cli.output import note, say, say_json, users_code
from highground.tools.outputs import check_outputs

if TYPE_CHECKING:
    from highground.game import Session

StopAfter = Annotated[
    int | None, Option(min=0, metavar="STEPS", help="Play this many steps from here, at most.")
]
SaveTo = Annotated[Path | None, Option("--save", metavar="FILE", help="Save where it stops.")]
EventsTo = Annotated[
    Path | None, Option("--events", metavar="FILE.jsonl", help="Write every event, one to a line.")
]


def match(
    scenario: options.Scenario = DEFAULT_SCENARIO,
    a: options.PolicyA = None,
    b: options.PolicyB = None,
    map_name: options.Map = None,
    legend: options.Legend = None,
    roster_a: options.RosterA = None,
    roster_b: options.RosterB = None,
    seed: options.Seed = None,
    first: Annotated[str | None, Option(metavar="a|b", help="Who opens each round.")] = None,
    settings: options.Settings = None,
    systems: options.Systems = None,
    cell_m: options.CellM = None,
    crs: options.Crs = None,
    nodata: options.NoData = None,
    z_scale: options.ZScale = None,
    stop_after: StopAfter = None,
    save: SaveTo = None,
    events: EventsTo = None,
    as_json: options.Json = False,
) -> None:
    """Play one match.

    Example: highground match foundry --b baseline --seed 300000 --save trap.hgs
    """
    from highground.game import Session

    _check_apart(events, save)
    with users_code():
        setup = options.make_setup(
            scenario,
            settings,
            systems,
            a=a,
            b=b,
            map=map_name,
            legend=legend,
            roster_a=roster_a,
            roster_b=roster_b,
            seed=seed,
            first=first,
            cell_m=cell_m,
            crs=crs,
            nodata=nodata,
            z_scale=z_scale,
        )
        session = Session(setup)
    _play(session, 0, stop_after, save, events, as_json)


def resume(
    path: options.SaveFile,
    a: options.PolicyA = None,
    b: options.PolicyB = None,
    plugins: options.PluginFiles = None,
    stop_after: StopAfter = None,
    save: SaveTo = None,
    events: EventsTo = None,
    as_json: options.Json = False,
) -> None:
    """Go on from a save, with the same policies or others.

    Example: highground resume trap.hgs --b safeapproach,aggression=0.5
    """
    from highground.game import Session

    _check_apart(events, save, path)
    with users_code():
        session = Session.load(path, plugins or ())
        for side, policy in (("a", a), ("b", b)):
            if policy is not None:
                session.set_policy(side, policy)
    _play(session, len(session.events()), stop_after, save, events, as_json)


def _check_apart(events: Path | None, save: Path | None, resumed: Path | None = None) -> None:
    """A save may take the place of the one that it goes on from."""
    options.spare_sources(events, save)
    check_outputs({"--save": save}, {})
    check_outputs({"--events": events}, {"the save": save, "the save being read": resumed})


def _play(
    session: "Session",
    since: int,
    stop_after: int | None,
    save: Path | None,
    events: Path | None,
    as_json: bool,
) -> None:
    from highground.tools.text.account import account, summary

    with users_code():
        session.run(stop_after)
        data = session.to_bytes() if save else b""
    if events:
        lines = (json.dumps(event) + "\n" for event in session.events())
        write_atomically(events, "".join(lines).encode())
    if save:
        write_atomically(save, data)
    if as_json:
        say_json(summary(session))
    else:
        say(*account(session, since))
    if session.pending is not None:
        note(
            f"Side {session.pending.side} is human, and answers through Python: see docs/python.md."
        )
    if save:
        note(f"Saved to {save}.")

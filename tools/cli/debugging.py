"""`explain`, `plot` and `diff`. What they need is imported late, so that `match` starts quickly."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from typer import Argument, Option

from highground.game import InputError
from highground.game.inputs import Document, located
from highground.tools.cli import options
from highground.tools.cli.maps import write_picture
from highground.tools.cli.options import Plot, check_files
from highground.tools.cli.output import note, say, say_json, users_code
from highground.tools.text.layout import table

if TYPE_CHECKING:
    from highground.tools.debug.explain import Explanation

_MOST_PANELS = 12


def explain(
    path: options.SaveFile,
    step: Annotated[
        int | None, Option(metavar="N", help="As in the events. [default: the last decision]")
    ] = None,
    unit: Annotated[
        str | None,
        Option(
            metavar="NAME", help="A unit or squad: its decision at the step, or its first move."
        ),
    ] = None,
    others: Annotated[
        list[str] | None,
        Option("--as", metavar="POLICY", help="Set this policy's ranking beside it."),
    ] = None,
    top: Annotated[int, Option(min=0, metavar="N", help="Options to print; 0 for all.")] = 8,
    plot: Plot = None,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Rank the options of one decision in a save, term by term.

    Example: highground explain trap.hgs --unit B1 --as safeapproach --plot why.png
    """
    from highground.tools.debug import explain as explaining

    check_files(str(path), plot=plot)
    with users_code():
        found = explaining.explain(
            path, step, unit=unit, others=others or (), plugins=plugins or ()
        )
    if step is not None and step != found.step:
        whose = f" by {found.unit}" if unit else ""
        note(f"Step {step} has no decision{whose}, so this is step {found.step}.")
    if found.also_deciding and not unit:
        note(f"{', '.join(found.also_deciding)} also decided in this step; pick one with --unit.")
    if plot:
        from highground.tools.pictures.heat import heat_figure

        write_picture(heat_figure(found), plot)
    if as_json:
        facts = {key: getattr(found, key) for key in ("step", "side", "unit", "kind", "taken")}
        ranking = msgspec.to_builtins(found.played)
        say_json(facts | ranking | {"as": msgspec.to_builtins(found.others)})
    else:
        _tell(found, top or len(found.played.options))


def _tell(found: "Explanation", top: int) -> None:
    from highground.tools.debug.words import heading, ranking_rows, reasons

    rankings = [found.played, *found.others]
    marked = {found.taken, *(ranking.pick for ranking in rankings)}
    say(heading(found) + ("; the save ends before it is answered" if found.taken is None else ""))
    for ranking in rankings:
        rows = ranking_rows(ranking, top, marked)
        title = f"{'Played by' if ranking is found.played else 'As'} {ranking.policy}"
        aligned = table(rows, "><" + ">" * (len(rows[0]) - 3) + "<")
        say("", title, *aligned, *reasons(ranking, found.taken))
    if not found.view.offers_places:
        say("", "Only choices of a place go through the scorer.")
    elif not any(ranking.is_scored for ranking in rankings):
        say("", "This policy gives no scores. Try --as safeapproach, or hand in its --plugin.")


def plot(
    paths: Annotated[
        list[Path], Argument(metavar="SAVE...", help="Saves, to draw side by side.", readable=False)
    ],
    out: Annotated[Path, Option(metavar="FILE", help="A .png or .svg file.")],
    units: Annotated[
        list[str] | None, Option("--unit", metavar="NAME", help="Only this unit or squad.")
    ] = None,
    until: Annotated[
        int | None, Option(min=0, metavar="STEP", help="The last step to draw.")
    ] = None,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Draw where the units went, with their falls, stalls and deaths.

    Example: highground plot trap.hgs safe.hgs --out tracks.png
    """
    from highground.game import Session
    from highground.tools.debug.tracks import tracks_of
    from highground.tools.figures import picture_format, save_figure
    from highground.tools.pictures.tracks import Panel, tracks_figure
    from highground.tools.text.account import outcome

    picture_format(out)
    if len(paths) > _MOST_PANELS:
        raise InputError(f"a picture holds at most {_MOST_PANELS} saves, not {len(paths)}")
    panels: list[Panel] = []
    drawn: list[Document] = []
    for path in paths:
        check_files(str(path), out=out)
        with users_code():
            session = Session.load(path, plugins or (), partial=True)
            with located(path):
                tracks = tracks_of(session, units or (), until)
        game: Any = session.game
        ground = game.board if hasattr(game, "board") else game.terrain
        players = "   ".join(f"{side.upper()}: {name}" for side, name in session.policies.items())
        ending = outcome(session.result).partition(". Hash")[0]
        words = f"{path.name}: {ground.name}, seed {session.seed}. {ending}\n{players}"
        panels.append(Panel(words, session.game, tracks))
        drawn.append({"save": str(path), "tracks": msgspec.to_builtins(tracks)})
    title = "Trajectories" + ("" if until is None else f" up to step {until}")
    save_figure(tracks_figure(title, panels), out)
    say_json({"file": str(out), "saves": drawn}) if as_json else say(f"Wrote {out}")


def diff(
    first: options.SaveFile,
    second: options.SaveFile,
    plugins: options.PluginFiles = None,
    as_json: options.Json = False,
) -> None:
    """Find the first step, entity and field at which two runs part. Exits with 1 if they do.

    Example: highground diff trap.hgs safe.hgs
    """
    from highground.game.plugins import Plugins
    from highground.game.savefile import read_save
    from highground.game.verify import Rerun
    from highground.tools.debug.diff import first_parting, setup_differences
    from highground.tools.debug.words import parting_lines

    reruns = []
    with users_code():
        for path in (first, second):
            found = Plugins(plugins or ())
            with located(path):
                reruns.append(Rerun(read_save(path), found))
        with located(f"{first} and {second}"):
            parting = first_parting(*reruns)
    setup = setup_differences(*reruns)
    if as_json:
        where = dict.fromkeys(("entity", "field", "values"))
        if parting.differences:
            where = msgspec.structs.asdict(parting.differences[0])
        document = {"same": parting.step is None, **where, **msgspec.structs.asdict(parting)}
        say_json(msgspec.to_builtins(document | {"setup": setup}))
    else:
        say(*parting_lines((str(first), str(second)), setup, parting))
    raise typer.Exit(0 if parting.step is None else 1)

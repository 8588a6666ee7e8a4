"""`map lint`."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer
from typer import Argument, Option

from highground.game.errors import unknown
from highground.game.inputs import Document, convert, located, read_toml
from highground.game.state import SIDES
from highground.maps import Board
from highground.systems.skirmish.arena import Gait
from highground.systems.skirmish.rules import Rules
from highground.systems.skirmish.scenario import board_for, rules_from
from highground.tools.cli import options, terrain
from highground.tools.cli.maps import USUAL_UNITS
from highground.tools.cli.output import note, say, say_json, users_code

_BOARD_KEYS = ("rules", "zones", "spawns", "legend")
_GAITS = {gait.name.lower(): gait for gait in Gait}


def lint(
    name: Annotated[
        str, Argument(metavar="MAP", help="A bundled map, valley:SEED, a map file or a scenario.")
    ],
    legend: options.Legend = None,
    settings: options.Settings = None,
    legs: Annotated[
        str | None, Option(metavar="ordinary|jump", help="Only this kind of legs.")
    ] = None,
    max_gap: Annotated[
        float | None,
        Option(min=0, metavar="COST", help="Fail if a side is nearer to the zones by more."),
    ] = None,
    plot: terrain.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Find traps, blocked centres and cut-off places. Exits with 1 if there are any.

    Example: highground map lint foundry --plot traps.png
    """
    terrain.check_files(name, plot=plot)
    if legs is not None and legs.lower() not in _GAITS:
        raise unknown("kind of legs", legs, _GAITS)
    gaits = [_GAITS[legs.lower()]] if legs else list(Gait)
    with users_code():
        if _is_scenario(name):
            setup = options.make_setup(name, settings, None, legend=legend)
            game: Any = setup.game
            board, rules = game.board, game.rules
        else:
            board, rules = _board(name, legend, options.parse_settings(settings))
    findings = _lint_board(board, rules, gaits, max_gap, plot, as_json)
    raise typer.Exit(1 if findings else 0)


def _is_scenario(name: str) -> bool:
    path = Path(name).expanduser()
    if path.suffix.lower() == ".toml" and path.is_file():
        return not {"terrain", "levels", "layout"} & read_toml(path).keys()
    return (path / "scenario.toml").is_file()


def _board(name: str, legend: str | None, keys: Document) -> tuple[Board, Rules]:
    """With no rosters to fit, a board may have any number of spawns."""
    for key in keys.keys() - set(_BOARD_KEYS):
        raise unknown("key for a map", key, _BOARD_KEYS)
    with located("rules"):
        changes = convert(keys.get("rules", {}), dict[str, Any])
    units = dict.fromkeys(SIDES, USUAL_UNITS)
    board = board_for(name, Path(), {"legend": legend} | keys, changes, units)
    return board, rules_from(changes)


def _lint_board(
    board: Board,
    rules: Rules,
    gaits: list[Gait],
    max_gap: float | None,
    plot: Path | None,
    as_json: bool,
) -> int:
    from highground.tools.lint.board import lint_board
    from highground.tools.lint.words import board_lines, counted

    report = lint_board(board, rules, gaits=gaits, max_gap=max_gap)
    if plot:
        from highground.tools.figures import save_figure
        from highground.tools.pictures.findings import findings_figure

        save_figure(findings_figure(board, report), plot)
        note(f"Wrote {plot}")
    if as_json:
        say_json({"name": board.name, "findings": report.findings} | msgspec.to_builtins(report))
    else:
        verdict = counted(report.findings, "finding") if report.findings else "clean"
        say(*board_lines(board, report), f"{board.name}: {verdict}.")
    return report.findings

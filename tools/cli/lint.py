"""`map lint`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import msgspec
import typer
from typer import Argument, Option

from highground.game.errors import InputError, unknown
from highground.game.inputs import convert, located, member_named, read_toml, typed_path
from highground.tools.cli import options
from highground.tools.cli.maps import USUAL_UNITS, check_known, write_picture
from highground.tools.cli.output import say, say_json, users_code

if TYPE_CHECKING:
    from highground.maps import Board
    from highground.systems.skirmish.rules import Rules

_BOARD_KEYS = ("rules", "zones", "spawns", "legend")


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
    max_pocket: Annotated[
        float | None,
        Option(
            min=0,
            metavar="PERCENT",
            help="Fail on a pocket with more of a terrain's passable ground. [default: 2]",
        ),
    ] = None,
    plot: options.Plot = None,
    cell_m: options.CellM = None,
    crs: options.Crs = None,
    nodata: options.NoData = None,
    z_scale: options.ZScale = None,
    as_json: options.Json = False,
) -> None:
    """Find traps, blocked centres and cut-off places. Exits with 1 if there are any.

    Example: highground map lint foundry --plot traps.png
    """
    from highground.maps import is_terrain
    from highground.maps.terrain_file import refuse_options
    from highground.systems.skirmish import Skirmish

    options.check_files(name, plot=plot)
    reading = options.Reading(cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
    game: Any = None
    with users_code():
        if is_terrain(name):
            refuse_options("a terrain", legend=legend)
            setup = options.make_setup("valley", settings, None, map=name, **reading)
            game = setup.game.for_seed(setup.seed)
        elif _is_scenario(name):
            setup = options.make_setup(name, settings, None, legend=legend, **reading)
            game = setup.game.for_seed(setup.seed)
    if hasattr(game, "terrain"):
        refuse_options("a terrain", legs=legs, max_gap=max_gap)
        outcome = _of_terrain(game, max_pocket, bool(plot))
    else:
        refuse_options("a board", max_pocket=max_pocket, **reading)
        if game is not None and not isinstance(game, Skirmish):
            raise InputError(f"{name}: there is no linter for the ruleset {game.ruleset.name!r}")
        board, rules = (game.board, game.rules) if game else _board(name, legend, settings)
        outcome = _of_board(board, rules, legs, max_gap, bool(plot))
    _tell(outcome, plot, as_json)
    raise typer.Exit(1 if outcome.report.findings else 0)


class _Outcome(NamedTuple):
    name: str
    report: Any
    lines: list[str]
    figure: Any


def _is_scenario(name: str) -> bool:
    path = typed_path(name)
    if path.suffix.lower() == ".toml" and path.is_file():
        return not {"terrain", "levels", "layout"} & read_toml(path).keys()
    return (path / "scenario.toml").is_file()


def _board(name: str, legend: str | None, settings: list[str] | None) -> "tuple[Board, Rules]":
    """With no rosters to fit, a board may have any number of spawns."""
    from highground.game.state import SIDES
    from highground.systems.skirmish.scenario import board_for, rules_from

    check_known(name)
    keys = options.parse_settings(settings)
    for key in keys.keys() - set(_BOARD_KEYS):
        raise unknown("key for a map", key, _BOARD_KEYS)
    with located("rules"):
        changes = convert(keys.get("rules", {}), dict[str, Any])
    units = dict.fromkeys(SIDES, USUAL_UNITS)
    board = board_for(name, Path(), ({"legend": legend} if legend else {}) | keys, changes, units)
    return board, rules_from(changes)


def _of_board(
    board: "Board", rules: "Rules", legs: str | None, max_gap: float | None, drawn: bool
) -> _Outcome:
    from highground.systems.skirmish.arena import Gait
    from highground.tools.lint.board import lint_board
    from highground.tools.lint.words import board_lines

    gaits = Gait if legs is None else [member_named("kind of legs", Gait, legs.lower())]
    report, figure = lint_board(board, rules, gaits=gaits, max_gap=max_gap), None
    if drawn:
        from highground.tools.pictures.findings import findings_figure

        figure = findings_figure(board, report)
    return _Outcome(board.name, report, board_lines(board, report), figure)


def _of_terrain(game: Any, max_pocket: float | None, drawn: bool) -> _Outcome:
    from highground.tools.lint.terrain import MAX_POCKET, lint_terrain, terrain_lines

    report, figure = lint_terrain(game, MAX_POCKET if max_pocket is None else max_pocket), None
    if drawn:
        from highground.tools.pictures.terrain import terrain_findings_figure

        figure = terrain_findings_figure(game, report)
    return _Outcome(game.terrain.name, report, terrain_lines(report), figure)


def _tell(outcome: _Outcome, plot: Path | None, as_json: bool) -> None:
    from highground.tools.lint.words import verdict

    name, report, lines, figure = outcome
    if plot:
        write_picture(figure, plot)
    if as_json:
        say_json({"name": name, "findings": report.findings} | msgspec.to_builtins(report))
    else:
        say(*lines, f"{verdict(name, report.findings)}.")

"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, TypedDict

from typer import Argument, Option

from highground import game
from highground.game import InputError
from highground.game.inputs import Document, located, merged, parse_value
from highground.tools.outputs import check_outputs

_POLICY = "NAME or FILE.py:Class, then any ,key=value."
_ROSTER = "A bundled roster or a file."

Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Scenario = Annotated[
    str, Argument(metavar="[SCENARIO]", help="A bundled name, a TOML file, or a folder from `new`.")
]
SaveFile = Annotated[Path, Argument(metavar="SAVE", help="A saved match.", readable=False)]
PolicyA = Annotated[str | None, Option("--a", metavar="POLICY", help=f"Side a: {_POLICY}")]
PolicyB = Annotated[str | None, Option("--b", metavar="POLICY", help=f"Side b: {_POLICY}")]
Map = Annotated[str | None, Option("--map", metavar="MAP", help="A bundled map or a file.")]
Legend = Annotated[
    str | None,
    Option(metavar="TILE=TERRAIN,...", help="What a Tiled map's tiles are: 5=forest,*=open."),
]
RosterA = Annotated[str | None, Option(metavar="ROSTER", help=_ROSTER)]
RosterB = Annotated[str | None, Option(metavar="ROSTER", help=_ROSTER)]
Seed = Annotated[int | None, Option(metavar="N", help="Decides all chance. [default: 0]")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Any rule or scenario value: rules.rounds=9."),
]
Systems = Annotated[
    list[str] | None,
    Option(
        "--system", metavar="FILE.py:NAME", help="Add a system; end with ,after=NAME to place it."
    ),
]
PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", help="Your own code that the save needs."),
]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Draw it to a .png or .svg file.")
]
Planner = Annotated[str, Option("--planner", metavar="NAME", help="auto, valley or climb.")]
Law = Annotated[str, Option("--law", metavar="NAME", help="The law of walking: linear or tobler.")]
CellM = Annotated[
    float | None,
    Option(metavar="METRES", help="Resample a raster to this cell, or state an unknown scale."),
]
Crs = Annotated[
    str | None, Option("--crs", metavar="CRS", help="A raster's coordinate system: EPSG:4326.")
]
NoData = Annotated[float | None, Option(metavar="VALUE", help="A stored value that is no data.")]
ZScale = Annotated[float | None, Option(metavar="METRES", help="One unit of a raster's heights.")]


class Reading(TypedDict, total=False):
    """The options of `load_terrain`."""

    cell_m: float | None
    crs: str | None
    nodata: float | None
    z_scale: float | None


def spare_sources(*outputs: Path | None) -> None:
    """A slip of the hand must not put a save or a log in place of someone's work."""
    for path in (path for path in outputs if path and path.is_file()):
        with located(path), path.open("rb") as file:
            if path.suffix.lower() in (".py", ".toml") or file.read(15) == b"SQLite format 3":
                raise InputError(
                    "this would overwrite code, a set-up or results; give another file"
                )


def parse_settings(settings: list[str] | None) -> Document:
    keys: Document = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {setting}: write it as KEY=VALUE, such as rules.rounds=9")
        keys = merged(keys, {key.strip(): parse_value(value.strip())})
    return keys


def given_keys(settings: list[str] | None, **given: Any) -> Document:
    """The scenario keys on a command line. `given` are those that have a flag of their own."""
    keys = parse_settings(settings)
    for key, value in given.items():
        if value is not None and keys.setdefault(key, value) != value:
            raise InputError(f"--{key.replace('_', '-')} and --set {key} disagree; give one")
    if {"scenario", "self"} & keys.keys():
        raise InputError("--set cannot change the scenario; give that first, with no flag")
    return keys


def make_setup(
    scenario: str, settings: list[str] | None, systems: list[str] | None, **given: Any
) -> "game.Setup":
    return game.Setup(scenario, **{"systems": systems or [], **given_keys(settings, **given)})


def check_walking(planner: str, law: str) -> None:
    """Refuse a mistyped name before anything is read or compiled."""
    from highground.systems.patrol.laws import law_named
    from highground.systems.patrol.planner import planner_named

    with located("--planner"):
        planner_named(planner)
    with located("--law"):
        law_named(law)


def check_files(source: str | None, **outputs: Path | None) -> None:
    """Refuse, before any work, outputs that cannot be written or would replace another file."""
    check_outputs({f"--{option}": path for option, path in outputs.items()}, {"the map": source})
    if plot := outputs.get("plot"):
        from highground.tools.figures import picture_format

        with located("--plot"):
            picture_format(plot)

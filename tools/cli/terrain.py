"""`route`, and what `map show` and `map generate` do with a terrain.

The patrol and matplotlib are imported where they are used, so that other commands start quickly.
"""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

from typer import Argument, Option

from highground.game import InputError
from highground.game.files import write_atomically
from highground.game.inputs import Document, located
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json
from highground.tools.cli.points import FORMS, parse_point
from highground.tools.outputs import check_outputs

if TYPE_CHECKING:
    from highground.maps import Terrain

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

_MOST_WAYPOINTS_TOLD = 40


class Reading(TypedDict, total=False):
    """The options of `load_terrain`."""

    cell_m: float | None
    crs: str | None
    nodata: float | None
    z_scale: float | None


def route(
    source: Annotated[str, Argument(metavar="TERRAIN", help="valley, valley:SEED or a file.")],
    start_text: Annotated[str, Option("--from", metavar="POINT", help=f"{FORMS}.")],
    goal_text: Annotated[str, Option("--to", metavar="POINT", help="The goal, written likewise.")],
    planner: Planner = "auto",
    law: Law = "linear",
    plot: Plot = None,
    geojson: Annotated[Path | None, Option(metavar="FILE", help="Write it as GeoJSON.")] = None,
    cell_m: CellM = None,
    crs: Crs = None,
    nodata: NoData = None,
    z_scale: ZScale = None,
    as_json: options.Json = False,
) -> None:
    """Plan the quickest walk between two points.

    Example: highground route valley:7 --from gate --to village_2 --plot route.png
    """
    from highground.maps import load_terrain
    from highground.systems.patrol import Navigator
    from highground.tools.geojson import route_geojson
    from highground.tools.route_text import measures, planner_title

    check_walking(planner, law)
    check_files(source, plot=plot, geojson=geojson)
    terrain = load_terrain(source, cell_m=cell_m, crs=crs, nodata=nodata, z_scale=z_scale)
    navigator = Navigator(terrain, law)
    with located(f"--from {start_text}"):
        start = navigator.standing_point("start", parse_point(terrain, start_text))
    with located(f"--to {goal_text}"):
        goal = navigator.standing_point("goal", parse_point(terrain, goal_text))
    found = navigator.route(start, goal, planner)
    title = f"{terrain.name}: {start_text} to {goal_text}, {law} law"
    if geojson:
        write_atomically(geojson, f"{json.dumps(route_geojson(terrain, found))}\n".encode())
    if plot:
        from highground.tools.figures import save_figure
        from highground.tools.trajectory import trajectory_figure

        routes = {planner: found}
        if found.planner == "climb":
            routes = {"valley": navigator.route(start, goal, "valley")} | routes
        save_figure(trajectory_figure(navigator, start, goal, routes, title), plot)
    if as_json:
        asked = {"terrain": terrain.name, "law": law, "start": start, "goal": goal}
        say_json(found.to_dict() | asked)
    elif found.reached:
        points = [f"{round(column, 1):g},{round(row, 1):g}" for column, row in found.waypoints]
        if len(points) > _MOST_WAYPOINTS_TOLD:
            points[_MOST_WAYPOINTS_TOLD // 2 : -_MOST_WAYPOINTS_TOLD // 2] = ["..."]
        say(
            title,
            f"Reached by {planner_title(planner, found)}: {measures(found)}, "
            f"{found.climb_m:,.0f} m of climb",
            *_wrapped(f"{len(found.waypoints)} waypoints: {' '.join(points)}"),
        )
    else:
        say(title, "Not reached: impassable ground separates the start from the goal.")


def show_terrain(source: str, reading: Reading, plot: Path | None, as_json: bool) -> None:
    from highground.maps import load_terrain

    check_files(source, plot=plot)
    _present(load_terrain(source, **reading), plot, as_json, {})


def generate_terrain(seed: str, size: int, out: Path, plot: Path | None, as_json: bool) -> None:
    """Write a valley as a GeoTIFF, from which `load_terrain` reads all of it back."""
    from highground.maps import generate_valley, terrain_geotiff

    if out.suffix.lower() not in (".tif", ".tiff"):
        raise InputError(f"--out {out}: a valley is written as a GeoTIFF; end the name in .tif")
    check_files(None, out=out, plot=plot)
    terrain = generate_valley(seed, size)
    write_atomically(out, terrain_geotiff(terrain))
    _present(terrain, plot, as_json, {"file": str(out)})
    if not as_json:
        say(f"Wrote {out}")


def _present(terrain: "Terrain", plot: Path | None, as_json: bool, more: Document) -> None:
    # JSON alone needs no walking model, which would have to be compiled.
    from highground.tools.cli.terrain_drawing import draw_terrain

    if plot or not as_json:
        from highground.systems.patrol import Navigator

        passable = Navigator(terrain).passable
    if plot:
        from highground.tools.figures import save_figure
        from highground.tools.relief import terrain_figure

        save_figure(terrain_figure(terrain, passable), plot)
    corners = _corners(terrain)
    if as_json:
        keys = ("name", "width", "height", "cell_m", "min_m", "max_m")
        facts = {key: getattr(terrain, key) for key in keys}
        say_json(facts | {"landmarks": dict(terrain.landmarks), "corners": corners} | more)
        return
    landmarks = "  ".join(f"{name}={c},{r}" for name, (c, r) in terrain.landmarks.items())
    say(
        f"{terrain.name}: {terrain.width}x{terrain.height} cells of {terrain.cell_m:g} m, "
        f"heights {terrain.min_m:,.0f} to {terrain.max_m:,.0f} m, {passable.mean():.0%} passable",
        *draw_terrain(terrain, passable),
        *_wrapped(landmarks and f"Landmarks: {landmarks}"),
        *(
            f"Top left {system}:{x0:.9g},{y0:.9g}, bottom right {system}:{x1:.9g},{y1:.9g}"
            for system, ((x0, y0), (x1, y1)) in corners.items()
        ),
    )


def _corners(terrain: "Terrain") -> Document:
    """The first and last cells, in each kind of coordinates that the terrain has."""
    grid, cells = terrain.georeference, [(0, 0), (terrain.width - 1, terrain.height - 1)]
    corners = {}
    if grid:
        corners["map"] = [grid.to_map(*cell) for cell in cells]
    if grid and grid.grid_crs:
        corners["lonlat"] = [grid.to_lonlat(*cell) for cell in cells]
    return corners


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, subsequent_indent="  ")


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

"""`route`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from highground.game.files import write_atomically
from highground.game.inputs import located
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json
from highground.tools.cli.points import FORMS, parse_point
from highground.tools.text.layout import wrapped

_MOST_WAYPOINTS_TOLD = 40


def route(
    source: Annotated[str, Argument(metavar="TERRAIN", help="valley, valley:SEED or a file.")],
    start_text: Annotated[str, Option("--from", metavar="POINT", help=f"{FORMS}.")],
    goal_text: Annotated[str, Option("--to", metavar="POINT", help="The goal, written likewise.")],
    planner: options.Planner = "auto",
    law: options.Law = "linear",
    plot: options.Plot = None,
    geojson: Annotated[Path | None, Option(metavar="FILE", help="Write it as GeoJSON.")] = None,
    cell_m: options.CellM = None,
    crs: options.Crs = None,
    nodata: options.NoData = None,
    z_scale: options.ZScale = None,
    as_json: options.Json = False,
) -> None:
    """Plan the quickest walk between two points.

    Example: highground route valley:7 --from gate --to village_2 --plot route.png
    """
    from highground.maps import load_terrain
    from highground.systems.patrol import Navigator
    from highground.tools.geojson import route_geojson
    from highground.tools.text.route import measures, planner_title

    options.check_walking(planner, law)
    options.check_files(source, plot=plot, geojson=geojson)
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
            *wrapped(f"{len(found.waypoints)} waypoints: {' '.join(points)}"),
        )
    else:
        say(title, "Not reached: impassable ground separates the start from the goal.")

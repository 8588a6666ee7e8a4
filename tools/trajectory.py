"""The trajectory diagram: routes between the same two points, side by side over the relief."""

from collections.abc import Mapping, Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from highground.systems.patrol import Navigator, Route
from highground.tools.figures import new_figure
from highground.tools.relief import add_legend, draw_relief, window_around
from highground.tools.text.route import measures, planner_title


def trajectory_figure(
    navigator: Navigator,
    start: Sequence[float],
    goal: Sequence[float],
    routes: Mapping[str, Route],
    title: str,
    ends: tuple[str, str] = ("start", "goal"),
) -> Figure:
    """A panel for each route, by the planner that was asked. `ends` are names for the legend."""
    terrain, passable = navigator.terrain, navigator.passable
    waypoints = [point for route in routes.values() for point in route.waypoints]
    window = window_around(terrain, [start, goal, *waypoints])
    width_in, height_in = (8.0, 8.4) if len(routes) == 1 else (4.8 * len(routes), 5.7)
    figure = new_figure(width_in, height_in, title)
    legend: list[Artist] = []
    panels = figure.subplots(1, len(routes), squeeze=False)[0]
    for axes, (planner, route) in zip(panels, routes.items(), strict=True):
        ground = draw_relief(axes, terrain, passable, window)
        axes.set_title(f"{planner_title(planner, route)}\n{measures(route)}", fontsize=9)
        axes.label_outer()
        if route.reached:
            columns, rows = zip(*route.waypoints, strict=True)
            edge = [withStroke(linewidth=3.4, foreground="black")]
            legend += axes.plot(columns, rows, color="cyan", path_effects=edge, lw=2, label="route")
            # Smaller on a long route, where they would hide the line.
            dots = {"ms": 4.5 if len(columns) < 25 else 3, "mec": "black", "mew": 0.5}
            legend += axes.plot(columns, rows, "o", color="yellow", label="waypoint", **dots)
        for point, name, mark, ink in zip(
            (start, goal), ends, "s^", ("lime", "magenta"), strict=True
        ):
            legend += axes.plot(
                *point, mark, color=ink, mec="black", ms=9, label=name, zorder=7, clip_on=False
            )
        legend += ground
    add_legend(figure, legend)
    return figure

"""A patrol's ground with its objectives, and what the linter found on it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch

from highground.systems.patrol.game import Patrol
from highground.tools.lint.terrain import TerrainReport, navigator_of, region_at
from highground.tools.lint.words import verdict
from highground.tools.pictures.sheet import SIDE_COLOURS, ZONE_COLOUR, add_key, label, sheet
from highground.tools.relief import draw_relief, window_around

_POCKET = "#ffb000"
_MOST_PIXELS = 1024


def draw_theatre(
    axes: Axes, game: Patrol, around: Iterable[Sequence[float]] | None = None
) -> list[Artist]:
    """Relief and objectives, around some points or over the whole terrain."""
    terrain = game.terrain
    window = None if around is None else window_around(terrain, around)
    key = draw_relief(axes, terrain, navigator_of(game).passable, window)
    axes.autoscale(False)
    if around is not None:  # Faded, so that what is drawn on it stands out from river and cliffs.
        axes.images[0].set_alpha(0.55)
    for name, ((x, y), radius_m) in game.objectives.items():
        radius = radius_m / terrain.cell_m
        ring = Circle((x, y), radius, fill=False, color=ZONE_COLOUR, lw=1.6, zorder=3)
        axes.add_patch(ring)
        label(axes, name, (x, y - radius), ZONE_COLOUR, (0, 6))
        key.append(Patch(facecolor="none", edgecolor=ZONE_COLOUR, lw=1.6, label="objective"))
    return key


def terrain_findings_figure(game: Patrol, report: TerrainReport) -> Figure:
    terrain, regions = game.terrain, navigator_of(game).regions
    height_in = min(max(8.5 * terrain.height / terrain.width, 3), 10)
    figure, (axes,) = sheet(verdict(terrain.name, report.findings), (8.5, height_in))
    key = draw_theatre(axes, game)
    if report.pockets:
        stride = math.ceil(max(regions.shape) / _MOST_PIXELS)
        homes = [region_at(regions, spawn) for spawns in game.spawns for spawn in spawns]
        is_pocket = ~np.isin(regions[::stride, ::stride], [0, *homes])
        rows, columns = np.multiply(is_pocket.shape, stride)
        extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
        axes.imshow(is_pocket[..., None] * to_rgba(_POCKET, 0.85), extent=extent, zorder=2)
        key.append(Patch(facecolor=_POCKET, label="pocket"))
    marks = [
        *(
            (spawns, f"spawn of {side}", "o", colour)
            for (side, colour), spawns in zip(SIDE_COLOURS.items(), game.spawns, strict=True)
        ),
        ([item.at for item in report.cut_off_objectives], "cut-off objective", "s", "black"),
        ([item.at for item in report.cut_off_spawns], "cut-off spawn", "x", "black"),
        (report.blocked_centres, "blocked centre", "X", "#e00000"),
    ]
    for places, name, marker, colour in marks:
        if places:
            edge = colour if marker == "x" else "white"
            key += axes.plot(
                *np.transpose(places), marker, color=colour, mec=edge, ms=9, label=name, zorder=7
            )
    add_key(figure, key)
    return figure

"""Terrain on matplotlib axes, whose coordinates are then (column, row)."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from highground.maps import Cover, Terrain
from highground.tools.figures import new_figure, printable
from highground.tools.overview import Floats, Mask, Overview, Window, overview

_IMPASSABLE, _RIVER, _NO_DATA = "#d22b2b", "#1f4fc4", "#ffffff"
_GROUND = "#d9d6cf"
_COVER_TINTS = {
    Cover.TRAIL: "#b08a5c",
    Cover.FIELD: "#ded9b4",
    Cover.SCRUB: "#ccd2bd",
    Cover.FOREST: "#b0c2ab",
    Cover.FORD: "#9db8dc",
    Cover.BUILT: "#8d8478",
}
_MOST_PIXELS, _CRISP_CELLS = 1024, 300
_LEAST_MARGIN = 12
_HALO = [withStroke(linewidth=2.5, foreground="white")]


def window_around(terrain: Terrain, points: Iterable[Sequence[float]]) -> Window:
    """The points and a margin, as nearly square as the terrain allows."""
    spots = np.array(list(points), float)
    low, high = spots.min(axis=0), spots.max(axis=0)
    side = math.ceil((high - low).max() * 1.2) + 2 * _LEAST_MARGIN
    whole = np.array([terrain.width, terrain.height])
    size = np.minimum(side, whole)
    corner = np.clip(np.round((low + high - size) / 2), 0, whole - size).astype(int)
    return Window(*corner.tolist(), *(corner + size).tolist())


def draw_relief(
    axes: Axes, terrain: Terrain, passable: Mask, window: Window | None = None
) -> list[Artist]:
    """Shaded relief with contours and a scale bar. Returns legend entries for what is in view.

    `passable` is a `Navigator`'s. By default the window is the whole terrain.
    """
    left, top, right, bottom = window = window or Window(0, 0, terrain.width, terrain.height)
    stride = math.ceil(max(right - left, bottom - top) / _MOST_PIXELS)
    view = overview(terrain, passable, window, stride, stride)
    light = _light(view.heights, stride * terrain.cell_m)[..., None]
    tints = np.array([to_rgb(_COVER_TINTS.get(cover, _GROUND)) for cover in Cover])
    ground = tints[view.cover] * light
    picture, legend = ground.copy(), list[Artist]()
    for label, share, colour, paint in (
        ("impassable", view.impassable, _IMPASSABLE, np.sqrt(light) * to_rgb(_IMPASSABLE)),
        ("river", view.river, _RIVER, to_rgb(_RIVER)),
        ("no data", view.no_data, _NO_DATA, to_rgb(_NO_DATA)),
    ):
        picture += share[..., None] * (paint - ground)
        if share.any():
            legend.append(Patch(facecolor=colour, edgecolor="0.3", linewidth=0.5, label=label))
    rows, columns = view.heights.shape
    extent = (left - 0.5, left + columns * stride - 0.5, top + rows * stride - 0.5, top - 0.5)
    # Cells larger than a pixel keep their edges, which are where walking is decided.
    blend = "nearest" if max(rows, columns) <= _CRISP_CELLS else "antialiased"
    axes.imshow(picture.clip(0, 1), extent=extent, origin="upper", interpolation=blend)
    legend += _draw_contours(axes, view, extent)
    axes.set(xlim=(left - 0.5, right - 0.5), ylim=(bottom - 0.5, top - 0.5))
    axes.tick_params(labelsize=8)
    for axis, name in ((axes.xaxis, "column"), (axes.yaxis, "row")):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        axis.set_label_text(name, fontsize=8)
    _draw_scale_bar(axes, (right - left) * terrain.cell_m)
    return legend


def _light(heights: Floats, step_m: float) -> Floats:
    """Brightness under a sun in the north-west, 45° up. Shadows stay light enough to draw on."""
    down, across = (
        np.nan_to_num(np.gradient(heights, step_m, axis=axis)) if size > 1 else 0 * heights
        for axis, size in enumerate(heights.shape)
    )
    facing = (math.sqrt(0.5) + (across + down) / 2) / np.sqrt(1 + across**2 + down**2)
    light: Floats = 0.42 + 0.66 * np.nan_to_num(facing).clip(0, 1)
    return light


def _draw_contours(
    axes: Axes, view: Overview, extent: tuple[float, float, float, float]
) -> list[Artist]:
    known = view.heights[~np.isnan(view.heights)]
    if min(view.heights.shape) < 2 or not known.size or np.ptp(known) < 1:
        return []
    levels = MaxNLocator(14, steps=[1, 2, 5, 10]).tick_values(known.min(), known.max())
    axes.contour(
        view.heights,
        levels=levels,
        extent=extent,
        origin="upper",
        colors="#00000044",
        linewidths=0.5,
        linestyles="solid",
    )
    label = f"{levels[1] - levels[0]:g} m contours"
    return list(axes.plot([], [], color="0.45", linewidth=0.7, label=label))


def _draw_scale_bar(axes: Axes, width_m: float) -> None:
    power = 10.0 ** math.floor(math.log10(width_m / 4))
    bar_m = max(power * step for step in (1, 2, 5) if step == 1 or power * step <= width_m / 4)
    label = f"{bar_m / 1000:g} km" if bar_m >= 1000 else f"{bar_m:g} m"
    axes.plot(
        [0.04, 0.04 + bar_m / width_m],
        [0.04, 0.04],
        linewidth=3,
        solid_capstyle="butt",
        path_effects=[withStroke(linewidth=5, foreground="white")],
        color="black",
        transform=axes.transAxes,
        zorder=6,
    )
    axes.annotate(
        label,
        (0.04, 0.04),
        (0, 5),
        xycoords="axes fraction",
        textcoords="offset points",
        fontsize=9,
        path_effects=_HALO,
        zorder=6,
    )


def draw_landmarks(axes: Axes, terrain: Terrain) -> None:
    for name, cell in terrain.landmarks.items():
        axes.plot(*cell, "o", color="white", markeredgecolor="black", markersize=4)
        # A gate stands beside its base, so their names go to opposite sides.
        axes.annotate(
            printable(name),
            cell,
            (0, -11 if name == "base" else 5),
            textcoords="offset points",
            horizontalalignment="center",
            fontsize=8,
            path_effects=_HALO,
            parse_math=False,
        )


def add_legend(figure: Figure, entries: Iterable[Artist]) -> None:
    """One row under the figure, with each label once."""
    unique = list({entry.get_label(): entry for entry in entries}.values())
    if unique:
        figure.legend(
            handles=unique,
            loc="outside lower center",
            ncols=len(unique),
            frameon=False,
            fontsize=9,
            columnspacing=1.0,
            handletextpad=0.5,
        )


def terrain_figure(terrain: Terrain, passable: Mask) -> Figure:
    """The whole terrain, with its landmarks."""
    height_in = min(max(8 * terrain.height / terrain.width, 3), 10)
    figure = new_figure(9, height_in + 1.2, terrain.name)
    axes = figure.subplots()
    add_legend(figure, draw_relief(axes, terrain, passable))
    draw_landmarks(axes, terrain)
    return figure

"""What `map show` and `map generate` do with a terrain."""

from pathlib import Path
from typing import TYPE_CHECKING

from highground.game import InputError
from highground.game.files import write_atomically
from highground.game.inputs import Document
from highground.tools.cli import options
from highground.tools.cli.output import say, say_json
from highground.tools.text.layout import wrapped

if TYPE_CHECKING:
    from highground.maps import Terrain


def show_terrain(source: str, reading: options.Reading, plot: Path | None, as_json: bool) -> None:
    from highground.maps import load_terrain

    options.check_files(source, plot=plot)
    _present(load_terrain(source, **reading), plot, as_json, {})


def generate_terrain(seed: str, size: int, out: Path, plot: Path | None, as_json: bool) -> None:
    """Write a valley as a GeoTIFF, from which `load_terrain` reads all of it back."""
    from highground.maps import generate_valley, terrain_geotiff

    if out.suffix.lower() not in (".tif", ".tiff"):
        raise InputError(f"--out {out}: a valley is written as a GeoTIFF; end the name in .tif")
    options.check_files(None, out=out, plot=plot)
    terrain = generate_valley(seed, size)
    write_atomically(out, terrain_geotiff(terrain))
    _present(terrain, plot, as_json, {"file": str(out)})
    if not as_json:
        say(f"Wrote {out}")


def _present(terrain: "Terrain", plot: Path | None, as_json: bool, more: Document) -> None:
    # JSON alone needs no walking model, which would have to be compiled.
    from highground.tools.text.terrain import draw_terrain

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
        *wrapped(landmarks and f"Landmarks: {landmarks}"),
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

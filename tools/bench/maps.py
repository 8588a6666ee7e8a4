"""Loading, linting and playing on a large MegaMek board."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from highground.maps import Ground
from highground.maps.board_generator import generate_ground
from highground.tools.bench.timing import Figure, in_turn, run_python, seconds_and_megabytes

_FEATURES = {
    Ground.OPEN: "",
    Ground.ROUGH: "rough:1",
    Ground.FOREST: "woods:1",
    Ground.WATER: "water:1",
}
# Findings make `map lint` exit with 1, and only a worse status is a failure here.
_COMMAND = """
import sys
from highground.tools.cli import main
try:
    main()
except SystemExit as stop:
    sys.exit(stop.code > 1)
"""


def large_board(folder: Path) -> Path:
    """A real one from HIGHGROUND_SAMPLES if it has one, and otherwise one of generated ground."""
    if samples := os.environ.get("HIGHGROUND_SAMPLES"):
        for path in sorted(Path(samples).glob("megamek/150x110*.board")):
            return path
    ground = generate_ground("bench", 150, 110, "odd-q")
    hexes = (
        f'hex 0000 {level} "{_FEATURES.get(Ground(int(terrain)), "impassable:1")}" ""\n'
        for level, terrain in zip(ground.levels.flat, ground.terrain.flat, strict=True)
    )
    path = folder / "150x110 generated.board"
    path.write_text(f"size 150 110\n{''.join(hexes)}end\n")
    return path


def large_map(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = large_board(Path(folder))
        ours, theirs = in_turn(
            lambda: {"s": run_python("-c", _COMMAND, "map", "lint", str(path))[0]},
            lambda: {"s": run_python("-c", _COMMAND, "match")[0]},
        )
        _, megabytes = seconds_and_megabytes(
            "from highground.game import *\n"
            f"setup = Setup(map={str(path)!r})\n"
            "Session(setup).run()\nrun_batch(setup, range(200), threads=1)"
        )
    name = path.stem
    yield Figure(f"`map lint`, {name}", ours["s"], "s", "`match`, warm", theirs["s"], 3, most=True)
    yield Figure(f"201 matches, {name}", megabytes, "MB", target=500, most=True)

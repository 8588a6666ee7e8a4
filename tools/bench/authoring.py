"""How the commands for making boards, scenarios and policies grow with the board."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from highground.game.inputs import toml_value
from highground.maps.board_file import board_text
from highground.tools.bench.growth import Job, command, growth, seconds_for
from highground.tools.bench.sessions import largest_board
from highground.tools.bench.timing import Figure

_USUAL, _LARGE = 32 * 20, 256 * 256


def commands(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        board, scenario, picture = folder / "board.toml", folder / "large.toml", folder / "map.png"
        board.write_text(board_text(largest_board()))
        scenario.write_text(f"map = {toml_value(board.name)}\n")

        def new(source: object) -> Callable[[], None]:
            def work() -> None:
                command("new", folder / "mine", "--from", source)()
                shutil.rmtree(folder / "mine")

            return work

        def on(usual: object, large: object, *words: object) -> list[Callable[[], None]]:
            return [command(*words, usual), command(*words, large)]

        for what, (small, big) in {
            "map show": on("foundry", board, "map", "show"),
            "map show --plot": on("foundry", board, "map", "show", "--plot", picture),
            "map lint": on("foundry", board, "map", "lint"),
            "map generate": on("32x20", "256x256", "map", "generate", "--size"),
            "new": [new("foundry"), new(scenario)],
            "match": on("foundry", scenario, "match"),
            "check-policy": on("foundry", scenario, "check-policy", "goalpath", "--scenario"),
        }.items():
            yield from growth(f"`{what}`", "hexes", Job(_USUAL, small), Job(_LARGE, big))
    yield Figure("`list`", 1000 * seconds_for(command("list")), "ms")

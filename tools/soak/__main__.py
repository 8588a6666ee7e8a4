"""Run the soak. It exits with 1, and names the set-up, seed and step, if a rule is broken."""

import sys
from typing import Annotated

import typer
from typer import Option

from highground.game import HighgroundError
from highground.tools.cli.output import note, say
from highground.tools.soak.trials import patrols, play, skirmishes


def soak(
    matches: Annotated[int, Option(min=0, help="Skirmishes, 500 to a board.")] = 1_000_000,
    patrol_count: Annotated[int, Option("--patrols", min=0, help="Each on a new valley.")] = 200,
    first: Annotated[int, Option(min=0, help="The number of the first board and valley.")] = 0,
    threads: Annotated[int | None, Option(min=1, help="[default: all cores]")] = None,
) -> None:
    """Play at random on generated ground, and check the rules after every pass."""
    try:
        for name, trials in (
            ("skirmishes", skirmishes(matches, first)),
            ("patrols", patrols(patrol_count, first)),
        ):
            seen = play(trials, threads)
            say(f"No rule broken in {name}: " + ", ".join(f"{n:,} {k}" for k, n in seen.items()))
    except HighgroundError as error:
        note(f"Broken: {error}")
        sys.exit(1)


if __name__ == "__main__":
    typer.run(soak)

"""`play`."""

import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from highground.tools.cli import options
from highground.tools.cli.output import note, say, say_json, users_code
from highground.tools.extras import needing


def play(
    path: Annotated[
        Path | None, Argument(metavar="[SAVE]", help="A saved match to open.", readable=False)
    ] = None,
    scenarios: Annotated[
        list[str] | None,
        Option("--scenario", metavar="SCENARIO", help="Offer this file or folder of your own too."),
    ] = None,
    plugins: Annotated[
        list[Path] | None,
        Option(
            "--plugin", metavar="FILE.py", help="Offer its policies; and for saves that need it."
        ),
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. [default: any that is free]")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    as_json: options.Json = False,
) -> None:
    """Watch, question and play matches in a browser. Ctrl-C stops it.

    Example: highground play trap.hgs
    """
    from highground.game.inputs import located
    from highground.game.savefile import read_save
    from highground.tools.workshop.desk import Desk
    from highground.tools.workshop.menu import Menu

    with needing("web", "the workshop"):
        from highground.tools.workshop.server import address_of, listen, server_for

    with listen(port) as listener:
        with users_code():
            desk = Desk(Menu(scenarios or (), plugins or ()))
            if path:
                with located(path):
                    desk.table.open(read_save(path))
        url = address_of(listener)
        say_json({"url": url}) if as_json else say(f"The workshop is at {url}")
        note("Ctrl-C stops it. Export your match first, if you want to keep it.")
        if browser:  # A browser in the terminal would not return until it was closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with users_code(), contextlib.suppress(KeyboardInterrupt):
            server_for(desk, listener).run([listener])

"""A workshop on a thread, and the system's Chromium to open it, for benchmarks and tests."""

import contextlib
import importlib.util
import shutil
import threading
from collections.abc import Iterator
from typing import Any

from highground.tools.workshop.desk import Desk

_CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")
_IS_IDLE = "() => window.viewer?.isIdle && !window.workshop?.link.waiting"


def why_no_browser() -> str | None:
    if not importlib.util.find_spec("playwright"):
        return "playwright is not installed"
    return None if any(map(shutil.which, _CHROMIUMS)) else "there is no chromium on the PATH"


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _CHROMIUMS)))
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        yield browser


@contextlib.contextmanager
def serving(desk: Desk) -> Iterator[str]:
    """The address of a workshop that runs until the block ends."""
    from highground.tools.workshop.server import address_of, listen, server_for

    with listen(0) as listener:
        server = server_for(desk, listener)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()


def wait_until_idle(page: Any) -> None:
    """Until no request is out and nothing on the map moves."""
    page.wait_for_function(_IS_IDLE)


def pixel_of(page: Any, place: Any) -> tuple[float, float]:
    """Where in the window a hex or a cell is."""
    x, y = page.evaluate("at => viewer.lens.toPixel(viewer.scene.point(at))", list(place))
    box = page.locator("#map").bounding_box()
    return box["x"] + x, box["y"] + y

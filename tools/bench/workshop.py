"""The viewer's benchmarks, in a real browser."""

import statistics
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from highground.game import Session, Setup
from highground.tools.bench import browser
from highground.tools.bench.growth import Job, command, growth
from highground.tools.bench.maps import large_board
from highground.tools.bench.skirmish import largest_setup
from highground.tools.bench.timing import Figure
from highground.tools.workshop.desk import Desk
from highground.tools.workshop.menu import Menu

_WINDOW = {"width": 1366, "height": 768}
# From each click to the end of the first frame that is drawn with the server's answer in it.
_TIME_CLICKS = """() => {
  window.waits = [];
  let clicked = null;
  addEventListener("pointerup", (event) => (clicked = event.timeStamp), true);
  const load = viewer.load.bind(viewer);
  viewer.load = (news) => {
    const since = clicked;
    clicked = null;
    load(news);
    if (since) requestAnimationFrame(() => waits.push(performance.now() - since));
  };
}"""
# The time between frames, as the map is swept over ground that it has not shown yet.
_TIME_PANNING = """async (scale) => {
  const { left, top, right, bottom } = viewer.scene.bounds;
  const frame = () => new Promise(requestAnimationFrame);
  viewer.lens.lookAt([left + (right - left) / 5, top + (bottom - top) / 5], scale);
  do await frame(); while (!viewer.isIdle);
  const times = [];
  for (let count = 0; count < 180; count++) {
    viewer.lens.pan([-14, -9].map((pixels) => (count % 120 < 60 ? pixels : -pixels)));
    times.push(await frame());
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def _has_browser() -> bool:
    if reason := browser.why_no_browser():
        warnings.warn(f"this is left out, as {reason}", stacklevel=2)
    return reason is None


def _percentile(values: list[float], percent: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def clicks(peers: Path | None) -> Iterator[Figure]:
    """Two matches on Foundry, played by clicks. The first only warms the kernels up."""
    if not _has_browser():
        return
    desk = Desk(Menu())
    with browser.serving(desk) as address, browser.chromium() as chromium:
        page = chromium.new_page(viewport=_WINDOW)
        for seed in range(2):
            page.goto("about:blank")
            desk.table.start(Session(Setup(a="human", seed=seed)))
            page.goto(address)
            browser.wait_until_idle(page)
            page.select_option("#speed", "32")
            page.evaluate(_TIME_CLICKS)
            while prompt := page.evaluate("viewer.standing.prompt"):
                _answer(page, prompt)
                browser.wait_until_idle(page)
        waits = page.evaluate("waits")
    yield Figure("a click on Foundry, median", statistics.median(waits), "ms", target=50, most=True)
    yield Figure(f"the slowest of {len(waits)}", max(waits), "ms", target=50, most=True)


def _answer(page: Any, prompt: Any) -> None:
    """Head for the middle of the board, and take the last attack or reaction."""
    if prompt["kind"] in ("move", "boost"):
        places = (option["at"] for option in prompt["options"][1:])
        nearest = min(places, key=lambda at: abs(at[0] - 16) + abs(at[1] - 10))
        page.mouse.click(*browser.pixel_of(page, nearest))
    else:
        page.locator("#answers button").last.click()


def _exported(setup: Setup, folder: str, name: str) -> Job:
    session, save = Session(setup), Path(folder, f"{name}.hgs")
    session.run()
    session.save(save)
    result = session.result
    size = result.get("agent_steps", result.steps)
    return Job(size, command("replay", save, "--html", save.with_suffix(".html")))


def replays(peers: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = _exported(Setup(), folder, "s"), _exported(largest_setup(), folder, "l")
        yield from growth("`replay --html`, skirmish", "steps", small, large)
        crowd = Setup("valley", roster_a=["rifle"] * 40, roster_b=["rifle"] * 40)
        small, large = _exported(Setup("valley"), folder, "p"), _exported(crowd, folder, "c")
        yield from growth("`replay --html`, patrol", "soldier-ticks", small, large)
        usual, crowded = (Path(folder, f"{name}.html").stat().st_size / 1e6 for name in "pc")
    yield Figure("a 50-minute patrol's replay", usual, "MB", target=5, most=True)
    yield Figure("the same with 640 soldiers", crowded, "MB")


def panning(peers: Path | None) -> Iterator[Figure]:
    """At 60 frames a second, they are 16.7 ms apart."""
    if not _has_browser():
        return
    desk = Desk(Menu())
    with tempfile.TemporaryDirectory() as folder:
        board = large_board(Path(folder))
        grounds = {
            board.stem: (Setup(map=board), (4, 12, 30)),
            "a valley": (Setup("valley"), (2, 8)),
        }
    with browser.serving(desk) as address, browser.chromium() as chromium:
        for name, (setup, scales) in grounds.items():
            desk.table.start(Session(setup))
            page = chromium.new_page(viewport=_WINDOW)
            page.goto(address)
            browser.wait_until_idle(page)
            gaps = [gap for scale in scales for gap in page.evaluate(_TIME_PANNING, scale)]
            page.close()
            yield Figure(f"panning {name}", 1000 / statistics.mean(gaps), "frames/s", target=50)
            yield Figure(f"panning {name}, 99th percentile", _percentile(gaps, 99), "ms")

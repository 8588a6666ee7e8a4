"""The viewer in real Chromium. Each test also fails on any error in the console."""

import re
from pathlib import Path

import numpy as np
import pytest

from highground.game import Session, Setup, replay
from highground.maps import Board
from highground.tools.bench import browser
from highground.tools.bench.browser import pixel_of, wait_until_idle
from ranges import exercise, flat
from support import LAYOUTS, board, duel, events, place_of, play, random_board

pytestmark = pytest.mark.skipif(
    bool(browser.why_no_browser()), reason=str(browser.why_no_browser())
)

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
MARKUP = '</script><img id=bad src=x onerror="alert(1)">&amp;'


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as running:
        yield running


@pytest.fixture
def visit(chromium):
    contexts, complaints = [], []

    def open_page(address, **device):
        contexts.append(chromium.new_context(**LAPTOP | device))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)  # The first match may compile.
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda message: complaints.append(message.text))
        page.on(
            "request",
            lambda sent: (
                sent.url.startswith((address, "data:", "blob:")) or complaints.append(sent.url)
            ),
        )
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def workshop(desk, visit):
    with browser.serving(desk) as address:

        def open_on(session=None, **device):
            if session:
                desk.table.start(session)
            page = visit(address, **device)
            wait_until_idle(page) if session else page.wait_for_selector("#lobby[open]")
            return page

        yield open_on


@pytest.fixture
def exported(cli, visit):
    def open_replay(session, **device):
        session.save("match.hgs")
        cli("replay match.hgs --html match.html")
        page = visit(Path("match.html").resolve().as_uri(), offline=True, **device)
        wait_until_idle(page)
        return page

    return open_replay


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()
    wait_until_idle(page)


def click(page, place):
    page.mouse.click(*pixel_of(page, place))
    wait_until_idle(page)


def hover(page, place):
    page.mouse.move(*pixel_of(page, place))
    wait_until_idle(page)
    return page.inner_text("#tip")


def export(page, path):
    with page.expect_download() as download:
        press(page, "Export save")
    download.value.save_as(path)
    return path


def finished(setup):
    session = Session(setup)
    session.run()
    return session


def test_a_skirmish_is_played_to_its_end_with_clicks_and_auto(workshop, desk, cli):
    page = workshop()
    page.get_by_role("textbox", name="Seed").fill("300000")
    press(page, "Start match")
    page.select_option("#speed", "32")
    click(page, (2, 10))
    click(page, (2, 9))  # A change of mind.
    click(page, (1, 12))
    press(page, "Boost")
    click(page, (2, 14))
    walks = [(event["unit"], event["path"][-1]) for event in desk.table.session.events()]
    assert walks[:2] == [("A1", [1, 12]), ("A1", [2, 14])]
    while page.is_hidden("#banner"):
        press(page, "Auto")
    verdict = cli.json(f"replay {export(page, 'by-hand.hgs')}")
    assert (verdict["verified"], verdict["finished"]) == (True, True)
    assert page.inner_text("#hash") == f"Hash {verdict['hash']}"
    assert page.inner_text("#banner").startswith(
        {"a": "A wins", "b": "B wins", None: "A draw"}[verdict["winner"]]
    )
    assert int(page.inner_text("#score-b")) == verdict["score"]["b"]


def test_an_attack_shows_its_odds_and_the_defender_answers_a_reaction(workshop, desk):
    page = workshop(duel(board(". . . . .", a=[(2, 0)], b=[(3, 0)]), a="duelist", b="duelist"))
    page.select_option("#speed", "32")
    press(page, "Stay here")
    assert "blade: 3 × 70% for 3" in hover(page, (3, 0))  # noqa: RUF001
    click(page, (3, 0))
    assert page.inner_text("#question").startswith("B1 is attacked by A1")
    press(page, "Counter A1")
    assert [event["unit"] for event in events(desk.table.session, "counter")] == ["B1"]
    core = desk.table.session.world.unit("B1").core
    assert f"Core {core.health}/13" in page.inner_text("#card-B1")
    press(page, "Undo")
    press(page, "Parry")
    assert events(desk.table.session, "counter") == []


def test_a_free_strike_is_foretold_and_then_put_to_the_other_side(workshop, desk):
    page = workshop(duel(board(". . . . .", a=[(2, 0)], b=[(3, 0)]), b="duelist"))
    assert "B1 may strike as it leaves" in hover(page, (0, 0))
    click(page, (0, 0))
    assert page.inner_text("#question") == "B1 may strike A1 as it leaves."
    press(page, "Strike A1")
    assert [event["target"] for event in events(desk.table.session, "free_strike")] == ["A1"]


def test_a_double_click_is_one_click_and_keys_do_not_go_to_a_list_that_was_clicked(workshop, desk):
    page = workshop(Session(Setup(a="human")))
    for _ in range(2):
        click(page, (2, 9))
    assert desk.table.session.pending.kind == "move"
    page.get_by_role("button", name="Stay here").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        wait_until_idle(page)
    assert (desk.table.session.steps, desk.table.session.pending.kind) == (2, "action")
    policies = page.get_by_label("Policy of side B")
    policies.dispatch_event("pointerdown")
    policies.press("s")
    wait_until_idle(page)
    assert desk.table.session.policies["b"].startswith("safeapproach")


def test_falls_traps_scores_sight_and_lint_show_on_the_map(workshop):
    session = Session(Setup(b="human", first="b", seed=300000))
    play(session, "activate B1")
    page = workshop(session)
    assert "A trap" in hover(page, (25, 9))
    assert "A fall: 2 damage" in hover(page, (27, 14))
    press(page, "Scores")
    assert all(term in hover(page, (29, 8)) for term in ("Score -", "threat", "zone approach"))
    for name in ("Sight", "Lint"):
        before = page.locator("#map").screenshot()
        press(page, name)
        assert page.locator("#map").screenshot() != before
    assert "Foundry: 2 findings" in page.inner_text("#notes")


def test_a_squad_is_shown_its_route_and_then_marches(workshop, desk, cli):
    session = exercise(flat(walls=[np.s_[5:35, 30]]))
    session.set_policy("a", "human")
    session.set_policy("b", "safeapproach")
    page = workshop(session)
    page.select_option("#speed", "1")
    page.click("#play")
    page.wait_for_function("() => viewer.playhead.position > 0")
    press(page, "Pause")
    click(page, (5, 20))
    click(page, (60, 20))
    assert "A1 to (60,20): 3" in page.inner_text("#question")
    assert events(desk.table.session, "order", unit="A1") == []
    press(page, "March")
    press(page, "Next activation")
    assert "click a point" in page.inner_text("#question")
    press(page, "Undo")
    page.select_option("#speed", "300")
    press(page, "Play")
    assert page.inner_text("#toast") == "Paused: A1 arrives at (60,20)."
    assert place_of(desk.table.session.world.soldiers("A1")[0]) == (60, 20)
    assert "not spotted" in page.inner_text("#card-B1")
    assert cli.json(f"replay {export(page, 'march.hgs')}")["verified"]


def test_a_save_comes_back_with_its_hash_and_a_reload_loses_nothing(workshop, desk, tmp_path):
    page = workshop(Session(Setup()))
    page.select_option("#speed", "32")
    for _ in range(5):
        press(page, "Next activation")
    page.get_by_label("Policy of side B").select_option("baseline")
    wait_until_idle(page)
    seen, path = page.inner_text("aside"), export(page, tmp_path / "half.hgs")
    assert Session.load(path).policies["b"].startswith("baseline")
    press(page, "Next activation")
    assert page.inner_text("aside") != seen
    page.set_input_files("#file", path)
    page.wait_for_function("seen => document.querySelector('aside').innerText === seen", arg=seen)
    page.reload()
    wait_until_idle(page)
    assert (page.inner_text("aside"), page.inner_text("#play")) == (seen, "Play")
    page.set_input_files("#file", {"name": "x.hgs", "mimeType": "text/plain", "buffer": b"hello"})
    assert page.wait_for_selector("#toast.error").inner_text() == "This is not a Highground save."
    page.select_option("#speed", "32")
    press(page, "Play")
    assert page.inner_text("#hash") == f"Hash {Session.load(path).run().hash}"


def test_a_finished_match_is_taken_over_from_its_middle(workshop, desk, tmp_path):
    finished(Setup()).save(tmp_path / "whole.hgs")
    page = workshop()
    page.set_input_files("#file", tmp_path / "whole.hgs")
    page.wait_for_selector("#banner:not([hidden])")
    page.select_option("#speed", "32")
    page.fill("#scrubber", "40")
    press(page, "Take over as B")
    assert desk.table.session.pending.side == "b"
    assert 40 <= desk.table.session.steps < 46
    press(page, "Auto")
    page.fill("#scrubber", "10")
    wait_until_idle(page)
    assert page.get_by_label("Policy of side B").input_value() == "safeapproach"
    page.get_by_label("Policy of side B").select_option("baseline")
    wait_until_idle(page)
    session = desk.table.session
    assert (session.steps, session.policies["b"]) == (10, "baseline,aggression=0.75")
    assert replay(session.to_bytes()).verified


def test_an_exported_skirmish_is_stepped_offline(exported):
    session = finished(Setup(b="baseline", seed=300000))
    page = exported(session)
    page.select_option("#speed", "32")
    lit = page.locator("#events li.past")
    press(page, "Next activation")
    page.keyboard.press("ArrowRight")
    wait_until_idle(page)
    assert "B1 moves (29,10) to (25,9)" in " ".join(lit.all_inner_texts())
    press(page, "Step back")
    assert "B1" not in " ".join(lit.all_inner_texts())
    assert page.locator("#marks .stall").count() > 3
    press(page, "Play replay")
    assert lit.count() == len(session.events())
    assert int(page.inner_text("#score-a")) == session.result.score["a"]
    scale = page.evaluate("viewer.lens.scale")
    page.mouse.move(500, 300)
    page.mouse.wheel(0, -200)
    page.wait_for_function("scale => viewer.lens.scale > scale", arg=scale)
    before = pixel_of(page, (5, 5))
    page.mouse.down()
    page.mouse.move(560, 340)
    page.mouse.up()
    assert pixel_of(page, (5, 5)) == pytest.approx((before[0] + 60, before[1] + 40), abs=1)


def test_an_exported_patrol_is_stepped_offline_on_a_phone(exported):
    session = exercise(flat(), b=(30, 20), squad="rifle", armed=True, **{"rules.minutes": 4})
    session.set_policy("a", "safeapproach")
    session.set_policy("b", "random")
    session.run()
    page = exported(session, **PHONE)
    press(page, "Next activation")
    assert page.locator("#events li.past").count() > 0
    page.select_option("#speed", "300")
    press(page, "Play replay")
    assert page.locator(".pips .kia").count() == sum(session.result.kia.values()) > 0
    assert page.locator("#marks .kill").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_on_a_phone_the_first_tap_points_and_the_second_moves_and_two_fingers_zoom(workshop, desk):
    page = workshop(duel(board(". . . . . .")), **PHONE)
    for expected in ((0, 0), (2, 0)):
        page.touchscreen.tap(*pixel_of(page, (2, 0)))
        wait_until_idle(page)
        assert place_of(desk.table.session.world.unit("A1")) == expected
    fingers, scale = page.context.new_cdp_session(page), page.evaluate("viewer.lens.scale")
    for kind, xs in (("Start", (100, 300)), ("Move", (130, 270)), ("End", ())):
        points = [{"x": x, "y": 200} for x in xs]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert page.evaluate("viewer.lens.scale") == pytest.approx(0.7 * scale, rel=0.02)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_page_has_the_engines_neighbours_and_finds_each_hex_under_the_pointer(exported, layout):
    ground = Board(np.arange(30).reshape(5, 6) % 2, np.zeros((5, 6), int), layout=layout)
    places = [ground.hex(cell) for cell in range(30)]
    page = exported(duel(ground.replace(spawns={"a": [(0, 0)], "b": [(5, 4)]})))
    found = page.evaluate(
        """places => places.map(at => {
            const { hexes } = viewer.scene;
            const around = hexes.normals.map((_, edge) => hexes.beyond(at, edge));
            return [hexes.at(hexes.point(at)), around.filter(hexes.has)];
        })""",
        [list(place) for place in places],
    )
    for place, (picked, around) in zip(places, found, strict=True):
        assert tuple(picked) == place
        assert set(map(tuple, around)) == set(ground.neighbours(place))


def marked_up(ruleset):
    if ruleset == "patrol":
        session = exercise(flat(), objectives={MARKUP: {"at": [15, 20]}})
        session.set_policy("a", "safeapproach")
        session.set_policy("b", "random")
    else:
        chassis = {MARKUP: {"move": 3, "core": 5, "arms": 3}}
        ground = random_board(1).replace(name=MARKUP)
        session = Session(Setup(map=ground, chassis=chassis, roster_a=[MARKUP]))
    session.world.emit(MARKUP, unit=MARKUP, side=MARKUP)
    session.scenario = MARKUP
    session.run(4)
    return session


@pytest.mark.parametrize("ruleset", ["skirmish", "patrol"])
def test_markup_in_names_shows_as_text(workshop, exported, ruleset):
    for page in (exported(marked_up(ruleset)), workshop(marked_up(ruleset))):
        if page.is_visible("#show-lint"):
            press(page, "Lint")
        assert MARKUP in page.inner_text("#events")
        if ruleset == "skirmish":
            assert page.inner_text("#title") == MARKUP
            assert MARKUP in page.inner_text("#card-A1")
        assert page.locator("#bad").count() == 0

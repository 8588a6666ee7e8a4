import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from highground.game import Policy
from highground.maps import Cover, Terrain, generate_valley
from highground.systems.patrol.land import NO_DATA_M
from highground.systems.patrol.sight import exposure
from highground.systems.patrol.staging import bare_theatre
from ranges import exercise, flat
from support import events


def ridge(height_m):
    heights = np.zeros((40, 80))
    heights[:, 30] = height_m
    return flat(heights=heights)


def face_off(terrain, apart=20, **keys):
    return exercise(terrain, a=(20, 20), b=(20 + apart, 20), armed=True, **keys)


@pytest.mark.parametrize(
    ("terrain", "share"),
    [
        (flat(), 1),
        (ridge(0.8), 1),
        (ridge(1.25), 0.5),
        (ridge(2), 0),
        (flat(walls=[np.s_[:, 30]]), 0),
        (flat(cover=[(np.s_[:, 25:30], Cover.FOREST)]), 0.5),
        (flat(cover=[(np.s_[:, 25:37], Cover.FOREST)]), 0),
    ],
)
def test_ground_walls_and_forest_hide_a_man(terrain, share):
    theatre = face_off(terrain).game.context
    assert exposure(theatre, 20.0, 20.0, 40.0, 20.0) == pytest.approx(share, abs=0.07)


def test_sight_over_real_relief_agrees_with_a_finely_sampled_profile():
    heights = generate_valley(2, 128).heights
    terrain, random = flat(128, 128, heights=heights), np.random.default_rng(0)
    valley = generate_valley(2, 128).landmarks
    theatre = exercise(terrain, a=valley["base"], b=valley["gate"]).game.context
    verdicts = []
    for x0, y0, x1, y1 in random.uniform(0, 127, (400, 4)):
        line = np.linspace((y0, x0), (y1, x1), 1500).T
        ground = map_coordinates(heights.astype(float), line, order=1)
        clearance_m = (np.linspace(ground[0] + 1.6, ground[-1] + 1.8, 1500) - ground).min()
        if abs(clearance_m) > 1.5:
            verdicts.append(clearance_m > 0)
            assert (exposure(theatre, x0, y0, x1, y1) > 0) == verdicts[-1]
    assert 20 < sum(verdicts) < len(verdicts) - 20


def exposure_at_every_crossing(terrain, x0, y0, x1, y1):
    def height(x, y):
        return map_coordinates(
            heights, [np.atleast_1d(y), np.atleast_1d(x)], order=1, mode="nearest"
        )

    heights = np.nan_to_num(terrain.heights.astype(float), nan=NO_DATA_M)
    eye, masked = height(x0, y0)[0] + 1.6, height(x1, y1)[0]
    head, trees = masked + 1.8, []
    for start, end in sorted([(x0, x1), (y0, y1)], key=lambda ends: -abs(ends[1] - ends[0])):
        lines = np.arange(np.floor(min(start, end)) + 1, np.ceil(max(start, end)))
        shares = (lines - start) / ((end - start) or 1)
        x, y = x0 + (x1 - x0) * shares, y0 + (y1 - y0) * shares
        cover = terrain.cover[(y + 1.5).astype(int) - 1, (x + 1.5).astype(int) - 1]
        ground = height(x, y) + 3 * (cover == Cover.WALL)
        masked = np.max(eye + (ground - eye) / shares, initial=masked)
        trees.append(np.sum((cover == Cover.FOREST) & (eye + (head - eye) * shares < ground + 12)))
    step_m = 5 * np.hypot(x1 - x0, y1 - y0) / max(abs(x1 - x0), abs(y1 - y0), 1)
    return max(head - masked, 0) / 1.8 * max(1 - trees[0] * step_m / 50, 0)


@pytest.mark.parametrize("relief", [0, 0.1, 1])
def test_skimming_a_line_of_sight_misses_nothing_that_any_crossing_hides(rough, relief):
    hills, random = rough(3, walls=0.02), np.random.default_rng(1)
    terrain = Terrain.from_heights(hills.heights * relief, cover=hills.cover)
    theatre = bare_theatre(terrain, face_off(flat()).game.rules)
    lines = random.uniform(-0.49, [60.49, 46.49] * 2, (1500, 4))
    lines[:1000, 2:] += 0.8 * (lines[:1000, :2] - lines[:1000, 2:])
    lines[::3] = np.round(lines[::3])  # Between centres, a line runs along the edges of cells.
    lines[::6] += 1e-13 * random.integers(-1, 2, (250, 4))
    shares = [exposure(theatre, *line) for line in lines]
    expected = [exposure_at_every_crossing(terrain, *line) for line in lines]
    assert shares == pytest.approx(expected, abs=1e-6)
    assert 100 < sum(0 < share < 1 for share in shares) < 1400
    assert exposure(theatre, 5.0, 5.0, 61.0, 5.0) == 0


def test_squads_in_sight_make_contact_and_fight_and_those_out_of_it_do_not():
    session = face_off(flat(), **{"weapons.rifle.hit_percent": 30})
    result = session.run()
    contact = events(session, "contact", unit="A1")[0]
    assert ("A1", contact["step"] / 10) in session.policy("a").asked
    assert result.casualties == len(events(session, "kia", "wia")) > 0
    assert result.casualties == sum(result.kia.values()) + sum(result.wia.values())
    assert result.kills == {"a": result.kia["b"], "b": result.kia["a"]}
    for quiet in (face_off(ridge(3)), face_off(flat(200), apart=130)):
        assert quiet.run(6000).shots == {"a": 0, "b": 0}
        assert not events(quiet, "contact")


def test_a_soldier_with_more_squads_in_view_than_he_can_attend_to_gets_round_them_all():
    keys = {"squads.one": ["rifle"], "roster_a": ["one"], "roster_b": ["one"] * 12}
    keys |= {"weapons.rifle.range_m": 1, "rules.looks": 2, "rules.memory_s": 3600}
    session = face_off(flat(), **keys)

    def known():
        return sum(
            squad.sighting.until > 0
            for name, squad in session.world.squads().items()
            if name[0] == "B"
        )

    session.run(40)
    assert known() <= 4
    session.run(4000)
    assert known() == 12


def hit_rate(terrain, apart=20, **keys):
    """Of side a's shots at unarmed men who are replaced as they fall."""
    gun = {"hit_percent": 80, "half_range_m": 100, "suppression_s": 0}
    forces = {"squads.target": ["toy"] * 24, "squads.scout": ["rifle"] * 24, "rules.spacing_m": 0}
    toy = {"range_m": 1, "hit_percent": 0, "half_range_m": 1, "suppression_s": 0}
    session = face_off(
        terrain,
        apart,
        roster_b=["target"] * 30,
        weapons={"rifle": gun, "toy": toy},
        **forces | keys,
    )
    result = session.run(4000)
    return result.casualties / result.shots["a"], result.kia["b"] / result.casualties


@pytest.mark.parametrize(
    ("terrain", "apart", "chance"),
    [
        (flat(), 20, 0.8 / 2 * 0.5),
        (flat(), 40, 0.8 / 5 * 0.5),
        (flat(cover=[(np.s_[:, 40], Cover.BUILT)]), 20, 0.8 / 2 * 0.5 * 0.4),
        (ridge(1.25), 20, 0.8 / 2 * 0.5 * 0.5),
    ],
)
def test_hits_come_at_the_rate_that_range_posture_cover_and_exposure_give(terrain, apart, chance):
    rate, fatal = hit_rate(terrain, apart)
    assert rate == pytest.approx(chance, rel=0.2)
    assert fatal == pytest.approx(0.35, abs=0.08)


def test_heavy_fire_pins_a_squad_so_that_it_neither_advances_nor_shoots_back():
    keys = {"weapons.rifle.hit_percent": 0, "weapons.machine_gun.hit_percent": 0}
    keys |= {"squads.guns": ["machine_gun"] * 20, "squads.pair": ["rifle"] * 2}
    keys |= {"roster_a": ["pair"], "roster_b": ["guns"], "rules.pinned_percent": 100}
    session = face_off(flat(), apart=40, **keys)
    session.world.order("A1", "march", (50, 20))
    result = session.run(2000)
    assert session.world.soldiers("A1")[0].position.column < 25
    assert (result.shots["a"] < 10 < result.shots["b"], result.stalls["a"]) == (True, 0)


def test_a_policy_sees_only_the_enemies_that_its_side_has_spotted():
    class Watcher(Policy):
        def __init__(self):
            self.views = []

        def choose(self, view):
            self.views.append((view.contacts["name"].tolist(), view.enemies["column"].tolist()))
            assert len(view.friends) == 4
            return 0

    keys = {"spawns": {"a": (20, 20), "b": [(10, 20), (40, 20)]}, "roster_b": ["scout"] * 2}
    keys |= {"weapons.rifle.hit_percent": 0, "weapons.marksman_rifle.hit_percent": 0}
    session = face_off(ridge(3), **keys)
    session.set_policy("a", Watcher())
    session.run(1300)
    assert {name for names, _ in session.policy("a").views for name in names} == {"B1"}
    columns = [column for _, seen in session.policy("a").views for column in seen]
    assert 8 < min(columns) <= max(columns) < 12


def test_each_minute_a_side_scores_the_zones_that_it_alone_holds_and_a_wipe_wins():
    zones = {"ours": {"at": (5, 20), "radius_m": 20}, "both": {"at": (40, 20), "radius_m": 900}}
    session = exercise(
        flat(), objectives=zones | {"empty": {"at": (40, 35)}}, **{"rules.minutes": 3}
    )
    twin = session.clone()
    result = session.run()
    assert [(e["step"], e["zone"]) for e in events(session, "score")] == [
        (600 * n, "ours") for n in (1, 2, 3)
    ]
    assert (result.winner, result.reason, result.steps, result.agent_steps) == (
        "a",
        "points",
        1800,
        8 * 1800,
    )
    twin.run(700)
    twin.world.delete_entity(twin.world.squad("A1").id)
    assert (twin.run().winner, twin.result.reason, twin.result.score["a"]) == ("b", "wipe", 1)

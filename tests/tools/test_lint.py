import numpy as np
import pytest

from highground.game import Setup
from highground.maps import Board, load_board
from highground.maps.board_file import board_text
from highground.systems.skirmish.scenario import rules_from
from highground.tools.arenas import generate_board
from highground.tools.lint.board import lint_board
from highground.tools.lint.cure import applied
from support import LAYOUTS, board, hexes, random_board, search, step_cost, touching

LEGS = {"ordinary": False, "jump": True}


def flower(ground, centre):
    return {centre, *touching(ground, centre)}


def reached(ground, jump, sides="ab"):
    fields = [search(ground, spawn, jump) for side in sides for spawn in ground.spawns[side]]
    return {place: min(f.get(place, 10**9) for f in fields) for place in set().union(*fields)}


def homeward(ground, jump):
    """The hexes from which some zone can be reached."""
    found = {place for centre in ground.zones for place in flower(ground, centre)}
    queue = list(found)
    for place in queue:
        for other in touching(ground, place):
            if other not in found and step_cost(ground, other, place, jump):
                found.add(other)
                queue.append(other)
    return found


def trapped(ground, jump):
    return reached(ground, jump).keys() - homeward(ground, jump)


def test_foundry_has_two_roofs_of_14_hexes_that_trap_only_jump():
    foundry = load_board("foundry")
    report = lint_board(foundry)
    assert [(trap.legs, len(trap.cells)) for trap in report.traps] == [("jump", 14)] * 2
    roofs = {place for place in hexes(foundry) if foundry.levels[place[::-1]] == 2}
    assert {place for trap in report.traps for place in trap.cells} == roofs
    assert report.findings == 2
    assert ((28, 10), (27, 10)) in report.traps[1].ways_in[:2]
    changes = [change for trap in report.traps for change in trap.cure.changes]
    assert len(changes) == 2
    assert lint_board(applied(foundry, changes)).findings == 0


def test_quarry_has_two_blocked_centres_and_nothing_else():
    report = lint_board(load_board("quarry"))
    assert (report.blocked_centres, report.findings) == ([(15, 7), (16, 12)], 2)


def test_lint_follows_the_rules_that_it_is_given():
    foundry = load_board("foundry")
    assert not lint_board(foundry, rules_from({"safe_drop": 2})).traps
    assert len(lint_board(foundry, rules_from({"climb_levels": 2})).traps) == 4


@pytest.mark.parametrize("seed", range(24))
def test_lint_agrees_with_an_independent_search_in_every_layout(seed):
    ground = random_board(seed)
    report, game = lint_board(ground, cures=0), Setup(map=ground).game
    assert report.blocked_centres == [z for z in ground.zones if ground.terrain[z[::-1]] >= 4]
    for (legs, jump), fairness in zip(LEGS.items(), report.fairness, strict=True):
        traps, lost = [trap for trap in report.traps if trap.legs == legs], trapped(ground, jump)
        assert sorted(place for trap in traps for place in trap.cells) == sorted(lost)
        field = game.goal_field([at for zone in ground.zones for at in flower(ground, zone)], legs)
        assert all(np.isinf(field[place[::-1]]) for place in lost)
        assert {way for trap in traps for way in trap.ways_in} == {
            (start, end)
            for start in reached(ground, jump).keys() - lost
            for end in lost.intersection(touching(ground, start))
            if step_cost(ground, start, end, jump)
        }
        for side in "ab":
            costs = reached(ground, jump, side)
            to_zones = [
                min((costs[at] for at in flower(ground, zone) if at in costs), default=None)
                for zone in ground.zones
            ]
            assert fairness.costs[side] == to_zones
            assert [
                z.zone for z in report.unreachable_zones if (z.legs, z.side) == (legs, side)
            ] == [number for number, cost in enumerate(to_zones, 1) if cost is None]
            assert [s.at for s in report.cut_off_spawns if (s.legs, s.side) == (legs, side)] == [
                spawn for spawn in ground.spawns[side] if spawn in lost
            ]


def test_a_cure_frees_what_it_claims_and_traps_nothing_else():
    traps = whole = 0
    for seed in range(16):
        ground = random_board(seed, 22, 16)
        before = {jump: trapped(ground, jump) for jump in LEGS.values()}
        for trap in lint_board(ground).traps[:4]:
            traps += 1
            if trap.cure:
                cured = applied(ground, trap.cure.changes)
                freed = homeward(cured, LEGS[trap.legs]).intersection(trap.cells)
                assert len(freed) == trap.cure.frees > 0
                assert all(trapped(cured, jump) <= lost for jump, lost in before.items())
                whole += len(freed) == len(trap.cells)
    assert whole >= 0.9 * traps > 30


@pytest.mark.parametrize(
    ("ground", "changes"),
    [
        ({"levels": "0 0 0 0 2"}, 1),
        ({"levels": "0 0 0 0 2 4"}, 2),
        ({"terrain": ". . . # . ."}, 1),
        ({"terrain": ". . . # w ."}, 2),
    ],
)
def test_a_cure_changes_no_more_hexes_than_it_must(ground, changes):
    spawns = [(1, 0)] if "levels" in ground else [(5, 0)]
    trap = lint_board(board(**ground, b=spawns, zones=[(0, 0)])).traps[0]
    assert (len(trap.cure.changes), trap.cure.frees) == (changes, len(trap.cells))


def test_a_wall_across_a_large_board_gets_one_door():
    terrain = np.zeros((256, 256), int)
    terrain[:, 128] = 5
    spawns = {"a": [(0, 0)], "b": [(255, 0)]}
    trap = lint_board(Board(0 * terrain, terrain, zones=[(200, 9)], spawns=spawns), cures=1).traps[
        0
    ]
    (door,) = trap.cure.changes
    assert (door.at[0], door.terrain, trap.cure.frees) == (128, "open", 128 * 256)


def test_an_unequal_board_is_a_finding_only_past_the_gap_that_is_allowed():
    ground = board(". . . . . . . . . .", zones=[(3, 0)])
    assert [item.gap for item in lint_board(ground).fairness] == [-3, -3]
    assert [lint_board(ground, max_gap=gap).findings for gap in (None, 3, 2)] == [0, 0, 2]


def test_with_no_zones_a_spawn_is_cut_off_if_it_reaches_no_enemy():
    report = lint_board(board(". # . .", a=[(0, 0), (2, 0)]))
    assert ({spawn.at for spawn in report.cut_off_spawns}, report.traps) == ({(0, 0)}, [])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("size", [(32, 20), (21, 15), (10, 10), (12, 25)])
def test_a_generated_board_is_symmetric_and_has_no_traps(layout, size):
    ground = generate_board(sum(size), *size, layout, units=4)
    assert (ground.width, ground.height, ground.layout) == (*size, layout)
    both = np.stack([ground.levels, ground.terrain])
    assert any((both == np.flip(both, axes)).all() for axes in ((1, 2), 1, 2))
    assert np.ptp(ground.levels) >= 2
    assert not lint_board(ground, max_gap=0).findings
    for jump in LEGS.values():
        assert not trapped(ground, jump)
    assert set(ground.zones) <= reached(ground, True, "a").keys() != set()


def test_a_seed_always_gives_the_same_board_and_another_seed_another():
    assert board_text(generate_board(7)) == board_text(generate_board("7"))
    assert (generate_board(7).levels != generate_board(8).levels).any()

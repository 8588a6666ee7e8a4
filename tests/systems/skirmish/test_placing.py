import pytest

from highground.game import InputError, Setup
from highground.maps import Board
from support import board, random_board, search

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def bare(seed):
    return random_board(seed, 18, 14).replace(zones=(), spawns={})


def march(ground, side, centre):
    fields = [search(ground, spawn, False) for spawn in ground.spawns[side]]
    return min(
        field[place] for field in fields for place in ground.flower(centre) if place in field
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_bare_map_gets_connected_spawns_and_zones_that_are_as_far_for_both(seed):
    with pytest.warns(UserWarning, match=r"placed what the map lacks: zones at \(.*side b at \("):
        ground = Setup(map=bare(seed), roster_b=["lancer"] * 5).game.board
    assert [len(ground.spawns[side]) for side in "ab"] == [3, 5]
    places = {*ground.zones, *ground.spawns["a"], *ground.spawns["b"]}
    for spawn in (ground.spawns["a"][0], ground.spawns["b"][0]):
        assert places <= search(ground, spawn, False).keys()
    gaps = [march(ground, "a", zone) - march(ground, "b", zone) for zone in ground.zones]
    assert max(map(abs, gaps)) <= 2
    assert abs(sum(gaps) / len(gaps)) < 1
    assert ground.distance(ground.spawns["a"][0], ground.spawns["b"][0]) >= 8


def test_what_an_imported_map_has_is_kept_and_the_rest_is_added():
    flat = [[0] * 20] * 9
    given = Board(flat, flat, zones=[(8, 4)], spawns={"b": [(1, 4)]}, imported=True)
    ground = Setup(map=given).game.board
    assert (ground.zones, ground.spawns["b"][0]) == (((8, 4),), (1, 4))
    assert all(ground.distance((1, 4), spawn) <= 1 for spawn in ground.spawns["b"])
    assert abs(march(ground, "a", (8, 4)) - march(ground, "b", (8, 4))) <= 1
    assert ground.distance((1, 4), ground.spawns["a"][0]) >= 10


def test_a_scenario_that_asks_for_no_zones_gets_none():
    assert Setup(map=bare(0), zones=[]).game.board.zones == ()


def test_a_map_with_no_room_says_so():
    cramped = board(". . . # . . . .").replace(spawns={})
    with pytest.raises(InputError, match="no room for 6 units: its connected ground is 4 hexes"):
        Setup(map=cramped)


def test_a_scenarios_legend_is_for_its_own_map(tmp_path):
    (tmp_path / "m.board").write_text("size 4 2\n" + 'hex 0 0 "ice:1" ""\n' * 8)
    (tmp_path / "s.toml").write_text('map = "m.board"\nlegend = { ice = "water" }')
    assert (Setup(tmp_path / "s.toml").game.board.terrain == 3).all()
    assert (Setup(tmp_path / "s.toml", legend="ice=rough").game.board.terrain == 1).all()
    assert Setup(tmp_path / "s.toml", map="quarry").game.board.name == "Quarry"
    with pytest.raises(InputError, match="only for Tiled maps and MegaMek boards"):
        Setup(legend="5=forest")

import numpy as np
import pytest
from scipy.sparse import lil_matrix
from scipy.sparse.csgraph import dijkstra

from highground.game import InputError, Session, Setup, run_batch
from highground.maps import Board
from highground.policies import Baseline, SafeApproach
from highground.systems.fields import NO_ROUTE
from support import board, hexes, random_board, search, step_cost, touching


def scipy_field(ground, goals, jump, outward):
    graph = lil_matrix((ground.width * ground.height,) * 2)
    for start in hexes(ground):
        for end in touching(ground, start):
            if cost := step_cost(ground, start, end, jump):
                graph[ground.cell(start), ground.cell(end)] = cost
    sources = [ground.cell(goal) for goal in goals if ground.terrain[goal[1], goal[0]] < 4]
    if not sources:
        return np.full(ground.levels.shape, np.inf)
    costs = dijkstra(graph.tocsr() if outward else graph.tocsr().T, indices=sources, min_only=True)
    return costs.reshape(ground.levels.shape)


@pytest.mark.parametrize("seed", range(24))
def test_goal_fields_equal_scipys_on_random_directed_boards(seed):
    ground = random_board(seed, width=5 + seed, height=14 - seed // 3)
    game, random = Setup(map=ground).game, np.random.default_rng(seed)
    for legs in ("ordinary", "jump"):
        for outward in (False, True):
            goals = [ground.hex(cell) for cell in random.integers(ground.levels.size, size=3)]
            for some in (goals[:1], goals):
                expected = scipy_field(ground, some, legs == "jump", outward)
                assert (game.goal_field(some, legs, outward=outward) == expected).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_goal_field_equals_a_forward_search_from_each_hex(seed):
    ground = random_board(seed, 8, 7)
    goal = ground.spawns["a"][0]
    field = Setup(map=ground).game.goal_field([goal], "jump")
    for column, row in hexes(ground):
        assert field[row, column] == search(ground, (column, row), True).get(goal, np.inf)


def test_uphill_is_not_downhill():
    game = Setup(map=board(levels="0 1 3"), roster_a=["lancer"], roster_b=["lancer"]).game
    assert game.goal_field([(1, 0)]).tolist() == [[2, 0, np.inf]]
    assert game.goal_field([(1, 0)], outward=True).tolist() == [[1, 0, np.inf]]
    assert game.goal_field([(2, 0)], "jump").tolist() == [[2, 1, 0]]


def test_costs_come_from_the_rules():
    ground = board(". r f ~ .", "0 0 0 0 1")
    rules = {"cost": {"open": 2, "rough": 3, "forest": 5, "water": 7}, "climb_cost": 11}
    game = Setup(map=ground, roster_a=["lancer"], roster_b=["lancer"], rules=rules).game
    assert game.goal_field([(0, 0)], outward=True).tolist() == [[0, 3, 8, 15, 28]]


def test_a_goal_off_the_board_is_refused():
    with pytest.raises(InputError, match="off the 32x20 board"):
        Setup().game.goal_field([(-1, 0)])


def test_caches_of_two_rows_give_the_same_matches_as_caches_that_hold_everything():
    setup = Setup("citadel", a="baseline", rules={"rounds": 6})
    cramped = setup.game.make_context()
    cramped.route_shelf.rows = cramped.sight_shelf.rows = 2
    roomy = run_batch(setup, range(40), threads=1)
    setup.game._of_thread.context = cramped
    assert (run_batch(setup, range(40), threads=1) == roomy).all()
    assert cramped.route_shelf.holder[1] > 0


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("policy", [Baseline, SafeApproach])
def test_on_a_large_board_routes_to_the_nearest_enemy_are_those_of_a_whole_field(seed, policy):
    """Sides begin near each other or far apart, on ground with cliffs, pits and long ways round."""
    random = np.random.default_rng(seed)
    levels = np.kron(random.choice(4, (12, 60), p=[0.5, 0.25, 0.15, 0.1]), np.ones((4, 4), int))
    terrain = random.choice(6, levels.shape, p=[0.6, 0.1, 0.1, 0.05, 0.05, 0.1])
    columns = {"a": 3, "b": (12, 60, 236)[seed % 3]}
    terrain[:, list(columns.values())] = 0
    spawns = {side: [(column, row) for row in (2, 20, 45)] for side, column in columns.items()}
    ground = Board(levels, terrain, zones=[(8, 20)], spawns=spawns)
    session = Session(Setup(map=ground, roster_a="combined", a="random", seed=seed))
    game, checked = session.game, 0
    assert game.context.is_large
    while view := session.decision:
        if view.offers_places:
            policy().scores(view)
            found = game.context.prospects
            legs = "jump" if view.unit.jump_jets.present else "ordinary"
            field = game.goal_field(map(view.hex, view.enemies), legs, outward=policy.outward)
            expected = np.minimum(field.flat[found.place[: found.count]], NO_ROUTE)
            assert found.enemy_route[: found.count].tolist() == expected.tolist()
            checked += 1
        session.step()
    assert checked > 20


def test_short_fields_give_the_same_matches_as_whole_ones():
    setup = Setup("citadel", a="baseline", b="goalpath")
    whole = run_batch(setup, range(40), threads=1)
    short = setup.game._of_thread.context = setup.game.make_context()
    short.is_large, short.route_shelf.rows = True, 5
    try:
        assert (run_batch(setup, range(40), threads=1) == whole).all()
    finally:
        del setup.game._of_thread.context
    assert whole["stalls"].any()

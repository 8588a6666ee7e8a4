import functools
from dataclasses import dataclass

import esper
import pytest

from highground.game import HighgroundError, InputError, PluginError, Session, Setup, System, replay
from highground.systems.skirmish import Callsign, Core, JumpJets, Legs, Position, Troopers
from highground.tools.conformance import check_ruleset
from support import events, place_of


@dataclass
class Mine:
    at: tuple[int, int]


class Scars:
    def __init__(self):
        self.by_round = {}


class Sprite:
    transient = True

    def __init__(self):
        self.handle = sys_handle


def sys_handle():
    pass


class Minefield(esper.Processor):
    """Each unit leaves a mine where its move began, and sets off any where it ends."""

    def __init__(self):
        self.blasts = 0

    def process(self, world):
        for event in world.new_events:
            if event["kind"] != "move" or event["unit"] not in world.units():
                continue
            unit = world.unit(event["unit"])
            for entity, mine in world.get_component(Mine):
                if world.board.distance(mine.at, place_of(unit)) <= 1:
                    self.blast(world, entity, unit.id)
            world.create_entity(Mine(tuple(event["path"][0])))

    def blast(self, world, mine, victim):
        self.blasts += 1
        world.delete_entity(mine)
        world.emit("blast", victim=victim)
        if not world.has_component(victim, Scars):
            world.add_component(victim, Scars())
        damage = world.hurt(victim, world.dice.integers(1, 4), "legs")
        world.component_for_entity(victim, Scars).by_round[world.turn.round] = damage


PLUGINS = [Mine, Scars, Minefield]


def mined(**keys):
    return Setup(systems=[System(Minefield(), after="movement")], **keys)


def test_a_component_is_a_view_of_the_bytes_that_kernels_read():
    session = Session(Setup())
    legs, whole = session.world.component_for_entity(6, Legs), session.world.entity(6)
    legs.health = 0
    assert whole.legs.health == session.decision.units[5].legs.health == 0
    session.run()
    assert events(session, "immobilised", unit="B3")
    assert not events(session, "move", unit="B3")


def test_queries_come_in_order_of_id_whatever_the_history():
    world = Session(Setup()).world
    for entity in (6, 4):
        world.add_component(entity, world.remove_component(entity, JumpJets))
    world.add_component(2, JumpJets())
    found = world.get_components(Callsign, Position, JumpJets)
    assert [entity for entity, _ in found] == [2, 4, 5, 6]
    assert found[1][1][1].column == 29


def test_views_follow_their_entity_as_rows_move_and_fail_once_it_is_gone():
    session = Session(Setup())
    world = session.world
    first, last = (world.component_for_entity(entity, Position) for entity in (1, 6))
    world.delete_entity(1)
    assert (last.column, last.row) == (29, 11)
    with pytest.raises(InputError, match="no entity 1"):
        first.column = 3
    assert world.spawn("rifle_squad", "a", at=(0, 0)) == 7
    assert list(world.units()) == ["A2", "A3", "B1", "B2", "B3", "A4"]
    assert world.component_for_entity(7, Troopers).count == 6
    session.run()
    assert events(session, "move", unit="A4")
    assert replay(session.to_bytes()).verified


def test_a_unit_destroyed_by_the_rules_takes_its_users_components_with_it():
    session = Session(Setup(seed=300000))
    for entity in session.world.get_entities():
        session.world.add_component(entity, Scars())
    session.run()
    assert events(session, "destroyed")
    living = [unit.id for unit in session.world.units().values()]
    assert [entity for entity, _ in session.world.get_component(Scars)] == living


def test_a_users_components_and_processor_take_part_and_survive_a_save_at_every_step():
    assert check_ruleset(mined(seed=2), PLUGINS) > 50
    session = Session(mined(seed=2))
    assert session.run().hash != Session(Setup(seed=2)).run().hash
    assert session.systems[2:4] == ["movement", "Minefield"]
    loaded = Session.from_bytes(session.to_bytes(), PLUGINS)
    assert loaded.world.get_component(Mine) == session.world.get_component(Mine) != []
    assert events(loaded, "blast")


def test_a_users_component_is_hashed_unless_it_is_transient():
    session = Session(Setup())
    plain = session.state_hash()
    session.world.add_component(1, Sprite())
    assert session.state_hash() == plain
    scars = Scars()
    session.world.add_component(1, scars)
    scarred = session.state_hash()
    scars.by_round[1] = 2
    assert len({plain, scarred, session.state_hash()}) == 3


def test_a_save_whose_system_is_missing_inspects_and_names_what_it_needs():
    session = Session(mined(seed=2))
    session.run()
    data = session.to_bytes()
    for attempt in (Session.from_bytes, replay):
        with pytest.raises(InputError, match="needs your own Mine, Minefield"):
            attempt(data)
    partial = Session.from_bytes(data, partial=True)
    assert (partial.result, partial.events()) == (session.result, session.events())
    with pytest.raises(InputError, match="needs your own"):
        partial.step()


def test_edits_from_outside_are_logged_so_the_match_still_replays():
    session = Session(Setup())
    session.run(10)
    mine = Mine((1, 1))
    entity = session.world.create_entity(mine)
    session.world.unit("B1").position.row = 0
    session.run(10)
    session.add_system(Minefield(), after="movement")
    mine.at = (15, 12)
    session.world.emit("taunt", text="ha")
    session.run(10)
    session.world.delete_entity(session.world.unit("A2").id)
    session.world.tally.score[1] += 5
    session.run()
    assert entity == 7
    assert replay(session.to_bytes(), PLUGINS).verified


@pytest.mark.parametrize("steps", range(0, 110, 3))
def test_any_unit_may_be_taken_away_or_killed_at_any_decision(steps):
    session = Session(Setup(seed=300000))
    session.run(steps)
    for entity in session.world.get_entities():
        twin = session.clone()
        twin.world.delete_entity(entity) if steps % 2 else twin.world.hurt(entity, 999)
        assert twin.decision is None or entity not in twin.decision.units["id"]
        assert twin.run().finished


def test_removing_a_whole_side_is_a_wipe_and_a_program_can_call_the_match():
    session = Session(Setup())
    for entity in (4, 5, 6):
        session.world.delete_entity(entity)
    assert (session.result.winner, session.result.reason) == ("a", "wipe")
    session = Session(Setup())
    session.world.finish("b")
    assert (session.run().winner, session.result.reason, session.steps) == ("b", "called", 0)
    assert replay(session.to_bytes()).verified


def teleport(place):
    def change(world):
        world.unit("A1").position.column, world.unit("A1").position.row = place

    return change


BAD_CHANGES = [
    (teleport((3, 2)), "entity 1 is in an impassable hex"),
    (teleport((40, 2)), "entity 1 is off the board"),
    (teleport((2, 200)), "entity 1 is off the board"),
    (teleport((2, 10)), "shares a hex"),
    (lambda world: world.remove_component(1, Position), "needs a Callsign, a Position"),
    (lambda world: world.remove_component(1, Core), "must be a mech"),
    (lambda world: setattr(world.unit("A1").legs, "health", 8), "above their maximum"),
    (lambda world: setattr(world.unit("A1").left_arm, "weapon", 99), "not in the catalog"),
    (lambda world: setattr(world.turn, "round", 8), "out of range"),
]


@pytest.mark.parametrize(("change", "message"), BAD_CHANGES)
def test_a_change_that_the_rules_cannot_play_is_undone(change, message):
    session = Session(Setup())
    before = session.to_bytes()
    session.world.create_entity(Mine((0, 0)))
    change(session.world)
    with pytest.raises(InputError, match=message):
        session.step()
    assert session.to_bytes() == before

    session.add_system(lambda world: change(world), after="orders", name="meddler")
    before = session.to_bytes()
    with pytest.raises(PluginError, match=f"after the system meddler, .*{message}"):
        session.step()
    assert session.to_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: setattr(world.unit("A1").legs, "health", -1), "must be from 0 to 999"),
        (lambda world: setattr(world.unit("A1").legs, "helth", 1), "did you mean 'health'"),
        (lambda world: setattr(world.unit("A1").position, "row", 1.5), "a whole number"),
        (lambda world: setattr(world.unit("A1"), "id", 9), "kept by the world"),
        (lambda world: setattr(world.game.rules, "rounds", 9), "rules of a match are fixed"),
        (lambda world: world.add_component(1, Legs(health=1)), "max_health must be from 1"),
        (lambda world: world.add_component(1, Mine(open)), "cannot be saved"),
        (lambda world: world.add_component(1, JumpJets), "add an instance"),
        (lambda world: world.add_component(99, Scars()), "no entity 99"),
        (lambda world: world.create_entity(Mine((0, 0)), Mine(open)), "cannot be saved"),
        (lambda world: world.spawn("courier", "a", (2, 9)), "is taken"),
        (lambda world: world.spawn("courier", "a", (3, 2)), "is in a wall"),
        (lambda world: world.spawn("curier", "a", (0, 0)), "did you mean 'courier'"),
        (lambda world: world.hurt(1, 1, "leg"), "did you mean 'legs'"),
        (lambda world: world.emit("note", what=object()), "plain data"),
    ],
)
def test_a_bad_write_is_refused_at_once(change, message):
    session = Session(Setup())
    before = session.to_bytes()
    with pytest.raises(InputError, match=message):
        change(session.world)
    assert session.to_bytes() == before


def test_a_system_that_raises_leaves_the_world_and_its_own_memory_as_they_were():
    class Faulty(Minefield):
        def blast(self, world, mine, victim):
            super().blast(world, mine, victim)
            raise RuntimeError("dud")

    faulty = Faulty()
    session = Session(Setup(seed=2, systems=[System(faulty, after="movement")]))
    saves = []

    def play():
        while True:
            saves.append(session.to_bytes())
            session.step()

    with pytest.raises(
        PluginError, match=r"Faulty raised RuntimeError \(test_world.py, line \d+\): dud"
    ):
        play()
    assert (session.to_bytes(), faulty.blasts) == (saves[-1], 0)


def test_a_built_in_system_can_be_replaced_by_name():
    def ceasefire(world):
        pass

    session = Session(Setup(roster_b="ranged"))
    session.add_system(ceasefire, replace="fire")
    session.run()
    assert not events(session, "fire")
    assert replay(session.to_bytes(), [ceasefire]).verified
    with pytest.raises(InputError, match="did you mean 'movement'"):
        session.add_system(Minefield(), after="movment")


def test_systems_placed_after_the_same_one_run_in_the_order_added():
    session, order = Session(Setup()), []

    def one(world):
        order.append(1)

    def two(world):
        order.append(2)

    session.add_system(one, after="fire")
    session.add_system(two, after="fire")
    session.step()
    assert order == [1, 2]


def test_a_system_whose_state_would_be_lost_is_refused():
    for system in (Minefield().process, functools.partial(print)):
        with pytest.raises(InputError, match="holds state that a save would lose"):
            Setup(systems=[system])


@pytest.mark.parametrize("system", ["casualties", "turns"])
def test_a_match_that_cannot_advance_says_so(system):
    session = Session(Setup())
    session.add_system(lambda world: None, replace=system)
    with pytest.raises(HighgroundError, match="not advancing"):
        session.run()


def test_queries_follow_changes_to_units_that_nothing_had_looked_at():
    session = Session(Setup(roster_a="melee", roster_b="melee"))
    world = session.world
    first, *others = world.get_entities()
    world.add_component(first, Mine((0, 0)))
    world.delete_entity(others.pop())
    new = world.spawn("rifle_squad", "a", (0, 0))
    assert [entity for entity, _ in world.get_component(JumpJets)] == [first, *others]
    assert [entity for entity, _ in world.get_components(Troopers, Position)] == [new]
    twin = session.clone().world
    assert [entity for entity, _ in twin.get_components(Mine, Legs)] == [first]
    assert Troopers in map(type, session.clone().world.components_for_entity(new))

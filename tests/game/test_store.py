import msgpack
import pytest

from highground.game import (
    Component,
    InputError,
    PluginError,
    Session,
    Setup,
    Store,
    System,
    bounded,
    kernel,
    replay,
    run_batch,
)
from highground.game.records import Array, array
from highground.game.savefile import seal
from highground.game.state import find
from highground.tools.conformance import check_ruleset
from support import events


class Steps(Component):
    taken: int = bounded(0, 1000)


class Footprint(Component):
    cell: int
    age: float


steps, footprints = Store(Steps), Store(Footprint)


@kernel
def track(match, arena):
    """Count each unit's moves, and keep a footprint of the last three."""
    if match.turn.work.move and find(match.units, match.turn.active) >= 0:
        steps.add(match, match.turn.active).taken += 1
        footprints.create(match).cell = match.turn.destination
        if footprints.count(match) > 3:
            footprints.remove(match, 0)
        newest = footprints.entity(match, footprints.count(match) - 1)
        is_last = footprints.find(match, newest) == footprints.count(match) - 1
        if not is_last or steps.find(match, newest) != -1:
            raise AssertionError("find disagrees with entity")


PLUGINS = [Steps, Footprint, track]


def tracked(**keys):
    return Setup(systems=[System(track, after="movement")], **keys)


def test_compiled_components_are_cloned_saved_hashed_and_batched():
    assert check_ruleset(tracked(seed=300000), PLUGINS, every=3) > 50
    assert (run_batch(tracked(), range(5))["hash"] != run_batch(Setup(), range(5))["hash"]).all()


def test_the_world_shows_what_a_kernel_adds_and_removes():
    session = Session(tracked(seed=300000))
    while session.step():
        world = session.world
        prints = [entity for entity, _ in world.get_component(Footprint)]
        assert world.get_entities() == [unit.id for unit in world.units().values()] + prints
    assert events(session, "destroyed")
    assert len(prints) == 3
    counted = dict(session.world.get_component(Steps))
    for name, unit in session.world.units().items():
        assert counted.pop(unit.id).taken >= len(events(session, "move", "boost", unit=name))
    assert not counted


def test_python_can_add_change_and_remove_them_and_the_match_replays():
    session = Session(tracked())
    world, mine = session.world, Steps(taken=100)
    world.add_component(1, mine)
    lone = world.create_entity(Footprint(age=2.5), Steps())
    session.run(2)
    assert mine.taken == 101
    assert session.decision.get_component(Steps)[0][1].taken == 101
    assert world.remove_component(lone, Footprint).age == 2.5
    session.run(2)
    world.delete_entity(lone)
    assert world.remove_component(1, Steps) is mine
    assert not world.entity_exists(lone)
    session.run()
    assert replay(session.to_bytes(), PLUGINS).verified


def test_a_save_holds_them_by_name_checks_them_and_says_what_it_needs():
    session = Session(tracked())
    session.run(10)
    document = msgpack.unpackb(session.to_bytes())
    assert document["world"]["compiled/1"] == {"Steps": {"taken": 2}}
    assert Session.from_bytes(session.to_bytes(), partial=True).needs == [
        "Footprint",
        "Steps",
        "track",
    ]
    del document["sha256"]
    document["world"]["compiled/1"]["Steps"]["taken"] = -1
    with pytest.raises(InputError, match=r"Steps\.taken must be from 0 to 1000"):
        Session.from_bytes(seal(document), PLUGINS)


def test_limits_and_bad_indices_are_errors_and_leave_the_match_intact():
    class Huge(Component):
        cells: Array[int] = array(100)

    with pytest.raises(InputError, match="more than the 56 bytes"):
        Store(Huge)

    @kernel
    def litter(match, arena):
        for _ in range(2000):
            footprints.create(match)

    session = Session(Setup(systems=[litter]))
    before = session.state_hash()
    with pytest.raises(PluginError, match="no room for more"):
        session.step()
    assert (session.state_hash(), len(session.world.get_entities())) == (before, 6)


def test_a_component_with_an_array_can_be_added_from_python_and_is_checked():
    class Trail(Component):
        cells: Array[int] = array(3, low=1, high=9)

    Store(Trail)
    world, trail = Session(Setup()).world, Trail()
    with pytest.raises(InputError, match=r"Trail\.cells\[0\] must be from 1 to 9"):
        world.create_entity(trail)
    for index in range(3):
        trail.cells[index] = index + 1
    assert list(world.component_for_entity(world.create_entity(trail), Trail).cells) == [1, 2, 3]


class Charge(Component):
    power: int

    def __init__(self, power):
        super().__init__(power=power)


def test_a_component_whose_constructor_needs_an_argument_is_added_saved_and_removed():
    session = Session(Setup())
    Store(Charge)
    entity = session.world.create_entity(Charge(3))
    world = Session.from_bytes(session.to_bytes(), [Charge]).world
    assert world.remove_component(entity, Charge).power == 3
    assert not world.has_component(entity, Charge)

import collections

import pytest

from highground.game import Session, Setup
from highground.game.inputs import merged
from support import SURE, board, duel, events, place_of, play

LANE = ". . . . . ."


def options(session):
    return [session.pending.describe(index) for index in range(len(session.pending.options))]


def in_contact(a="duelist", b="duelist", **changes):
    return duel(board(LANE, a=[(2, 0)], b=[(3, 0)]), a, b, **merged(SURE, changes))


@pytest.mark.parametrize(
    ("changes", "damage"),
    [({}, 3), ({"chassis.bulwark.armour": 9}, 1), ({"weapons.autocannon.pierce": 5}, 4)],
)
def test_armour_takes_from_each_hit_but_never_all_of_it(changes, damage):
    session = duel(board(LANE), **merged(SURE, changes))
    play(session, "stay", "fire at B1 (autocannon)")
    assert [event["amount"] for event in events(session, "damage")] == [damage, damage]
    assert session.world.unit("B1").core.health == 15 - 2 * damage
    assert session.result.damage == {"a": 2 * damage, "b": 0}


def test_hits_and_their_locations_come_at_the_stated_rates():
    tough = {"core": 999, "legs": 999, "arms": 999, "armour": 99}
    keys = {"chassis.bulwark": tough, "weapons.autocannon.shots": 20, "rules.rounds": 100}
    session = duel(board(LANE), **keys)
    while not session.finished:
        play(session, "stay", "fire at")
    assert sum(event["hits"] for event in events(session, "fire")) / 4000 == pytest.approx(
        0.6, abs=0.025
    )
    parts = collections.Counter(event["part"] for event in events(session, "damage"))
    shares = {part: count / parts.total() for part, count in parts.items()}
    expected = {"core": 0.5, "legs": 0.2, "left_arm": 0.15, "right_arm": 0.15}
    assert shares == pytest.approx(expected, abs=0.03)


def test_a_lost_arm_takes_its_weapon_and_passes_later_hits_to_the_core():
    session = duel(board(LANE))
    play(session, "stay")
    assert options(session)[2:] == ["fire at B1 (autocannon)", "fire at B1 (machine_gun)"]
    assert session.world.hurt(1, 50, "left_arm") == 6
    assert options(session)[2:] == ["fire at B1 (machine_gun)"]
    session.world.hurt(1, 2, "left_arm")
    assert session.world.unit("A1").core.health == 13


def test_a_squad_loses_a_trooper_to_each_hit_and_loses_fire_with_them():
    session = duel(board(LANE), "bulwark", "rifle_squad", **SURE)
    play(session, "stay", "fire at B1 (machine_gun)", "stay", "fire at A1 (rifles)")
    assert session.world.unit("B1").troopers.count == 2
    assert [event["rolls"] for event in events(session, "fire")] == [4, 2]


def test_a_blade_declares_three_strikes_and_the_defender_is_asked():
    session = in_contact()
    play(session, "stay", "attack B1 (blade)")
    assert (session.pending.side, session.pending.kind) == ("b", "defence")
    assert options(session) == ["parry", "counter A1 (blade)"]
    play(session, "parry")
    [exchange] = events(session, "exchange")
    assert (exchange["rolls"], exchange["hits"], exchange["parried"]) == (3, 3, 0)


@pytest.mark.parametrize(("defender", "parried"), [("duelist", 2), ("bulwark", 1)])
def test_each_parry_can_turn_one_hit(defender, parried):
    session = in_contact(b=defender, **{"rules.parry_percent": 100})
    play(session, "stay", "attack B1", "parry")
    assert len(events(session, "damage", unit="B1")) == 3 - parried


def test_a_counter_takes_every_strike_then_hits_back_and_is_no_exchange_of_its_own():
    session = in_contact(**{"rules.parry_percent": 100})
    play(session, "stay", "attack B1", "counter")
    assert [event["unit"] for event in events(session, "damage")] == ["B1"] * 3 + ["A1"] * 2
    assert session.result.exchanges == {"a": 1, "b": 0}


def test_the_dead_do_not_counter_and_a_death_is_credited_once():
    session = in_contact(**{"chassis.duelist.core": 2})
    play(session, "stay", "attack B1", "counter")
    assert not events(session, "counter")
    assert [(e["unit"], e["by"]) for e in events(session, "destroyed")] == [("B1", "A1")]
    assert (session.result.kills, session.result.damage) == ({"a": 1, "b": 0}, {"a": 2, "b": 0})


def test_a_counter_that_kills_is_credited_to_the_defender():
    session = in_contact("courier", **{"chassis.courier.core": 1})
    play(session, "stay", "attack B1 (unarmed)", "counter")
    assert (session.result.winner, session.result.kills) == ("b", {"a": 0, "b": 1})


def test_melee_needs_adjacency_at_any_difference_in_level():
    session = duel(board(levels="9 0 0", b=[(1, 0)]), "duelist")
    assert "attack B1 (blade)" in options(session)
    session = duel(board(". . ."), "duelist")
    play(session, "stay")
    assert "attack B1 (blade)" not in options(session)


def test_leaving_contact_offers_each_enemy_a_free_strike_before_the_move():
    ground = board(". . . . .\n . . . . .", a=[(2, 0)], b=[(3, 0), (2, 1)])
    session = duel(ground, "courier", "duelist duelist", **SURE)
    play(session, (0, 0))
    assert (session.pending.side, options(session)) == ("b", ["hold", "free strike at A1 (blade)"])
    play(session, "hold")
    assert session.pending.name(session.pending.unit) == "B2"
    play(session, "free strike")
    assert [event["kind"] for event in session.events()] == ["free_strike", "damage", "move"]
    assert session.pending.kind == "action"


def test_a_move_that_stays_in_contact_draws_no_free_strike():
    session = duel(board(". . . .\n . . . .", a=[(1, 0)], b=[(2, 0)]), "courier", "duelist")
    play(session, (1, 1))
    assert (session.pending.side, session.pending.kind) == ("a", "action")


def test_a_free_strike_that_takes_the_legs_stops_the_move():
    for seed in range(20):
        session = in_contact("courier", seed=seed, **{"rules.legs_percent": 50})
        session.world.unit("A1").legs.health = 1
        play(session, (0, 0), "free strike")
        crippled = session.world.unit("A1").legs.health == 0
        assert place_of(session.world.unit("A1")) == ((2, 0) if crippled else (0, 0))
        if crippled:
            return
    pytest.fail("no strike hit the legs")


def test_a_reaction_with_no_strikes_is_not_offered():
    session = in_contact(rules={"free_strikes": 0, "counter_strikes": 0})
    play(session, (0, 0), "boost", (2, 0), "stay", "attack A1")
    assert [event["kind"] for event in session.events()][:3] == ["move", "boost", "exchange"]


def test_a_unit_has_one_riposte_a_round():
    session = in_contact(**{"chassis.duelist.core": 99})
    play(session, (0, 0), "free strike", "boost", (2, 0), "stay", "hold")
    play(session, "stay", "attack B1")
    assert options(session) == ["parry", "counter A1 (blade)"]  # Round two restored it.
    ground = board(". . . . .", a=[(1, 0), (3, 0)], b=[(2, 0)])
    session = duel(
        ground, "duelist duelist", "duelist", **merged(SURE, {"chassis.duelist.core": 99})
    )
    play(session, "activate A1", "stay", "attack B1", "counter", "hold", "stay", "attack B1")
    assert (len(events(session, "exchange")), len(events(session, "counter"))) == (2, 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_tally_is_what_the_events_add_up_to(seed):
    session = Session(
        Setup("citadel", a="safeapproach", b="random" if seed % 2 else None, seed=seed)
    )
    result = session.run()

    def count(kind, key="unit"):
        named = [event[key] or "" for event in events(session, kind)]
        return {side: sum(name.startswith(side.upper()) for name in named) for side in "ab"}

    assert (result.kills, result.exchanges) == (count("destroyed", "by"), count("exchange"))
    assert (result.falls, result.stalls) == (count("fall"), count("stall"))
    assert result.score == {side: len(events(session, "score", side=side)) for side in "ab"}
    assert len(session.world.units()) == 6 - len(events(session, "destroyed"))

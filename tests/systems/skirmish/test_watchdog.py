from highground.game import Policy
from support import board, duel, events, play

LANE = ". " * 30


class Idle(Policy):
    def choose(self, view):
        return 0


def walk(session, *places):
    for place in places:
        play(session, place, "hold")


def stalls(session, unit="A1"):
    return [event["round"] for event in events(session, "stall", unit=unit)]


def against_idle(ground, a="bulwark", **keys):
    session = duel(ground, a, players=("human", Idle()), **keys)
    submit = session.submit
    session.submit = lambda index: (submit(index), session.run())
    return session


def test_shuffling_back_and_forth_is_a_stall():
    session = against_idle(board(LANE, zones=[(15, 0)]))
    walk(session, (2, 0), (0, 0), (2, 0), (3, 0))
    assert stalls(session) == [2, 3]


def test_slow_progress_is_no_stall():
    session = against_idle(board(LANE, zones=[(15, 0)]))
    walk(session, (1, 0), (1, 0), (2, 0), (2, 0), (3, 0))
    assert stalls(session) == []


def test_standing_in_a_zone_or_fighting_is_no_stall():
    session = against_idle(board(LANE, zones=[(1, 0)]))
    walk(session, "stay", "stay", "stay")
    assert stalls(session) == []
    session = against_idle(board(". . . . ."))
    play(session, *["stay", "fire at B1 (machine_gun)", "stay", "hold"] * 2, "stay", "hold")
    assert stalls(session) == [5]


def test_chasing_a_faster_runner_is_no_stall():
    session = duel(board(LANE, b=[(8, 0)]), "bulwark", "courier")
    walk(session, (1, 0), (13, 0), (2, 0), (18, 0), (3, 0), (23, 0))
    assert (stalls(session), stalls(session, "B1")) == ([], [2, 3])


def test_circling_a_roof_is_a_stall_and_strands_the_unit_once():
    session = against_idle(board(levels="0 2 2 2 2 2 2 2" + " 0" * 20, zones=[(12, 0)]), "duelist")
    walk(session, (1, 0), (3, 0), (5, 0), (7, 0))
    assert stalls(session) == [2, 3, 4]
    assert [(e["round"], e["at"]) for e in events(session, "stranded", unit="A1")] == [(1, [1, 0])]


def test_queueing_behind_friends_who_fill_every_nearer_hex_is_no_stall():
    def rear_stalls(front):
        ground = board(LANE, a=[(0, 0), (1, 0), front], zones=[(15, 0)])
        keys = {"chassis.bulwark.move": 2, "rules.rounds": 2}
        session = duel(ground, "bulwark " * 3, players=(Idle(), Idle()), **keys)
        session.run()
        return stalls(session)

    assert rear_stalls(front=(2, 0)) == []
    assert rear_stalls(front=(3, 0)) == [2]


def test_losing_its_legs_makes_a_unit_immobilised_and_not_stranded():
    session = against_idle(board(levels="5 0 5 5 5" + " 5" * 20, zones=[(12, 0)]))
    play(session, (1, 0))
    assert len(events(session, "immobilised", unit="A1")) == 1
    assert session.result.stranded["a"] == 0


def test_with_no_zones_nobody_is_stranded():
    session = against_idle(board(levels="0 2 0 0 0 0 0 0 0 0"), "duelist")
    walk(session, (1, 0))
    assert session.result.stranded == {"a": 0, "b": 0}

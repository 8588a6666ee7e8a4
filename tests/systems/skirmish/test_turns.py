from support import SURE, board, duel, events, play

FIELD = "\n".join([". " * 24] * 3)


def activations(session):
    """Play on with nobody moving, and list who was asked to move."""
    names = []
    while view := session.pending:
        if view.kind == "move":
            names.append(view.name(view.unit))
        session.submit(0)
    return " ".join(names)


def test_sides_alternate_and_the_larger_finishes_the_round():
    ground = board(FIELD, a=[(0, 0), (0, 1), (0, 2)])
    assert (
        activations(duel(ground, "lancer " * 3, rules={"rounds": 2})) == "A1 B1 A2 A3 A1 B1 A2 A3"
    )
    assert activations(duel(ground, "lancer " * 3, rules={"rounds": 1}, first="b")) == "B1 A1 A2 A3"


def test_a_match_is_seven_rounds_from_one_and_a_tie_is_a_draw():
    session = duel(board(FIELD))
    activations(session)
    assert [event["round"] for event in events(session, "round_end")] == [1, 2, 3, 4, 5, 6, 7]
    result = session.result
    assert (result.finished, result.winner, result.reason) == (True, None, "draw")
    assert (result.activations, result.decisions, result.steps) == (14, 28, 28)


def test_the_side_with_more_units_in_a_flower_scores_it_even_with_a_blocked_centre():
    terrain = FIELD.replace("\n. . ", "\n. # ", 1)
    a, b = [(1, 0), (0, 1), (10, 1), (15, 1)], [(2, 1), (11, 1), (20, 0)]
    ground = board(terrain, a=a, b=b, zones=[(1, 1), (10, 1), (20, 1), (17, 1)])
    session = duel(ground, "lancer " * 4, "lancer " * 3, rules={"rounds": 1, "zone_points": 3})
    activations(session)
    assert [(event["side"], event["zone"]) for event in events(session, "score")] == [
        ("a", 1),
        ("b", 3),
    ]
    assert session.result.score == {"a": 3, "b": 3}


def test_points_decide_a_match_that_goes_the_distance():
    session = duel(board(FIELD, zones=[(23, 2)]))
    activations(session)
    assert (session.result.winner, session.result.reason) == ("b", "points")


def test_a_wipe_wins_whatever_the_score():
    session = duel(board(". . . . .", zones=[(4, 0)]), **SURE)
    play(session, *["stay", "hold"] * 6, *["stay", "fire at B1 (autocannon)", "stay", "hold"] * 2)
    play(session, "stay", "fire at B1 (autocannon)")
    result = session.result
    assert (result.winner, result.reason, result.score) == ("a", "wipe", {"a": 0, "b": 5})

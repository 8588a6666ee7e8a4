"""A session inside your own game loop: you answer side a, and the engine plays side b.

Run it with --ask to make the picks yourself. Otherwise a few lines stand in for the player.
"""

import sys

from highground.game import InputError, Session, Setup
from highground.policies import SafeApproach


def ask_the_player(decision):
    for index in range(len(decision.options)):
        print(f"{index:4}  {decision.describe(index)}")
    answer = input(f"Round {decision.round}, {decision.kind}> ")
    return int(answer) if answer.isdigit() else -1


def stand_in(decision):
    if decision.kind == "defence":
        return 0  # Always parry.
    return SafeApproach(aggression=0.6).choose(decision)


def draw(event):
    """A real game would start an animation here."""
    if event["kind"] in ("move", "boost"):
        print(f"{event['unit']} walks {' '.join(f'{c},{r}' for c, r in event['path'])}")
    elif event["kind"] == "destroyed":
        print(f"{event['unit']} explodes")


def main(player):
    session = Session(Setup("quarry", a="human", b="safeapproach", seed=7))
    drawn = 0
    while not session.finished:  # One frame.
        if session.pending is None:
            session.step()
        else:
            try:
                session.submit(player(session.pending))
            except InputError as error:  # Nothing has changed, so the next frame asks again.
                print(error)
        for event in session.events(since=drawn):
            draw(event)
            drawn += 1
    print(f"Winner: {session.result.winner}, score {session.result.score}")


if __name__ == "__main__":
    main(ask_the_player if "--ask" in sys.argv else stand_in)

"""A session in words, and as JSON."""

from collections.abc import Mapping

from highground.game import Result, Session
from highground.game.inputs import Document
from highground.tools.text.layout import table
from highground.tools.text.patrol import PatrolTeller
from highground.tools.text.skirmish import SkirmishTeller
from highground.tools.text.teller import Teller

_TELLERS: Mapping[str, type[Teller]] = {"skirmish": SkirmishTeller, "patrol": PatrolTeller}
_REASONS = {"wipe": "by a wipe", "points": "on points", "called": "as the match was called"}


def summary(session: Session) -> Document:
    return {
        **session.result,
        "ruleset": session.game.ruleset.name,
        "scenario": session.scenario,
        "seed": session.seed,
        "policies": session.policies,
    }


def verdict_of(result: Result) -> str:
    if not result.finished:
        text = "The match goes on"
    elif result.winner is None:
        text = "A draw"
    else:
        text = f"{result.winner.upper()} wins {_REASONS.get(result.reason or '', '')}".rstrip()
    if "score" in result:
        text += f", A {result.score['a']} to B {result.score['b']}"
    return text


def outcome(result: Result) -> str:
    return f"{verdict_of(result)}, after {result.steps} steps. Hash {result.hash}."


def teller_of(session: Session) -> Teller:
    return _TELLERS.get(session.game.ruleset.name, Teller)(session)


def account(session: Session, since: int) -> list[str]:
    """The set-up, the events from an index on, and how things stand."""
    teller = teller_of(session)
    result = session.result
    counts = [
        (name, count["a"], count["b"]) for name, count in result.items() if isinstance(count, dict)
    ]
    return [
        *teller.heading(),
        *teller.story(session.events(since)),
        "",
        *teller.position(),
        "",
        *table([("", "A", "B"), *counts], "<>>"),
        "",
        outcome(result),
    ]

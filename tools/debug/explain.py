"""One decision's options as a policy ranks them, term by term.

It works on a re-run of the save, which is then thrown away.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from highground.game import CompiledPolicy, InputError, Policy
from highground.game.inputs import StrPath, located
from highground.game.player import Player, PolicyLike
from highground.game.plugins import Plugins, failure
from highground.game.runner import STEP
from highground.game.savefile import read_save
from highground.game.verify import Rerun
from highground.policies.scored import Scored
from highground.policies.scorer import POINT, TERMS, weigh
from highground.systems.fields import NO_ROUTE
from highground.systems.skirmish import Act, SkirmishView
from highground.tools.debug.decisions import moments, policy_at, select, view_at
from highground.tools.debug.memory import as_it_was

NO_ROUTE_WORDS = "no route"
_NOT_AS_IT_WAS = (
    "Made anew, it plays otherwise, so these scores are not from its memory at this step."
)


class Option(Struct, omit_defaults=True):
    """A place has `at`, and an attack `expected_damage`."""

    index: int
    option: str
    taken: bool
    rank: int | None  # From 1; None if the policy gives it no score.
    score: float | None
    terms: dict[str, float] = {}
    routes: dict[str, int | str] = {}  # To the nearest enemy and zone, as the policy measures.
    stand_ins: dict[str, int | str] = {}  # For no route: a straight distance, or "penalty".
    excluded: str | None = None  # Why the policy never takes it.
    at: tuple[float, float] | None = None
    trap: bool = False  # In truth no safe route leads from it to a zone.
    expected_damage: float | None = None


class Ranking(Struct):
    policy: str
    pick: int | None  # What it would take; None if that is not known.
    options: list[Option]  # The best first.
    caveat: str | None = None  # Why the scores may not be what decided.

    @property
    def is_scored(self) -> bool:
        return self.options[0].score is not None


class Explanation(Struct):
    step: int
    side: str
    unit: str | None
    kind: str
    taken: int | None  # None if the save was made before it was answered.
    played: Ranking
    others: list[Ranking]
    also_deciding: list[str]  # Other units that decided in the same step.
    view: Any


def explain(
    path: StrPath,
    step: int | None = None,
    *,
    unit: str | None = None,
    others: Sequence[PolicyLike] = (),
    plugins: Iterable[Any] = (),
) -> Explanation:
    """`others` are policies to rank the same options. For `step` and `unit`, see `select`."""
    found = Plugins(plugins)
    with located(path):
        save = read_save(path)
        rerun = Rerun(save, found)
        every = moments(rerun)
        moment = select(every, rerun.runner.words[STEP], step, unit)
        view = view_at(Rerun(save, found), moment)
        name, policy = policy_at(save, found, view.side, moment.passes)
        doubt = None
        if policy is not None and moment.pick is not None and _may_remember(policy):
            then = as_it_was(policy, Rerun(save, found), view.side, moment.passes)
            policy, doubt = (policy, _NOT_AS_IT_WAS) if then is None else (then, None)
    rankings = [ranking_of(view, name, policy, moment.pick, doubt)]
    for other in others:
        with located("--as"):
            player = scoring_player(other, save.ruleset)
        rankings.append(ranking_of(view, player.describe(), player.policy, moment.pick))
    fellows = (item.unit for item in every if item.step == moment.step and item.unit != moment.unit)
    return Explanation(
        moment.step,
        view.side,
        moment.unit,
        getattr(view, "kind", "option"),
        moment.pick,
        rankings[0],
        rankings[1:],
        [name for name in fellows if name],
        view,
    )


def scoring_player(given: PolicyLike, ruleset: str) -> Player:
    player = Player.of(given, ruleset)
    if not hasattr(player.policy, "scores"):
        raise InputError(f"{player.name} has no `scores` method, so it ranks nothing")
    return player


def _may_remember(policy: Policy) -> bool:
    """Whether it has scores that its attributes could sway."""
    is_compiled = isinstance(policy, CompiledPolicy) and policy.is_compiled
    return hasattr(policy, "scores") and not is_compiled


def ranking_of(
    view: Any, name: str, policy: Policy | None, taken: int | None, doubt: str | None = None
) -> Ranking:
    options = [
        Option(index, view.describe(index), index == taken, None, None)
        for index in range(len(view.options))
    ]
    _add_facts(view, options)
    pick, stream = None, view.rng._stream
    draws = int(stream["draws"])
    is_scorers = isinstance(policy, Scored) and type(policy).choose is Scored.choose
    try:
        if isinstance(policy, Scored) and is_scorers:
            pick = policy.choose(view)
        if view.offers_places and hasattr(policy, "scores"):
            _add_scores(view, policy, options)
    except Exception as error:
        raise failure(f"reading the scores of {name}", error) from error
    if view.offers_places and isinstance(policy, Scored):
        _add_routes(view, policy, options)

    def order(item: Option) -> tuple[float, bool, bool, float]:
        score = -math.inf if item.score is None else item.score
        return score, item.index == pick, item.taken, item.expected_damage or 0

    options.sort(key=order, reverse=True)
    for rank, option in enumerate(options, 1):
        option.rank = None if option.score is None else rank
    caveat = None
    if stream["draws"] != draws:
        stream["draws"], pick = draws, None
        caveat = "Its scores draw random numbers, so these are not the ones that it used."
    elif options[0].rank and doubt:
        caveat, pick = doubt, None
    elif options[0].rank and not is_scorers:
        caveat = "It has a `choose` of its own, which need not follow these scores."
    return Ranking(name, pick, options, caveat)


def _add_facts(view: Any, options: list[Option]) -> None:
    """What is so whoever plays."""
    if view.offers_places and {"column", "row"} <= set(view.options.dtype.names or ()):
        for option, place in zip(options, view.options[["column", "row"]].tolist(), strict=True):
            option.at = place
    if not isinstance(view, SkirmishView):
        return
    if not view.offers_places:
        for option, damage in zip(options, view.expected_damage().tolist(), strict=True):
            option.expected_damage = damage or None
    elif view.board.zones:
        goals = map(view.board.hex, view.board.zone_cells(*view.board.zones))
        for option, cost in zip(options, view.routes(*goals).tolist(), strict=True):
            option.trap = math.isinf(cost)


def _add_scores(view: Any, policy: Any, options: list[Option]) -> None:
    table = policy.scores(view)
    names = [name for name in table.dtype.names if table.dtype[name].kind in "biuf"]
    for option, row in zip(options, table[names].tolist(), strict=True):
        terms = dict(zip(names, map(float, row), strict=True))
        score = terms.pop("score")
        if math.isfinite(score):
            option.score, option.terms = score, terms
        elif isinstance(view, SkirmishView) and view.options[option.index]["act"] == Act.FALL:
            option.excluded = "a fall"
        else:
            option.excluded = "barred"


def _add_routes(view: Any, policy: Scored, options: list[Option]) -> None:
    """Scoring leaves the facts that it weighed in the context's prospects."""
    usual = policy._usual_terms(view)
    _, context, seat = policy._arguments(view)
    prospects = context.prospects
    weights = weigh(prospects, seat)
    for goal, exists in (("enemy", prospects.has_enemies), ("zone", prospects.has_zones)):
        costs = prospects[f"{goal}_route"][: prospects.count if exists else 0].tolist()
        term = f"{goal}_approach"
        for option, cost in zip(options, costs, strict=False):
            option.routes[goal] = NO_ROUTE_WORDS if cost == NO_ROUTE else cost
            points = usual[option.index, TERMS.index(term)]
            if cost == NO_ROUTE and math.isfinite(points):
                used = round(-points * POINT / getattr(weights, term))
                option.stand_ins[goal] = "penalty" if used == prospects.penalty else used

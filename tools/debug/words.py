"""Explanations and differences in words."""

from collections.abc import Iterator

from highground.tools.debug.diff import Difference, Parting
from highground.tools.debug.explain import NO_ROUTE_WORDS, Explanation, Option, Ranking

Row = list[str]

_HEADINGS = {"enemy_approach": "enemy", "zone_approach": "zone"}
_QUESTIONS = {
    "unit": "chooses a unit",
    "move": "chooses a move",
    "boost": "chooses a Boost",
    "action": "chooses an action",
    "free_strike": "may take a free strike",
    "defence": "defends",
    "orders": "chooses its orders",
}
_MOST_DIFFERENCES = 12


def heading(found: Explanation) -> str:
    who = found.unit or f"side {found.side}"
    question = _QUESTIONS.get(found.kind, "decides")
    return f"Step {found.step}: {who} {question}, from {len(found.played.options)} options"


def ranking_rows(ranking: Ranking, top: int, marked: set[int | None]) -> list[Row]:
    """A table of the `top` best options, and any `marked` ones below them."""
    terms = list(ranking.options[0].terms)
    goals = list(ranking.options[0].routes)
    has_damage = any(option.expected_damage for option in ranking.options)
    columns = ["score"] * ranking.is_scored + [_HEADINGS.get(term, term) for term in terms]
    columns += [f"to {goal}" for goal in goals] + ["damage"] * has_damage
    rows = [["", "option", *columns, ""]]
    for place, option in enumerate(ranking.options):
        if place < top or option.index in marked:
            numbers = [option.score] * ranking.is_scored + [option.terms.get(key) for key in terms]
            cells = [*map(_points, numbers), *(_route(option, goal) for goal in goals)]
            cells += [_points(option.expected_damage)] * has_damage
            rows.append([str(option.rank or ""), option.option, *cells, _remarks(option, ranking)])
    return rows


def _points(value: float | None) -> str:
    return "" if value is None else f"{value:z.2f}"


def _route(option: Option, goal: str) -> str:
    stand_in = f" ({option.stand_ins[goal]})" if goal in option.stand_ins else ""
    return f"{option.routes.get(goal, '')}{stand_in}"


def _remarks(option: Option, ranking: Ranking) -> str:
    remarks = {
        "taken": option.taken,
        "its pick": option.index == ranking.pick and not option.taken,
        "TRAP": option.trap,
        f"never: {option.excluded}": option.excluded,
    }
    return ", ".join(remark for remark, holds in remarks.items() if holds)


def reasons(ranking: Ranking, taken: int | None) -> Iterator[str]:
    """What decided between the policy's pick and the option that one would ask about."""
    if ranking.caveat:
        yield ranking.caveat
    if ranking.caveat or not ranking.is_scored:
        return
    best, *rest = ranking.options
    rival = next((option for option in rest if option.index == taken), None)
    if rival is None and best.trap:
        rival = next((option for option in rest if not option.trap and option.rank), None)
    if best.trap:
        yield "Its pick is a TRAP: no safe route leads from there to a zone."
    for goal, used in best.stand_ins.items():
        instead = "a penalty" if used == "penalty" else f"the straight distance, {used},"
        yield f"It finds no route from there to any {goal}, and scores {instead} instead."
    rival = rival or next((option for option in rest if option.rank), None)
    if rival is None:
        return
    if rival.score is None or best.score is None:
        why = "it never takes a fall" if rival.excluded == "a fall" else "it is barred"
        lost = rival.routes.get("zone") == NO_ROUTE_WORDS
        yield f'It rejects "{rival.option}": {why}{", having no route to a zone" * lost}.'
        return
    gains = {term: best.terms[term] - rival.terms[term] for term in best.terms}
    parts = [
        f"{_HEADINGS.get(term, term)} {gain:+.2f}" for term, gain in gains.items() if round(gain, 2)
    ]
    if best.score == rival.score:
        yield f'Its pick ties with "{rival.option}", and comes first in its order of places.'
    else:
        lead = best.score - rival.score
        how = f"{lead:.2f}: {', '.join(parts)}" if parts else f"{lead:.2g}"
        yield f'Its pick beats "{rival.option}" by {how}.'


def parting_lines(names: tuple[str, str], setup: list[Difference], parting: Parting) -> list[str]:
    lines = ["The set-ups differ:", *_listed(setup, with_entity=False)] if setup else []
    if parting.step is None:
        return [*lines, "The runs are the same at every step."]
    first = parting.differences[0]
    lines.append(f"The runs part at step {parting.step}, in {first.entity} {first.field}.")
    if parting.picks[0] != parting.picks[1]:
        picks = zip(names, parting.picks, strict=True)
        lines += [f"  {name}: {pick or 'no decision'}" for name, pick in picks]
    return [*lines, "What differs there:", *_listed(parting.differences, with_entity=True)]


def _listed(differences: list[Difference], with_entity: bool) -> list[str]:
    lines = []
    for item in differences[:_MOST_DIFFERENCES]:
        one, other = map(repr, item.values)
        values = f"{one} against {other}" if len(one + other) < 120 else "long values that differ"
        lines.append(f"  {f'{item.entity} ' * with_entity}{item.field}: {values}")
    rest = len(differences) - _MOST_DIFFERENCES
    return lines + [f"  and {rest} more, which --json lists"] * (rest > 0)

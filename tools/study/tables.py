"""A study's figures in words and tables, for the terminal and the report alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from highground.tools.study.ledger import CHECK_EVERY

Figures = Mapping[str, Any]
_FAILURES_SHOWN = 5
_UNKNOWN = "-"


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # How many columns are text, before those that are numbers.


def share(score: float | None) -> str:
    return _UNKNOWN if score is None else f"{score:.1%}"


def estimate(found: Figures) -> str:
    if found["score"] is None:
        return _UNKNOWN
    low, high = found["interval"]
    return f"{found['score']:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def _signed(elo: float) -> str:
    return f"{round(elo):+d}"


def _elo(elo: float | None, interval: Sequence[float | None]) -> str:
    low, high = interval
    if low is not None and high is not None and elo is not None:
        return f"{_signed(elo)} ({_signed(low)} to {_signed(high)})"
    if low is not None:
        return f"above {_signed(low)}"
    return _UNKNOWN if high is None else f"below {_signed(high)}"


def _test(test: Figures) -> str:
    accepted = test["accepted"]
    verdict = f"accepts {test[accepted]:g} Elo" if accepted else "undecided"
    return f"{verdict}, LLR {test['llr']:.2f}"


def heading(figures: Figures) -> str:
    count = len(figures["matchups"])
    played = figures["ruleset" if "map" in figures["matchups"][0]["conditions"] else "scenario"]
    return (
        f"{figures['matches']:,} matches of {played}"
        + (f" in {count:,} matchups" if count > 1 else "")
        + f", from seed {figures['seed']}. Each seed is played twice, with the "
        + ("policies" if figures["compare"] == "policy" else "rosters")
        + " swapped."
    )


def verdict(figures: Figures) -> str:
    """The answer in one sentence, which claims no more than the interval does."""
    ranked = [rating["name"] for rating in figures["ratings"]]
    if not ranked:
        return "There is no result: no pair has been played without an error."
    best, second = ranked[:2]
    cell = next(c for c in figures["matrix"] if {c["one"], c["other"]} == {best, second})
    low, high = cell["interval"]
    if not (low > 0.5 if cell["one"] == best else high < 0.5):
        if len(ranked) > 2:
            return f"{best} rates highest, but these matches do not show that it beats {second}."
        return f"These matches do not tell {cell['one']} and {cell['other']} apart."
    if len(ranked) > 2:
        return f"{best} rates highest, and beats {second}, which is next."
    return f"{best} is better than {second}."


def cautions(figures: Figures) -> Iterator[str]:
    if not figures["finished"]:
        yield "The study is unfinished: the command that began it resumes it."
    if figures["errors"]:
        yield (
            f"{figures['errors']:,} of the matches failed. Their pairs are left out of every "
            "score, which flatters a policy that fails when it is losing."
        )
    if abandoned := sum(matchup["abandoned"] for matchup in figures["matchups"]):
        yield (
            f"Gave up on {abandoned} of the matchups, as each of the first {CHECK_EVERY} pairs "
            "hung. If a policy is only slow, start again with a longer --timeout."
        )
    if figures["matchups"][0]["sprt"]:
        yield "A test that stops early overstates the score: trust its verdict over the interval."


def overview(figures: Figures) -> Table:
    rows = []
    if "score" in figures:
        rows += [
            (f"Score of {figures['contestants'][0]}", estimate(figures)),
            ("Elo", _elo(figures["elo"], figures["elo_interval"])),
            ("Pairs by wins: 0, 0.5, 1, 1.5, 2", ", ".join(map(str, figures["pentanomial"]))),
        ]
    if test := figures.get("sprt"):
        rows.append((f"SPRT of {test['elo0']:g} against {test['elo1']:g} Elo", _test(test)))
    rows.append(("Score of side A", estimate(figures["side_advantage"])))
    if figures["first_advantage"]:
        rows.append(("Score of going first", estimate(figures["first_advantage"])))
    rows += [("Draws", share(figures["draw_rate"])), ("Errors", f"{figures['errors']:,}")]
    matchups = figures["matchups"]
    fixed = matchups[0]["conditions"].items()
    rows += [(name.capitalize(), value) for name, value in fixed if name not in figures["sweeps"]]
    return Table("Results, with 95% intervals", (), rows, 2)


def cells(figures: Figures) -> dict[tuple[str, str], Figures]:
    """The matrix, both ways round."""
    found: dict[tuple[str, str], Figures] = {}
    for cell in figures["matrix"]:
        (low, high), score = cell["interval"], cell["score"]
        mirror = {"score": None if score is None else 1 - score, "interval": [1 - high, 1 - low]}
        found |= {(cell["one"], cell["other"]): cell, (cell["other"], cell["one"]): mirror}
    return found


def matrix(figures: Figures) -> Table:
    names, found = figures["contestants"], cells(figures)
    rows = [[a, *("" if a == b else estimate(found[a, b]) for b in names)] for a in names]
    return Table("Score of each row against each column", ["", *names], rows)


def ratings(figures: Figures) -> Table:
    rows = [(item["name"], _elo(item["elo"], item["interval"])) for item in figures["ratings"]]
    return Table("Ratings, in Elo about their mean", (), rows)


def _counts(means: Mapping[str, float | None]) -> list[str]:
    return [_UNKNOWN if mean is None else f"{mean:,.2f}" for mean in means.values()]


def _counted(figures: Figures) -> list[str]:
    """A tally's `score` is points, which a study's score is not."""
    return ["points" if name == "score" else name for name in figures["per_match"]["sides"]["a"]]


def per_match(figures: Figures) -> Table:
    means = figures["per_match"]
    rows = [[name, *_counts(own)] for name, own in means["contestants"].items()]
    rows += [[f"side {side.upper()}", *_counts(own)] for side, own in means["sides"].items()]
    return Table("Mean counts in a match", ["", *_counted(figures)], rows)


def sweep_scores(figures: Figures, axis: str) -> Table:
    names = figures["contestants"][: 1 if "score" in figures else None]
    rows = [
        [level["value"], *(estimate(level["scores"][name]) for name in names)]
        for level in figures["sweeps"][axis]
    ]
    return Table(f"Score against the rest, by {axis}", ["", *names], rows)


def sweep_character(figures: Figures, axis: str) -> Table:
    advantages = {"side A": "side_advantage", "going first": "first_advantage"}
    advantages = {title: key for title, key in advantages.items() if figures[key]}
    rows = []
    for level in figures["sweeps"][axis]:
        a, b = level["per_match"]["sides"].values()
        both = {name: None if a[name] is None else a[name] + b[name] for name in a}
        scores = [estimate(level[key]) for key in advantages.values()]
        rows.append([level["value"], *scores, share(level["draw_rate"]), *_counts(both)])
    header = ["", *advantages, "draws", *_counted(figures)]
    return Table(f"Advantages, and both sides' counts in a match, by {axis}", header, rows)


def matchups(figures: Figures) -> Table:
    axes, tested = list(figures["sweeps"]), bool(figures["matchups"][0]["sprt"])
    rows = [
        [
            *(item["one"], item["other"], *(item["conditions"][axis] for axis in axes)),
            *(f"{item['pairs']:,}", f"{item['errors']:,}", estimate(item)),
            _elo(item["elo"], item["elo_interval"]),
            *([_test(item["sprt"])] if tested else []),
        ]
        for item in figures["matchups"]
    ]
    header = ["", "against", *axes, "pairs", "errors", "score", "Elo", *["SPRT"] * tested]
    return Table("Each matchup", header, rows, 2 + len(axes))


def failures(figures: Figures) -> Table:
    rows = [
        (str(item["match"]), str(item["seed"]), " ".join(item["message"].split())[:300])
        for item in figures["failures"][:_FAILURES_SHOWN]
    ]
    return Table("The first errors", ("match", "seed", "message"), rows, 3)


def in_brief(figures: Figures) -> Iterator[Table]:
    """What a terminal has room for."""
    yield overview(figures)
    if len(figures["contestants"]) > 2:
        yield from (matrix(figures), ratings(figures))
    yield per_match(figures)
    yield from (sweep_scores(figures, axis) for axis in figures["sweeps"])
    if len(figures["matchups"]) > 1 and figures["matchups"][0]["sprt"]:
        yield matchups(figures)
    if figures["failures"]:
        yield failures(figures)

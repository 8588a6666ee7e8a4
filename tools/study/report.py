"""The HTML report. It is built as a tree, so users' text cannot become markup."""

import base64
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from highground.game import InputError
from highground.tools.study import plots, tables
from highground.tools.study.heat import MAX_MAPS, heat_maps
from highground.tools.study.matches import Matches
from highground.tools.study.tables import Figures, Table

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2530; background: white;
       max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #d5dae0 }
img { max-width: 100% } figure { margin: 1rem 0 }
caption, figcaption, summary { text-align: left; font-weight: 600; padding: .3rem 0 }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #e6e9ed; text-align: left }
th, td, caption { white-space: nowrap } th { color: #55616e } .number { text-align: right }
code { display: block; background: #f2f4f6; padding: .3rem .5rem; user-select: all }
li { margin-bottom: .7rem } footer { margin-top: 2rem; color: #55616e }
.scroll { overflow-x: auto; margin: 1rem 0 } .verdict { font-size: 1.3rem; font-weight: 600 }
.beside { display: flex; flex-wrap: wrap; gap: 0 2.5rem; align-items: center }
.caution { background: #fff4dc; border-left: 4px solid #e69f00; padding: .4rem .8rem }
"""
_METHOD = (
    "A win scores 1 and a draw a half. Intervals are 95%, and a seed with all of its matches is "
    "one sample. Among many intervals, expect one in twenty to miss."
)


def _tag(name: str, /, *children: Element | str, kind: str = "", **attributes: str) -> Element:
    element = Element(name, attributes | ({"class": kind} if kind else {}))
    for child in children:
        if not isinstance(child, str):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element


def _table(table: Table) -> Element:
    def row(name: str, cells: Any) -> Element:
        kinds = [""] * table.labels + ["number"] * len(cells)
        return _tag("tr", *(_tag(name, c, kind=k) for c, k in zip(cells, kinds, strict=False)))

    rows = [row("th", table.header)] * bool(table.header) + [row("td", r) for r in table.rows]
    return _tag("div", _tag("table", _tag("caption", table.title), *rows), kind="scroll")


def _plot(description: str, draw: Callable[..., Any], *arguments: Any) -> Element:
    image = plots.png(draw, *arguments)
    width = int.from_bytes(image[16:20]) * 2 // 3  # From its header; it is drawn at 1.5 times.
    source = "data:image/png;base64," + base64.b64encode(image).decode()
    return _tag("img", src=source, alt=description, width=str(width))


def _results(figures: Figures) -> Iterator[Element]:
    yield _tag("h1", figures["title"])
    yield _tag("p", tables.verdict(figures), kind="verdict")
    yield _tag("p", f"{tables.heading(figures)} {_METHOD}")
    yield from (_tag("p", text, kind="caution") for text in tables.cautions(figures))
    overview = [_table(tables.overview(figures))]
    if "score" in figures:
        overview.append(_plot("Pairs by their score", plots.pentanomial, figures))
    yield _tag("div", *overview, kind="beside")
    yield _table(tables.per_match(figures))
    if figures["ratings"]:
        yield _tag("h2", "Matchups and ratings")
        yield _tag(
            "div",
            _plot("The matchup matrix", plots.matrix, figures),
            _plot("Ratings with their intervals", plots.ratings, figures),
            kind="beside",
        )
        yield from map(_table, (tables.matrix(figures), tables.ratings(figures)))
    for axis in figures["sweeps"]:
        yield _tag("h2", f"By {axis}")
        yield _plot(f"Scores by {axis}", plots.sweep, figures, axis)
        yield _table(tables.sweep_scores(figures, axis))
        yield _table(tables.sweep_character(figures, axis))


def _places(matches: Matches) -> Iterator[Element]:
    yield _tag("h2", "Where units die and stall")
    yield _tag("p", f"From a sample of the matches, played again, on {MAX_MAPS} maps at most.")
    try:
        for found in heat_maps(matches):
            image = _plot(f"Deaths and stalls on {found.caption}", plots.heat, found)
            yield _tag("figure", _tag("figcaption", found.caption), image)
    except InputError as error:
        yield _tag("p", f"The matches cannot be played again: {error}.", kind="caution")


def _suspicious(matches: Matches, figures: Figures) -> Iterator[Element]:
    items = []
    for why, row in matches.suspicious():
        matchup = matches.matchup(row)
        a, b = (matchup.other, matchup.one) if row["swapped"] else (matchup.one, matchup.other)
        conditions = "".join(f", {axis} {matchup.conditions[axis]}" for axis in figures["sweeps"])
        where = f". Match {row['match']}, seed {row['seed']}: A is {a}, B is {b}{conditions}."
        items.append(_tag("li", _tag("b", why), where, _tag("code", matches.command(row))))
    yield _tag("h2", "Suspicious matches")
    if items:
        yield _tag("p", "Each command plays its match again, and writes a save to watch.")
    yield _tag("ul", *items) if items else _tag("p", "None stands out.")


def page(figures: Figures, matches: Matches) -> str:
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", figures["title"]),
        _tag("style", _STYLE),
    )
    rules = f"{figures['ruleset']} rules, version {figures['rules_version']}"
    body = _tag(
        "body",
        *_results(figures),
        *_places(matches),
        *_suspicious(matches, figures),
        _tag("details", _tag("summary", "Every matchup"), _table(tables.matchups(figures))),
        _tag("footer", f"Highground: {rules}. Digest {figures['digest']}."),
    )
    return "<!doctype html>\n" + tostring(
        _tag("html", head, body, lang="en"), "unicode", method="html"
    )

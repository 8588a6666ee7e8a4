"""The page's requests, and the workshop's answers. It knows nothing of HTTP."""

import secrets
from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from highground.game import HighgroundError, InputError, Session
from highground.game.inputs import Document
from highground.game.savefile import unpack
from highground.tools.workshop import overlays
from highground.tools.workshop.camera import Frame
from highground.tools.workshop.document import replay_page
from highground.tools.workshop.film import standing
from highground.tools.workshop.menu import Choice, Menu, NewMatch
from highground.tools.workshop.prompts import march_preview, move_preview, skirmish_prompt
from highground.tools.workshop.table import Table

MOST_TICKS = 6000  # In one request.
_ALERTS = ("arrive", "contact", "stranded")

Side = Literal["a", "b"]
Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]


class Request(Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    pass


class Start(Request):
    match: NewMatch


class Pick(Request):
    index: int


class Auto(Request):
    policy: Choice | None = None


class Order(Request):
    squad: str
    order: str
    to: Point | None = None


class Advance(Request):
    ticks: Annotated[int, Meta(ge=1)] = MOST_TICKS
    alerts: bool = False  # Stop a patrol when a human's squad needs him.
    news_for: Literal["a", "b", ""] | None = None  # Stop it at any news for a side, or for either.
    marked: bool = False  # Undo is to come back here.


class Undo(Request):
    pass


class Redo(Request):
    pass


class TakeOver(Request):
    frame: int | None = None  # By default, the last.
    seats: dict[Side, Choice] = {}


class Path(Request):
    index: int


class Route(Request):
    squad: str
    to: Point


class Scores(Request):
    frame: int
    squad: str | None = None
    policy: Choice | None = None


class Sight(Request):
    at: Point


class Lint(Request):
    pass


Action = Start | Pick | Auto | Order | Advance | Undo | Redo | TakeOver
Question = Path | Route | Scores | Sight | Lint


class Desk:
    """A page says which revision it has seen. It is sent only the frames that are new since then,
    and a page that is behind, such as a second tab, is brought up to date and not obeyed."""

    def __init__(self, menu: Menu) -> None:
        self.menu, self.table = menu, Table(menu.plugins)
        self._revision = secrets.token_hex(8)

    def state(self) -> Document:
        return {"menu": self.menu.listing(), **self._news(None, [])}

    def replay(self) -> bytes:
        return replay_page(self.table.film, self.table.session)

    def act(self, revision: str, body: bytes) -> Document:
        """Whatever happens, the answer says how the match stands. It may have an `error` too."""
        return self._change(revision, lambda: self._act(_parsed(body, Action)))

    def upload(self, revision: str, data: bytes) -> Document:
        return self._change(revision, lambda: self.table.open(unpack(data)))

    def ask(self, revision: str, body: bytes) -> Document:
        table, question = self.table, _parsed(body, Question)
        if revision != self._revision and not isinstance(question, Sight | Lint):
            raise InputError("the match has changed in another tab; reload this one")
        match question:
            case Path(index):
                return move_preview(table.session.clone(), index)
            case Route(squad, to):
                table.check_commands(squad)
                return march_preview(table.session.clone(), squad, to)
            case Scores(frame, squad, choice):
                policy = self.menu.policy(choice) if choice else None
                return overlays.scores(table.copy_at(frame), squad, policy)
            case Sight(at):
                return overlays.sight(table.session.game, at)
        return overlays.lint(table.session.game)

    def _act(self, action: Action) -> Document | None:
        table, menu = self.table, self.menu
        match action:
            case Start(wanted):
                table.start(Session(menu.setup(wanted)))
            case Pick(index):
                table.pick(index)
            case Auto(choice):
                table.auto(
                    menu.policy(choice) if choice else table.session.game.ruleset.default_policy
                )
            case Order(squad, order, to):
                table.order(squad, order, to)
            case Advance():
                return self._advance(action)
            case Undo():
                table.undo()
            case Redo():
                table.redo()
            case TakeOver(frame, seats):
                players = {str(side): menu.policy(choice) for side, choice in seats.items()}
                table.take_over(len(table.film.frames) - 1 if frame is None else frame, players)
        return None

    def _advance(self, wanted: Advance) -> Document:
        table, humans = self.table, self.table.humans if wanted.alerts else []

        def alert_in(picture: Document) -> Document | None:
            events = (event for event in picture["events"] if event["kind"] in _ALERTS)
            return next((event for event in events if event["known_to"] in humans), None)

        def halts(picture: Document) -> bool:
            side, stop = wanted.news_for, picture["stop"]
            return bool(alert_in(picture) or (side is not None and stop and side in stop))

        if wanted.marked:
            table.mark()
        table.advance(min(wanted.ticks, MOST_TICKS), halts)
        return {"alert": alert_in(table.film.frames[-1].picture)}

    def _change(self, revision: str, change: Callable[[], Document | None]) -> Document:
        if revision != self._revision:
            return self._news(None, []) | {
                "error": "the match has changed; here it is as it stands"
            }
        film = None if self.table.is_empty else self.table.film
        stage, frames = (film.stage, film.frames.copy()) if film else (None, [])
        try:
            more = change() or {}
        except HighgroundError as error:
            more = {"error": str(error)}
        finally:
            self._revision = secrets.token_hex(8)
        return self._news(stage, frames) | more

    def _news(self, stage: Document | None, known: list[Frame]) -> Document:
        """How the match stands, for a page that has this stage and these frames."""
        table, news = self.table, {"revision": self._revision}
        if table.is_empty:
            return news
        session, film = table.session, table.film
        kept = min(len(known), len(film.frames)) if film.stage is stage else 0
        while kept and known[kept - 1] is not film.frames[kept - 1]:
            kept -= 1
        is_asked = film.stage["ruleset"] == "skirmish" and session.pending is not None
        return {
            **news,
            **standing(film, session),
            "stage": None if film.stage is stage else film.stage,
            "kept": kept,
            "frames": [frame.picture for frame in film.frames[kept:]],
            "humans": table.humans,
            "needs": session.needs,
            "prompt": skirmish_prompt(session.pending) if is_asked else None,
            "can_undo": table.can_undo,
            "can_redo": table.can_redo,
        }


def _parsed(body: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"the request is malformed: {error}") from None

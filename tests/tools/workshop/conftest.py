import json

import pytest

from highground.game import Session
from highground.tools.workshop.desk import Desk
from highground.tools.workshop.menu import Menu


class Client:
    """Talks to a desk as the page does, and keeps the frames that it is sent."""

    def __init__(self, desk):
        self.desk, self.frames = desk, []
        self.hear(desk.state())

    @property
    def session(self):
        return self.desk.table.session

    def hear(self, news):
        self.news = news
        self.frames[news.get("kept", 0) :] = news.get("frames", [])
        return news

    def attempt(self, do, **fields):
        body = json.dumps({"do": do, **fields}).encode()
        return self.hear(self.desk.act(self.news["revision"], body))

    def act(self, do, **fields):
        news = self.attempt(do, **fields)
        assert "error" not in news
        return news

    def ask(self, do, **fields):
        return self.desk.ask(self.news["revision"], json.dumps({"do": do, **fields}).encode())

    def upload(self, data):
        return self.hear(self.desk.upload(self.news["revision"], data))

    def open(self, match):
        session = match if isinstance(match, Session) else Session(match)
        assert "error" not in self.upload(session.to_bytes())
        return self

    def option(self, text):
        return next(o for o in self.news["prompt"]["options"] if text in o["text"])

    def pick(self, *texts):
        for text in texts:
            self.act("pick", index=self.option(text)["index"])


@pytest.fixture
def desk():
    return Desk(Menu())


@pytest.fixture
def client(desk):
    return Client(desk)

"""The viewer as one HTML document, with its styles, its scripts and any film inside it."""

import base64
import gzip
import hashlib
import json
from importlib import resources
from string import Template

import msgspec

from highground.game import Session
from highground.game.inputs import Document
from highground.tools.workshop.film import Film, standing

_PAGE = resources.files(__package__) / "page"


def replay_page(film: Film, session: Session) -> bytes:
    frames = [frame.picture for frame in film.frames]
    return _page("replay", {"stage": film.stage, "frames": frames, **standing(film, session)})


def workshop_page() -> bytes:
    return _page("workshop", None)


def _page(entry: str, film: Document | None) -> bytes:
    """Users' text is only in the film, which is base64, so none of it is ever parsed as markup."""
    scripts = {
        file.name: file.read_bytes() + f"//# sourceURL={file.name}".encode()
        for file in sorted(_PAGE.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".js")
    }
    imports = {name: f"data:text/javascript;base64,{_base64(js)}" for name, js in scripts.items()}
    parts = {
        "entry": entry,
        "style": (_PAGE / "style.css").read_text("utf-8"),
        "imports": json.dumps({"imports": imports}),
        "film": _base64(gzip.compress(msgspec.json.encode(film), 6, mtime=0)),
        "connect": "'none'" if film else "'self'",
    }
    nonce = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
    return (
        Template((_PAGE / "page.html").read_text("utf-8")).substitute(parts, nonce=nonce).encode()
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()

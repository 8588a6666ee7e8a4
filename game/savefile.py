"""The save file: one msgpack map, which opens with its format and closes with its checksum."""

import hashlib
from pathlib import Path
from typing import Annotated, Any

import msgpack
import msgspec
from msgspec import Meta

from highground.game.errors import InputError, not_text
from highground.game.history import Count, Edit, PolicySet, SystemAdded
from highground.game.inputs import StrPath, convert, read_bytes
from highground.game.player import SavedPlayer

FORMAT = "highground-save"
FORMAT_VERSION = 1
MAX_SAVE_BYTES = 512 << 20

_DIGEST_BYTES = 32
_MAGIC = msgpack.packb("format") + msgpack.packb(FORMAT) + msgpack.packb("version")
_TRAILER = msgpack.packb("sha256") + msgpack.packb(bytes(_DIGEST_BYTES))[:-_DIGEST_BYTES]
_MAX_DEPTH = 100


class Save(msgspec.Struct, forbid_unknown_fields=True):
    ruleset: str
    rules_version: Count
    scenario: str
    seed: Annotated[int, Meta(ge=0)]
    setup: dict[str, Any]  # Resolved: it holds the map and the catalog.
    world: dict[str, Any]
    players: tuple[SavedPlayer, SavedPlayer]
    seats: tuple[dict[str, Any], dict[str, Any]]
    passes: Count
    commands: list[Count]
    changes: list[Edit | SystemAdded | PolicySet]
    events: list[dict[str, Any]]
    events_seen: dict[str, Count]


def seal(document: dict[str, Any]) -> bytes:
    """Pack a document with, as its last entry, the SHA-256 of every byte before the digest."""
    body: bytes = msgpack.packb({**document, "sha256": bytes(_DIGEST_BYTES)})[:-_DIGEST_BYTES]
    return body + hashlib.sha256(body).digest()


def pack(save: Save) -> bytes:
    fields = msgspec.to_builtins(save, builtin_types=(bytes,))
    try:
        data = seal({"format": FORMAT, "version": FORMAT_VERSION, **fields})
    except UnicodeEncodeError as error:
        raise not_text(error) from None
    _check_size(data)
    return data


def _check_size(data: bytes) -> None:
    if len(data) > MAX_SAVE_BYTES:
        raise InputError(f"the save is larger than the limit of {MAX_SAVE_BYTES >> 20} MiB")


def unpack(data: bytes) -> Save:
    _check_size(data)
    start = data.find(_MAGIC, 1, 3 + len(_MAGIC))  # A map's header is 1 or 3 bytes long.
    if start < 0:
        if data and _MAGIC.startswith(data.lstrip(b"\xde\x00")[1:]):
            raise InputError("the save is truncated")
        raise InputError("this is not a Highground save" if data else "the file is empty")
    header = msgpack.Unpacker()
    header.feed(data[start + len(_MAGIC) :][:9])
    try:
        version = next(header, None)
    except ValueError:
        version = None
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(
            f"the save has format version {version}, newer than the {FORMAT_VERSION} "
            "that this Highground reads; upgrade Highground"
        )
    body = memoryview(data)[:-_DIGEST_BYTES]
    if body[-len(_TRAILER) :] != _TRAILER:
        raise InputError("the save is truncated or damaged: it does not end in its checksum")
    if hashlib.sha256(body).digest() != data[-_DIGEST_BYTES:]:
        raise InputError("the save is damaged or has been altered: its checksum does not match")
    if version != FORMAT_VERSION:
        raise InputError(f"no Highground has written saves of format version {version!r}")
    try:
        # This pass builds nothing. msgpack makes room for a list on the word of its header.
        msgspec.msgpack.decode(data, type=msgspec.Raw)
        document = msgpack.unpackb(data)
    except RecursionError:
        raise InputError("the save is nested too deeply") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"the save is not valid msgpack: {error}") from None
    if not isinstance(document, dict):
        raise InputError("this is not a Highground save")
    for key in ("format", "version", "sha256"):
        document.pop(key, None)
    save = convert(document, Save)
    _check_plain(document)
    return save


def _check_plain(document: dict[str, Any]) -> None:
    """Refuse what msgpack can hold and a save never does: extensions, binary keys, deep nests."""
    level: list[Any] = [document]
    for _ in range(_MAX_DEPTH):
        kinds = set(map(type, level))
        if not kinds <= {type(None), bool, int, float, str, bytes, list, dict}:
            raise InputError("the save holds a msgpack extension type")
        tables = [item for item in level if type(item) is dict]
        if any(type(key) is not str for table in tables for key in table):
            raise InputError("the save holds a key that is not text")
        level = [inner for item in level if type(item) is list for inner in item]
        level += [inner for table in tables for inner in table.values()]
        if not level:
            return
    raise InputError("the save is nested too deeply")


def read_save(path: StrPath) -> Save:
    return unpack(read_bytes(Path(path), MAX_SAVE_BYTES))

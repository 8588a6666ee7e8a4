"""Tiled's files as checked structures. XML is first put in the shape of Tiled's JSON."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec
from msgspec import Meta, Struct

from highground.game.errors import InputError, not_text
from highground.game.inputs import Document, located, read_bytes, typed_path

MAX_BYTES = 16 << 20
MAX_ELEMENTS = 500_000
_MOST_POINTS = 1000  # Enough of an outline to find its middle.

T = TypeVar("T")
Whole = Annotated[int, Meta(ge=-(2**31), le=2**31)]
Pixels = Annotated[float, Meta(ge=-1e12, le=1e12)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


class Property(Struct):
    name: str
    value: Any = ""


class Described(Struct):
    """Tiled 1.9 writes `class` where other versions write `type`."""

    name: str = ""
    type: str = ""
    class_: str = msgspec.field(default="", name="class")
    properties: list[Property] | dict[str, Any] = []  # A table before Tiled 1.2.

    def get(self, *names: str) -> Any:
        """The first of these custom properties that is set, in any letter case; or None."""
        given = self.properties
        pairs = given.items() if isinstance(given, dict) else ((p.name, p.value) for p in given)
        values = {name.strip().lower(): value for name, value in pairs if value != ""}
        return next((values[name] for name in names if name in values), None)


class Tile(Described):
    id: Gid = 0


class Tileset(Struct):
    firstgid: Gid = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tiles: list[Tile] | dict[Gid, Tile] = []  # Before Tiled 1.2, these two are tables by id.
    tileproperties: dict[Gid, dict[str, Any]] = {}


class Point(Struct):
    x: Pixels
    y: Pixels


class Shape(Described):
    id: Whole = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Gid = 0
    polygon: list[Point] = []
    polyline: list[Point] = []
    template: str = ""


class Template(Struct):
    object: Shape


class Chunk(Struct):
    x: Whole = 0
    y: Whole = 0
    width: Whole = 0
    height: Whole = 0
    data: list[Gid] | str = []


class Layer(Described):
    data: list[Gid] | str | None = None
    chunks: list[Chunk] = []
    encoding: str = "csv"
    compression: str = ""
    offsetx: Pixels = 0
    offsety: Pixels = 0
    objects: list[Shape] = []
    layers: "list[Layer]" = []


class Map(Described):
    orientation: str = ""
    width: Whole = 0
    height: Whole = 0
    infinite: bool = False
    tilewidth: Whole = 0
    tileheight: Whole = 0
    hexsidelength: Whole = 0
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    tilesets: list[Tileset] = []
    layers: list[Layer] = []


def read_file(path: Path, kind: type[T]) -> T:
    """A Map, Tileset or Template. What they do not declare is ignored, as Tiled advises."""
    data, wanted = read_bytes(path, MAX_BYTES), kind.__name__.lower()
    try:
        is_json = path.suffix.lower() in (".json", ".tmj", ".tsj", ".tj")
        document = _from_json(data) if is_json else _from_xml(data)
        found = document.get("type", wanted) if isinstance(document, dict) else "list or value"
        if found != wanted:
            raise InputError(f"expected a Tiled {wanted}, but this is a {found!s:.40}")
        return msgspec.convert(document, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not a valid Tiled {wanted}: {error}") from None
    except UnicodeEncodeError as error:
        raise not_text(error) from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None


class Neighbours:
    """The tilesets and templates that a map names, each read once."""

    def __init__(self, path: Path) -> None:
        self._path, self._bytes = path, 0
        self._read: dict[tuple[Path, type], Any] = {}

    def get(self, name: str, kind: type[T]) -> T | None:
        """One that is missing costs only what it would have said, so that is a warning."""
        if not name:
            return None
        path = typed_path(self._path.parent / name.replace("\\", "/"))
        if (path, kind) not in self._read:
            with located(path):
                self._read[path, kind] = self._load(path, kind)
        found: T | None = self._read[path, kind]
        return found

    def _load(self, path: Path, kind: type[T]) -> T | None:
        if not path.exists():
            what = f"the {kind.__name__.lower()} {path} is missing, and its properties with it"
            warnings.warn(f"{self._path.name}: {what}", stacklevel=2)
            return None
        self._bytes += path.stat().st_size
        if self._bytes > MAX_BYTES:
            raise InputError(f"the map's tilesets and templates are over {MAX_BYTES >> 20} MiB")
        return read_file(path, kind)


def _from_json(data: bytes) -> Any:
    if data.count(b"{") + data.count(b"[") > MAX_ELEMENTS:
        raise InputError(f"it has more than {MAX_ELEMENTS:,} objects and lists")
    try:
        return json.loads(data)
    except ValueError as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def _from_xml(data: bytes) -> Document:
    builder, parser, count = TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        if (count := count + 1) > MAX_ELEMENTS:
            raise InputError(f"it has more than {MAX_ELEMENTS:,} elements; save its layers as CSV")
        builder.start(tag, attributes)

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if has_subset:
            raise InputError("its DOCTYPE declares entities or defaults, which Tiled never writes")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(data, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"this is not valid XML: {error}") from None
    root = builder.close()
    document = _reshaped(root) | {"type": root.tag}
    return document | {"object": next(iter(document.get("objects", [])), None)}


def _reshaped(element: Element) -> Document:
    document: Document = {k: v for k, v in element.attrib.items() if k not in _LISTS.values()}
    document["layers"] = []
    for child in element:
        if child.tag == "properties":
            document["properties"] = [
                {"value": (item.text or "").strip(), **item.attrib} for item in child
            ]
        elif child.tag == "data":
            document |= child.attrib
            chunks = [item.attrib | {"data": _tiles(item)} for item in child.findall("chunk")]
            document |= {"chunks": chunks} if chunks else {"data": _tiles(child)}
        elif child.tag in ("polygon", "polyline"):
            words = child.get("points", "").split(None, _MOST_POINTS)[:_MOST_POINTS]
            points = (word.split(",", 1) for word in words)
            document[child.tag] = [dict(zip("xy", point, strict=False)) for point in points]
        elif child.tag in _LAYER_TYPES:
            document["layers"].append(_reshaped(child) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag in _LISTS:
            document.setdefault(_LISTS[child.tag], []).append(_reshaped(child))
    return document


def _tiles(element: Element) -> list[str] | str:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""

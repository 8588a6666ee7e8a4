"""Terrain written as text: Moving AI maps, and the checks that an ESRI ASCII grid needs."""

import re
from pathlib import Path

import numpy as np

from highground.game.errors import InputError
from highground.maps.terrain import Cover, Terrain, check_size

_PASSABLE, _BLOCKED = b".GS", b"@OTW"
_MAP_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*type\s+octile\s+(?=(?:width\s+\d+\s+)?height\s+(?P<height>\d{1,9})\s)"
    rb"(?:height\s+\d+\s+)?width\s+(?P<width>\d{1,9})\s+(?:height\s+\d+\s+)?map\s"
)

_NUMBER = re.compile(rb"[+-]?(?:(?:\d++[.,]?\d*+|[.,]\d++)(?:e[+-]?\d++)?|nan|inf)")
_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_GRID_KEY = re.compile(rb"\s*(?:ncols|nrows|[xy]llc(?:orner|enter)|cellsize|d[xy]|nodata_value)\s")
_THOUSANDS = re.compile(rb"[+-]?[1-9]\d{0,2},\d{3}")


def _check_length(path: Path, width: int, height: int, bytes_per_cell: int) -> None:
    """Memory goes by the size of the grid, and not by whatever else the file holds."""
    if path.stat().st_size > width * height * bytes_per_cell + (1 << 20):
        raise InputError(f"the file is far too large for the {width}x{height} of its header")


def read_moving_ai(path: Path, cell_m: float) -> Terrain:
    """Flat ground, with walls where the map is blocked."""
    with path.open("rb") as file:
        header = _MAP_HEADER.match(file.read(1024).lower())
    if header is None:
        raise InputError(
            "a Moving AI map is ASCII text that begins with the lines "
            "'type octile', 'height N', 'width N' and 'map'"
        )
    width, height = int(header["width"]), int(header["height"])
    check_size(width, height)
    _check_length(path, width, height, 2)
    rows = path.read_bytes()[header.end() :].upper().split(maxsplit=height)
    for row, cells in enumerate(rows[:height]):
        for symbol in cells.translate(None, _PASSABLE + _BLOCKED)[:1]:
            raise InputError(
                f"the cell at {cells.index(symbol), row} is {chr(symbol)!r}; "
                f"expected one of {' '.join((_PASSABLE + _BLOCKED).decode())}"
            )
        if len(cells) != width:
            raise InputError(f"row {row} has {len(cells)} cells, but the width is {width}")
    if len(rows) != height:
        found = "more" if len(rows) > height else len(rows)
        raise InputError(f"there are {found} rows, but the height is {height}")
    kinds = bytes(Cover.WALL if symbol in _BLOCKED else Cover.OPEN for symbol in range(256))
    cover = np.frombuffer(b"".join(rows).translate(kinds), np.uint8).reshape(height, width)
    return Terrain(np.zeros(cover.shape, np.float32), cover, cell_m, name=path.stem)


def check_ascii_grid(path: Path, width: int, height: int) -> None:
    """Refuse what GDAL would misread in silence: it takes a word or a missing value for 0, drops
    spare values, and reads every comma as a decimal point."""
    _check_length(path, width, height, 64)
    count, doubt, decimal_commas = 0, "", False
    with path.open(encoding="latin-1") as file:
        for number, text in enumerate(file, 1):
            line = text.encode("latin-1").lower()
            key = None if count else _GRID_KEY.match(line)
            line = line[key.end() :] if key else line
            forms = line.translate(_ZEROED).split()  # Few differ, so few need be matched.
            if not all(map(_NUMBER.fullmatch, set(forms))):
                word = next(word for word in line.split() if not _NUMBER.fullmatch(word))
                raise InputError(
                    f"line {number} has {word[:20].decode('latin-1')!r}; expected numbers with "
                    "white space between them, and the NODATA_value where there is no data"
                )
            if b"," in line and not decimal_commas:
                commas = [word for word in line.split() if b"," in word]
                decimal_commas = not all(map(_THOUSANDS.fullmatch, commas))
                doubt = doubt or f"line {number} has {commas[0].decode()!r}"
            count += 0 if key else len(forms)
    if doubt and not decimal_commas:
        raise InputError(f"{doubt}, which may be thousands or decimals; write it with no comma")
    if count != width * height:
        raise InputError(
            f"there are {count} values, but ncols {width} and nrows {height} need {width * height}"
        )

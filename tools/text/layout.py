"""Lines, columns and colour."""

import textwrap
from collections.abc import Iterable, Sequence


class Styled(str):
    """Text of ours that holds colour codes, which are dropped where output is not a terminal."""


def table(rows: Iterable[Sequence[object]], align: str, indent: str = "") -> list[str]:
    """Rows in columns, each aligned as its character of `align` says: < or >."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map("{:{}{}}".format, row, align, widths)).rstrip() for row in cells]


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, subsequent_indent="  ")

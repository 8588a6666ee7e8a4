"""Seeded damage to text, bytes and documents. Each takes a `random.Random` first."""

import copy
import re
import tomllib
import zlib

from highground.game.inputs import toml_value
from support import places

NUMBERS = [0, 1, 2, 3, -1, 7, 64, 65, 99, 100, 255, 256, 257, 8193, 65536, 2**31, 2**32, 2**63]
NUMBERS += [-(2**31), -(2**63), 2**64 - 1, 0.5, -0.5, 1e-320, 1e-9, 1e9, 1e308, -1e308]
NUMBERS += [float("inf"), float("-inf"), float("nan")]
WORDS = ["", " ", ".", "..", "/", "~", "~nobody-has-this-name/x.toml", "x" * 300, "x" * 5000, "*"]
WORDS += ["a", "b", "human", "valley", "valley:", "a.py:", "no.py:X", "no.tif", "no.tmx", "{0}"]
WORDS += ["\0", "a\0.toml", "\0.py:X", "~nobody-has-this-name/x.py:X", "%s", "$x", "a.b", ",", "="]
WORDS += ["\n", "é", "İ", "²", "٣", "\u2028", "😀", ":", "-"]
ODDITIES = [None, True, b"", b"\xff" * 9, [], {}, [[]], [0], [0, 0], [[0, 0]], ["x"], {"x": {}}]
LITERALS = ["true", "[]", "{}", "[[]]", "[0]", "[[0, 0]]", "[1.5, -2]", '["x"]', "[{}]", "{x = 1}"]
LITERALS += ["1979-05-27", "07:32:00", "9" * 30, "9" * 5000, "0x" + "f" * 5000, "1e999", "null"]
LITERALS += ["[" * 20 + "]" * 20, "[" * 2000 + "]" * 2000, "x." * 2000 + "x", '"\\ud800"']
NUMBER, WORD, QUOTED = r"-?\d+(?:\.\d+)?", r"[A-Za-z_]\w*", r'"[^"\n]*"'
VALUE = r'(?<==) *[^\n,]+|(?<=":) *[^\n,{}\[\]]+|\[[^\[\]]*\]|\{[^{}]*\}'


def _literal(chance):
    word = '"' + chance.choice(WORDS).replace("\0", "\\u0000").replace("\n", "\\n") + '"'
    return str(chance.choice([chance.choice(NUMBERS), chance.choice(LITERALS), word]))


def of_text(chance, text):
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        words, lines = re.findall(WORD, text) or [""], text.splitlines(keepends=True) or [""]
        pattern, new = chance.choice(
            [
                (NUMBER, str(chance.choice(NUMBERS))),
                (NUMBER, str(chance.choice(NUMBERS[:12]))),
                (NUMBER, _literal(chance)),
                (QUOTED, _literal(chance)),
                (QUOTED, f'"{chance.choice(words)}"'),
                (VALUE, _literal(chance)),
                (VALUE, _literal(chance)),
                (WORD, chance.choice([chance.choice(words), chance.choice(WORDS), LITERALS[-2]])),
                (r".*\n", chance.choice(["", chance.choice(lines), 2 * chance.choice(lines)])),
                (r"(?s).", chance.choice(WORDS)),
            ]
        )
        if found := list(re.finditer(pattern, text)):
            start, end = chance.choice(found).span()
            text = text[:start] + new + text[end:]
    return text


def of_bytes(chance, data):
    """Half of the damage falls near the start, where the headers are."""
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, size = chance.randrange(min(len(data), chance.choice([300, 2**30])) + 1), 1
        new, kind = chance.randbytes(1), chance.random()
        if kind < 0.4:
            size, order = chance.choice([1, 2, 4]), chance.choice(["big", "little"])
            new = (chance.choice(NUMBERS[:18]) % 256**size).to_bytes(size, order)
        elif kind < 0.5:
            size, new = chance.choice([0, 1, 16, len(data)]), chance.randbytes(chance.randrange(3))
        data[at : at + size] = new
    return bytes(data)


def of_text_file(chance, data):
    if chance.random() < 0.1:
        return of_bytes(chance, data)
    return of_text(chance, data.decode()).encode()


def of_toml(chance, data):
    """Mostly still TOML, so that the damage gets past the parser."""
    if chance.random() < 0.3:
        return of_text_file(chance, data)
    document = tomllib.loads(data.decode())
    of_document(chance, document, [item for item in ODDITIES if not isinstance(item, bytes | None)])
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in document.items()).encode()


def of_png(chance, data):
    """With the checksums repaired, or the damage would never get past them."""
    data, at = bytearray(of_bytes(chance, data)), 8
    while (end := at + 8 + int.from_bytes(data[at : at + 4])) + 4 <= len(data):
        data[end : end + 4], at = zlib.crc32(data[at + 4 : end]).to_bytes(4), end + 4
    return bytes(data)


def odd_value(chance, old, oddities=ODDITIES):
    alike = NUMBERS if type(old) in (int, float) else WORDS if type(old) is str else oddities
    if type(old) is int and chance.random() < 0.4:
        return chance.choice(NUMBERS[:8])
    if type(old) in (str, bytes) and chance.random() < 0.4:
        return (of_text if type(old) is str else of_bytes)(chance, old)
    return copy.deepcopy(chance.choice(chance.choice([alike] * 6 + [NUMBERS, WORDS, oddities])))


def of_document(chance, document, oddities=ODDITIES):
    """In place. Each section is as likely as any other, whatever its length."""
    for _ in range(chance.choice([1, 1, 2])):
        found, section = list(places(document)), chance.choice(list(document))
        if chance.random() < 0.5:
            inner = document[section] if isinstance(document[section], dict | list) else []
            found = [(document, section), *places(inner)]
        node, key = chance.choice(found)
        if chance.random() < 0.12:
            del node[key]
        else:
            node[key] = odd_value(chance, node[key], oddities)
        if not document:
            return


def of_argument(chance, text):
    """No argument can hold a NUL, and a byte that is not UTF-8 comes as a lone surrogate."""
    return of_text(chance, text).replace("\0", "\udcff")

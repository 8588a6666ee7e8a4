"""Past a limit, or with a header that lies, the refusal comes before the memory is taken."""

import base64
import contextlib
import hashlib
import json
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import msgpack
import pytest

from highground.game.savefile import MAX_SAVE_BYTES, seal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limits")
pytest.importorskip("rasterio", reason="needs the geo extra")

KEPT = Path(__file__).parents[1] / "game" / "saves"
SIDES = {"wide": 8193, "short": 8192, "long": 2}
CAPPED = """
import contextlib, io, json, resource, sys
from highground.tools.cli import run

def refusal(line):
    with contextlib.redirect_stderr(io.StringIO()) as said, contextlib.suppress(SystemExit):
        run(line.split())
    return said.getvalue()

# Load the libraries first. OpenBLAS never comes back if it is loaded under a cap.
import scipy.linalg, highground.tools.arenas
refusal("map show sound.tif --json"), refusal("match valley --map sound.tif --a nobody")
refusal("match")
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (48 << 20),) * 2)
print(json.dumps({line: refusal(line) for line in sys.argv[1:]}))
"""
REFUSALS = {
    "match --map wide.toml": "from 1 to 256",
    "match --map wide.tmx": "from 1 to 256",
    "match --map far.tmj": "from 1 to 256",
    "match --map bomb.tmx": "16 tiles, but it has more",
    "match --map wide.board": "from 1 to 256",
    "match --map endless.toml": "nested more than",
    **{f"match --map huge.{kind}": "larger than the limit" for kind in ("toml", "tmx", "board")},
    "map generate board --size 257x20": "from 1 to 256",
    "map generate board --size 999999999": "from 1 to 256",
    "map generate board --size 64 --units 65": "64",
    "map convert quarry --units 999999999": "64",
    "match --roster-a crowd.toml": "64",
    **{f"map show wide.{kind}": "8192" for kind in ("tif", "asc", "map")},
    "map show wide.png --cell-m 5 --z-scale 1": "8192",
    "map show sound.tif --cell-m 0.01": "8192",
    "map show vast.tif --cell-m 500": "too large even for",
    "map show tiles.tif": "blocks of 32768x32768",
    "map show long.asc": "far too large",
    "map show long.map": "far too large",
    "map show short.asc": "there are 2 values",
    "map show short.map": "the width is 8192",
    "map show N47E011.hgt.zip": "whole SRTM tile",
    "map generate valley --size 8193 --out v.tif": "to 2048",
    "match valley --map sound.tif --roster-a army.toml": "2,?000",
    "inspect huge.hgs": "512 MiB",
    "inspect lists.hgs": "not valid msgpack",
    "inspect board.hgs": "from 1 to 256",
    "inspect terrain.hgs": "8192",
    "inspect short.hgs": "8192x8192 cells need",
}


def tiff(name, side, tile=16):
    """A header that places the cells, and none of them."""
    tags = {256: side, 257: side, 258: 32, 259: 8, 262: 1, 322: tile, 323: tile, 324: 0, 325: 0}
    entries = [struct.pack("<HHII", tag, 4, 1, value) for tag, value in (tags | {339: 3}).items()]
    entries += [struct.pack("<HHII", 33550, 12, 3, 8), struct.pack("<HHII", 33922, 12, 6, 32)]
    place = struct.pack("<9d", 5, 5, 0, 0, 0, 0, 500, 900, 0)
    header = b"II*\0" + struct.pack("<I", 80) + place + struct.pack("<H", len(entries))
    Path(name).write_bytes(header + b"".join(entries) + bytes(4))


def png_chunk(kind, data):
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def changed_save(ruleset, key, **changes):
    document = msgpack.unpackb((KEPT / f"{ruleset}-format-1.hgs").read_bytes())
    del document["sha256"]
    document["setup"][key] |= changes
    return seal(document)


def write_inputs():
    bomb = base64.b64encode(zlib.compress(bytes(64 << 20), 1)).decode()
    tmx = '<map orientation="hexagonal" width="{0}" height="{0}"><layer>{1}</layer></map>'
    chunks = [{"x": at, "y": at, "width": 1, "height": 1, "data": [1]} for at in (0, 10**6)]
    asc = "ncols {0}\nnrows {0}\nxllcorner 500\nyllcorner 900\ncellsize 5\n1 2"
    moving = "type octile\nheight {0}\nwidth {0}\nmap\n.."
    texts = {
        "wide.toml": f'terrain = "{". " * 257}"',
        "wide.tmx": tmx.format(10**6, '<data encoding="csv">1</data>'),
        "bomb.tmx": tmx.format(4, f'<data encoding="base64" compression="zlib">{bomb}</data>'),
        "far.tmj": json.dumps(
            {"orientation": "hexagonal", "infinite": True, "layers": [{"chunks": chunks}]}
        ),
        "wide.board": "size 99999 99999\n",
        "endless.toml": "x." * 10**6 + "x = 1",
        "crowd.toml": f"units = {['courier'] * 65}",
        "army.toml": f"squads = {['rifle'] * 247}",
        **{f"{name}.asc": asc.format(side) for name, side in SIDES.items()},
        **{f"{name}.map": moving.format(side) for name, side in SIDES.items()},
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    for name in ("huge.toml", "huge.tmx", "huge.board", "huge.hgs", "long.asc", "long.map"):
        with Path(name).open("ab") as file:
            file.truncate(MAX_SAVE_BYTES + 1)
    with Path("wide.map").open("ab") as file:
        file.truncate(8193 * 8194)
    for name, *shape in (
        ("sound", 64),
        ("wide", 8193),
        ("vast", 2**18, 2**12),
        ("tiles", 64, 2**15),
    ):
        tiff(f"{name}.tif", *shape)
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 8193, 8193, 16, 0, 0, 0, 0))
    Path("wide.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b""))
    with zipfile.ZipFile("N47E011.hgt.zip", "w") as archive:
        archive.writestr("N47E011.hgt", b"")
        archive.filelist[0].file_size = 2**31 - 2
    # Lists within lists, each of which claims a million entries.
    sound = seal({"format": "highground-save", "version": 1, "a": "?", "b": bytes(10**6)})
    body = sound[:-32].replace(b"\xa1?", (b"\xdd" + (10**6).to_bytes(4)) * 50)
    Path("lists.hgs").write_bytes(body + hashlib.sha256(body).digest())
    Path("board.hgs").write_bytes(changed_save("skirmish", "board", terrain=". " * 257))
    Path("terrain.hgs").write_bytes(changed_save("patrol", "terrain", width=10**6, height=10**6))
    Path("short.hgs").write_bytes(changed_save("patrol", "terrain", width=8192, height=8192))


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("limits")):
        write_inputs()
        command = [sys.executable, "-c", CAPPED, *REFUSALS]
        printed = subprocess.check_output(command, text=True, timeout=300)
    return json.loads(printed.splitlines()[-1])


@pytest.mark.parametrize("line", REFUSALS)
def test_it_is_refused_with_the_cause_in_48_mib(said, line):
    assert re.search(f"[Ee]rror: .*{REFUSALS[line]}", said[line]), said[line]

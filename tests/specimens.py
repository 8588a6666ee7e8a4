"""A small, sound input of every kind that is read, with the ways to damage it and to read it."""

import base64
import contextlib
import gzip
import hashlib
import json
import shutil
import sqlite3
import warnings
import zipfile
import zlib
from pathlib import Path

import msgpack
import numpy as np
import rasterio

from highground.game import Session, Setup
from highground.game.savefile import seal
from highground.maps import Terrain, terrain_geotiff
from highground.tools.scaffold import scaffold
from mutations import odd_value, of_bytes, of_document, of_png, of_text_file, of_toml

HERE = Path(__file__).parent
TILES = np.array([[1, 2, 1, 1, 3, 1]] * 6, "<u4")
CSV = ",\n".join(",".join(map(str, row)) for row in TILES)
ZLIB, GZIP = (
    base64.b64encode(packed).decode()
    for packed in (zlib.compress(TILES.tobytes()), gzip.compress(TILES.tobytes(), mtime=0))
)
HEIGHTS = np.add.outer(np.arange(24), np.arange(24)).astype(np.float32) / 2
TEXTS = {
    "board.toml": '''name = "Two roofs"
layout = "odd-r"
levels = """
0 0 0 2 2 0
 0 0 0 2 0 0
0 0 -1 0 0 0
"""
terrain = """
. . f . . .
 . r . . w .
. . ~ . # .
"""
zones = [[2, 1]]
[spawns]
a = [[0, 0], [0, 1], [0, 2]]
b = [[5, 0], [5, 1], [5, 2]]
''',
    "skirmish.toml": """ruleset = "skirmish"
seed = 3
a = "safeapproach,aggression=0.5"
b = "random"
systems = []
map = "map.board"
legend = { swamp = "water", "*" = "open" }
zones = [[2, 1]]
spawns = { a = [[0, 0], [0, 1]], b = [[3, 0], [3, 1]] }
roster_a = ["imp", "rifle_squad"]
roster_b = "pair"
first = "b"
catalog = "mine/units.toml"
rosters.pair = ["imp", "duelist"]
rules = { rounds = 2, cost = { rough = 3 } }
weapons.spark = { shots = 3, damage = 2, bands = [[2, 70], [5, 50]] }
chassis.imp = { move = 6, core = 5, arms = 2, jump = true, weapons = ["spark"] }
""",
    "roster.toml": """units = ["ogre", "ogre", "courier"]
chassis.ogre = { move = 3, core = 20, arms = 8, weapons = ["club"] }
weapons.club = { strikes = 1, hit_percent = 80, damage = 9 }
""",
    "patrol.toml": """ruleset = "patrol"
map = "grid.asc"
z_scale = 1.0
nodata = -1
roster_a = "squads.toml"
roster_b = "pair"
spawns = { a = [[2, 2], "start_a"], b = [20, 20] }
objectives.hill = { at = [12, 12], radius_m = 20 }
objectives.ford = { at = "middle" }
squads.team = ["rifle", "bow"]
rosters.pair = ["team", "cell"]
weapons.bow = { range_m = 80, hit_percent = 9, half_range_m = 30, suppression_s = 1 }
rules = { minutes = 1, law = "tobler", planner = "climb", spacing_m = 4, concealment.open = 5 }
""",
    "squads.toml": 'squads = ["scout", "cell"]\n',
    "study.toml": """title = "A grid"
scenario = "quarry"
compare = "policy"
pairs = 2
seed = 5
sprt = [0, 20]
timeout = 30
policies = { bold = "safeapproach", plain = "baseline" }
maps = ["board.toml"]
rosters = [["armored", "roster.toml"]]
set = { rules.rounds = 1 }
parameters.aggression = [0.5]
vary."rules.zone_points" = [1, 2]
""",
    "map.tmx": f"""<?xml version="1.0" encoding="UTF-8"?>
<map orientation="hexagonal" width="6" height="6" tilewidth="40" tileheight="40"
 hexsidelength="20" staggeraxis="y" staggerindex="odd" infinite="0">
<properties><property name="name" value="Isle"/></properties>
<tileset firstgid="1" source="set.tsx"/>
<layer name="Ground"><data encoding="csv">{CSV}</data></layer>
<group name="More" offsetx="1" offsety="1">
<layer name="Roofs"><properties><property name="level" value="1"/></properties>
<data encoding="base64" compression="zlib">{ZLIB}</data></layer>
<objectgroup name="Places">
<object id="1" name="Zone" x="100" y="100" rotation="10"><polygon points="0,0 9,0 9,9"/></object>
<object id="2" class="spawn_a" gid="1" x="10" y="30" width="20" height="20"/>
<object id="3" template="spawn.tx" x="220" y="140"/>
</objectgroup>
</group>
</map>
""",
    "set.tsx": """<tileset name="Set" objectalignment="center">
<tile id="0"><properties><property name="terrain" value="open"/></properties></tile>
<tile id="1" class="Forest"/>
<tile id="2"><properties><property name="level" type="int" value="-1"/></properties></tile>
</tileset>
""",
    "spawn.tx": """<template><object name="Spawn" width="4" height="4">
<properties><property name="side" value="b"/></properties></object></template>
""",
    "map.tmj": f"""{{"type": "map", "orientation": "hexagonal", "infinite": true, "tilewidth": 40,
"tileheight": 40, "hexsidelength": 20, "staggeraxis": "x", "staggerindex": "even",
"properties": [{{"name": "name", "value": "Isle"}}],
"tilesets": [{{"firstgid": 1, "tileproperties": {{"2": {{"terrain": "rough"}}}},
"tiles": [{{"id": 0, "type": "open"}}, {{"id": 1, "properties": {{"height": 1}}}}]}},
{{"firstgid": 9, "source": "set.tsx"}}],
"layers": [{{"name": "Ground", "encoding": "base64", "compression": "gzip",
"chunks": [{{"x": -6, "y": 0, "width": 6, "height": 6, "data": "{GZIP}"}},
{{"x": 0, "y": 0, "width": 2, "height": 2, "data": [1, 2, 0, 1]}}]}},
{{"name": "Zones", "objects": [{{"id": 1, "x": -50, "y": 90, "width": 4, "height": 4}}]}}]}}
""",
    "map.board": """size 4 2
option exit_roads_to_pavement false
hex 0101 0 "" ""
hex 0201 1 "woods:2;foliage_elev:2" ""
hex 0301 0 "swamp:1" "grass"
hex 0401 0 "road:1:9" ""
hex 0102 -1 "water:1" ""
hex 0202 0 "building:2;bldg_elev:1" ""
hex 0302 0 "bridge:1:9;bridge_elev:1" ""
hex 0402 0 "rough:1" ""
end
""",
    "moving.map": "type octile\nheight 3\nwidth 4\nmap\n..@.\n.T..\nG..S\n",
    "small.asc": "ncols 3\nnrows 2\nxllcorner 11\nyllcorner 47\ncellsize 0.001\n"
    "NODATA_value -9999\n1 2 3\n4 -9999 6.5\n",
    "small.prj": 'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257]],'
    'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]',
    "grid.asc": "ncols 24\nnrows 24\nxllcorner 500\nyllcorner 900\ncellsize 5\n"
    + "\n".join(" ".join(map(str, row)) for row in HEIGHTS),
}


def write_all():
    """Into the working folder."""
    for name, text in TEXTS.items():
        Path(name).write_text(text, "utf-8")
    scaffold(Path("mine"), "quarry")
    Path("whole.tif").write_bytes(terrain_geotiff(Terrain.from_heights(HEIGHTS)))
    shape = {"width": 24, "height": 24, "count": 1, "dtype": "uint16"}
    degrees = {"crs": "EPSG:4326", "transform": rasterio.Affine(1e-4, 0, 11, 0, -1e-4, 47)}
    for name, keys in (("degrees.tif", degrees | {"compress": "lzw"}), ("grey.png", {})):
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.open(name, "w", **shape, **keys) as f,
        ):
            f.write(HEIGHTS.astype("u2"), 1)
    with zipfile.ZipFile("N42E001.hgt.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("N42E001.hgt"), bytes(2 * 1201**2), zipfile.ZIP_DEFLATED)
    for name, steps in (("skirmish", 12), ("patrol", 150)):
        session = Session(Setup(f"{name}.toml"))
        session.run(steps)
        session.save(f"{name}.hgs")
    shutil.copy(HERE / "tools/study/kept/format-1.db", "results.db")


def of_save(chance, data):
    document = msgpack.unpackb(data)
    del document["sha256"]
    if chance.random() < 0.2:
        body = of_bytes(chance, data[:-41]) + data[-41:-32]
        return body + hashlib.sha256(body).digest()
    of_document(chance, document)
    return seal(document)


def of_results(chance, data):
    """Mostly a sound database that holds unsound values."""
    if (kind := chance.randrange(5)) == 0:
        return of_bytes(chance, data)
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as base:
        base.deserialize(data)
        table = ("setups", "matches", "study", "study")[kind - 1]
        found = base.execute(f"SELECT rowid, * FROM {table}")
        row = chance.choice(found.fetchall())
        index = chance.randrange(1, len(row))
        name, value = found.description[index][0], row[index]
        if name in ("plan", "resolved") and chance.random() < 0.9:
            codec = json if name == "plan" else msgpack
            document = codec.loads(value)
            of_document(chance, document)
            value = codec.dumps(document, default=str)
        else:
            value = odd_value(chance, value)
        with contextlib.suppress(sqlite3.Error, OverflowError):
            base.execute(f'UPDATE {table} SET "{name}" = ? WHERE rowid = ?', (value, row[0]))
        return base.serialize()


def _of_save_file(name):
    lines = (f"inspect {name}", f"inspect {name} --json", f"replay {name}", f"explain {name}")
    lines += (f"replay {name} --html viewer.html",)
    return of_save, *lines, f"resume {name} --stop-after 30 --save again.hgs"


SHORTLY = "--stop-after 12 --save again.hgs"
# Each file, how it is damaged, and the commands that read it.
FILES = {
    "board.toml": (
        of_text_file,
        f"match --map board.toml {SHORTLY}",
        "map lint board.toml",
    ),
    "skirmish.toml": (of_toml, f"match skirmish.toml {SHORTLY}"),
    "roster.toml": (of_toml, f"match --roster-a roster.toml {SHORTLY}"),
    "mine/units.toml": (of_toml, f"match mine {SHORTLY}"),
    "mine/scenario.toml": (of_toml, f"match mine {SHORTLY}"),
    "patrol.toml": (of_toml, f"match patrol.toml {SHORTLY}"),
    "squads.toml": (of_toml, f"match patrol.toml {SHORTLY}"),
    "study.toml": (of_toml, "study study.toml --pairs 1 --workers 1"),
    "map.tmx": (of_text_file, "map convert map.tmx --out again.toml"),
    "set.tsx": (of_text_file, "map show map.tmx"),
    "spawn.tx": (of_text_file, "map show map.tmx"),
    "map.tmj": (
        of_text_file,
        "map convert map.tmj --out again.toml",
        f"match --map map.tmj {SHORTLY}",
    ),
    "map.board": (of_text_file, "map convert map.board"),
    "moving.map": (of_text_file, "map show moving.map"),
    "small.asc": (of_text_file, "map show small.asc --json"),
    "small.prj": (of_text_file, "map show small.asc --json"),
    "whole.tif": (of_bytes, "map show whole.tif --json"),
    "degrees.tif": (of_bytes, "map show degrees.tif --json"),
    "grey.png": (of_png, "map show grey.png --cell-m 5 --z-scale 1 --json"),
    "N42E001.hgt.zip": (of_bytes, "map show N42E001.hgt.zip --cell-m 2000 --json"),
    "skirmish.hgs": _of_save_file("skirmish.hgs"),
    "patrol.hgs": _of_save_file("patrol.hgs"),
    "results.db": (
        of_results,
        "study results.db --export again.csv",
        "study results.db --match 2 --save again.hgs",
    ),
}
# Each command, and the values of its last option that are damaged.
OPTIONS = {
    f"match {SHORTLY} --a": ["safeapproach,aggression=0.5", "mine/policy.py:Hunter", "random"],
    f"match {SHORTLY} --system": ["mine/policy.py:Hunter,after=movement,name=x"],
    f"match {SHORTLY} --map": ["board.toml", "quarry"],
    f"match {SHORTLY} --set": [
        "rules.rounds=9",
        "zones=[[9, 9]]",
        'roster_b=["courier"]',
        "chassis.bulwark={move = 2}",
        "seed=4",
    ],
    f"match patrol.toml {SHORTLY} --set": [
        "rules.sight_m=90.5",
        "spawns.a=[3, 3]",
        'objectives.top={at = "op_1"}',
        "cell_m=4",
    ],
    "map show map.tmx --legend": ["1-2=forest:1,3=2,*=open,Forest=rough"],
    "map show small.asc --json --crs": ["EPSG:4326", "+proj=longlat +datum=WGS84"],
    "route grid.asc --to 20,20 --from": ["3,3", "map:520,910"],
}

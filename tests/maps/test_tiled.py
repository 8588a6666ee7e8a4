import base64
import gzip
import json
import tracemalloc
import zlib

import numpy as np
import pytest

from highground.game import InputError
from highground.maps import Ground, load_board

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TILES = [[1, 2, 3, 1], [4, 1 | 0xF000_0000, 2 | 0x8000_0000, 1], [1, 1, 0, 5]]
TERRAIN = [[0, 2, 3, 0], [0, 0, 2, 0], [0, 0, 5, 0]]
LEVELS = [[0, 0, -1, 0], [2, 0, 0, 0], [0, 0, 0, 0]]
TILESET = """
<tile id="0"><properties><property name="terrain" value="open"/></properties></tile>
<tile id="1" class="Forest"/>
<tile id="2"><properties>
  <property name="Terrain" value="water"/><property name="level" type="int" value="-1"/>
</properties></tile>
<tile id="3"><properties><property name="elevation" type="float" value="2.0"/></properties></tile>
<tile id="4"><properties><property name="terrain" value="lava"/></properties></tile>
"""
RAW = np.array(TILES, "<u4").tobytes()


def csv(rows):
    return ",\n".join(",".join(map(str, row)) for row in rows)


def packed(data, compression=""):
    text = base64.b64encode(data).decode()
    return f'<data encoding="base64" compression="{compression}">\n  {text}\n</data>'


CSV = f'<data encoding="csv">\n{csv(TILES)}\n</data>'


@pytest.fixture
def read(tmp_path):
    def read(data=CSV, more="", legend=None, tileset=None, head="", **changes):
        keys = {"orientation": "hexagonal", "width": 4, "height": 3, "staggeraxis": "y"}
        keys |= {"staggerindex": "odd", "tilewidth": 40, "tileheight": 40, "hexsidelength": 20}
        attributes = " ".join(f'{key}="{value}"' for key, value in (keys | changes).items())
        tileset = tileset or f'<tileset firstgid="1">{TILESET}</tileset>'
        text = f'{head}<map {attributes}>{tileset}<layer name="Ground">{data}</layer>{more}</map>'
        (tmp_path / "m.tmx").write_text(text, "utf-8")
        return load_board(tmp_path / "m.tmx", legend=legend)

    return read


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        packed(RAW),
        packed(zlib.compress(RAW), "zlib"),
        packed(gzip.compress(RAW, mtime=0), "gzip"),
        "<data>"
        + "".join(f'<tile gid="{t}"/>' if t else "<tile/>" for r in TILES for t in r)
        + "</data>",
    ],
    ids=["csv", "base64", "zlib", "gzip", "xml"],
)
def test_every_encoding_gives_the_terrain_and_levels_of_the_tiles(read, data):
    board = read(data)
    assert (board.terrain.tolist(), board.levels.tolist()) == (TERRAIN, LEVELS)


def test_json_with_an_external_tileset_reads_as_the_tmx_does(tmp_path):
    (tmp_path / "set.tsx").write_text(f"<tileset>{TILESET}</tileset>")
    spawn = {"x": 20, "y": 20, "type": "spawn", "properties": [{"name": "side", "value": "B"}]}
    layers = [{"data": [tile for row in TILES for tile in row]}, {"objects": [spawn]}]
    document = {"orientation": "hexagonal", "width": 4, "height": 3, "layers": layers}
    document |= {"tilewidth": 40, "tileheight": 40, "hexsidelength": 20}
    document |= {"tilesets": [{"firstgid": 1, "source": "set.tsx"}]}
    (tmp_path / "m.TMJ").write_text(json.dumps(document), "utf-8-sig")
    board = load_board(tmp_path / "m.TMJ")
    assert (board.terrain.tolist(), board.levels.tolist()) == (TERRAIN, LEVELS)
    assert board.spawns["b"] == ((0, 0),)


def pixel(axis, index, column, row):
    """The centre of a tile 40 pixels square with sides of 20, as the editor draws it."""
    along, line = (column, row) if axis == "y" else (row, column)
    point = 40 * along + 20 + 20 * (line % 2 == (index == "odd")), 30 * line + 20
    return point if axis == "y" else point[::-1]


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("corner", [(0, 0), (-3, -5), (-4, -1), (7, -2)])
def test_neighbours_and_objects_lie_where_the_editor_draws_them(read, axis, index, corner):
    left, top = corner
    spots = {(c, r): pixel(axis, index, c + left, r + top) for c in range(4) for r in range(3)}
    objects = "".join(f'<object type="zone" x="{x + 9}" y="{y - 9}"/>' for x, y in spots.values())
    rows = csv([[0] * 5] + [[0, 1, 1, 1, 1]] * 3)
    chunk = f'<chunk x="{left - 1}" y="{top - 1}" width="5" height="4">{rows}</chunk>'
    board = read(
        f'<data encoding="csv">{chunk}</data>',
        f"<objectgroup>{objects}</objectgroup>",
        infinite=1,
        staggeraxis=axis,
        staggerindex=index,
    )
    assert (board.width, board.height, board.zones) == (4, 3, tuple(spots))
    for place, spot in spots.items():
        near = {other for other, at in spots.items() if 0 < np.hypot(*np.subtract(spot, at)) < 41}
        assert set(board.neighbours(place)) == near


def test_objects_are_known_by_class_name_layer_or_template_and_stand_at_their_middle(
    read, tmp_path
):
    (tmp_path / "z.tx").write_text(
        '<template><object type="Zone" width="80" height="40"/></template>'
    )
    objects = """<group offsetx="40"><objectgroup name="Spawns B" offsety="30">
        <object x="0" y="20"/></objectgroup></group>
    <objectgroup>
        <object name="SpawnA1" gid="1" x="0" y="40" width="40" height="40"/>
        <object name="Player spawn" x="160" y="0" width="40" height="40" rotation="90"/>
        <object template="z.tx" x="20" y="60"/>
        <object name="objective" x="100" y="0"><polygon points="-10,10 10,10 0,40"/></object>
        <object name="Troll" x="0" y="0"/>
    </objectgroup>"""
    with pytest.warns(UserWarning, match="ignored: 'Troll'$"):
        board = read(more=objects)
    assert board.spawns == {"a": ((0, 0), (3, 0)), "b": ((0, 1),)}
    assert board.zones == ((1, 2), (2, 0))


def test_an_upper_layer_changes_only_what_it_speaks_of(read):
    roof = '<properties><property name="level" value="3"/></properties>'
    upper = f'<layer>{roof}<data encoding="csv">9,9,0,0,0,0,0,0,0,0,0,0</data></layer>'
    board = read(more=upper, legend="*=rough")
    assert board.terrain[0].tolist() == TERRAIN[0]
    assert board.levels[0].tolist() == [3, 3, -1, 0]


@pytest.mark.parametrize(
    "legend",
    [
        "1-2=Low Wall, 2=r:4, LAVA=wall,*=water,0=open",
        {"1": "w", 2: "rough:4", "lava": "#", "*": "~", 0: "."},
    ],
)
def test_a_legend_outranks_properties_and_its_star_takes_the_rest(read, legend):
    board = read(legend=legend)
    assert board.terrain.tolist() == [[4, 1, 3, 4], [3, 4, 1, 4], [4, 4, 0, 5]]
    assert board.levels.tolist() == [[0, 4, -1, 0], [2, 0, 4, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, r"no terrain is known for 'lava' \(1 hex\)"),
        ({}, "hexes with no tile are walls"),
        ({"legend": "larva=wall"}, "did you mean 'lava'"),
        ({"legend": "77=wall"}, "tile 77, which the map does not use"),
        ({"tileset": '<tileset firstgid="1" source="gone.tsx"/>'}, "gone.tsx is missing"),
    ],
)
def test_what_is_guessed_or_left_out_is_said(read, options, said):
    with pytest.warns(UserWarning, match=said):
        assert read(**options).terrain[2, 3] == Ground.OPEN


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"orientation": "isometric"}, "m.tmx: .*'isometric'; only hexagonal"),
        ({"staggerindex": "evne"}, "did you mean 'even'"),
        ({"width": 5}, "layer 'Ground': 5x3 is 15 tiles, but it has 12"),
        ({"width": "wide"}, "width"),
        ({"data": CSV.replace("3", "x", 1)}, r"'x' at \(2, 0\)"),
        ({"data": packed(RAW, "zlib")}, "damaged"),
        ({"data": packed(RAW, "zstd")}, "set Tile Layer Format"),
        ({"data": packed(bytes(48))}, "the map is empty"),
        ({"more": "<layer>"}, "not valid XML: .* line 1"),
        ({"more": "<group>" * 5000 + "</group>" * 5000}, "nested too deeply"),
        (
            {"more": '<objectgroup><object name="zone" x="900"/></objectgroup>'},
            "'zone': .* off the",
        ),
        (
            {"more": '<objectgroup><object name="spawn a" x="100" y="80"/></objectgroup>'},
            "in a wall",
        ),
        ({"legend": "5=forrest"}, "legend: 5: .*did you mean 'forest'"),
        ({"legend": "5"}, "TILE=TERRAIN"),
        ({"legend": "5=open:100"}, "from -99 to 99"),
        ({"legend": "5=open,5=wall"}, "twice"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(read, options, said):
    with pytest.raises(InputError, match=said):
        read(**options)


def far_apart():
    chunks = (f'<chunk x="{x}" y="{x}" width="1" height="1">1</chunk>' for x in (0, 10**9))
    return {"data": f'<data encoding="csv">{"".join(chunks)}</data>', "infinite": 1}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (lambda: {"width": 10**6, "height": 10**6}, "from 1 to 256"),
        (far_apart, "from 1 to 256"),
        (lambda: {"data": packed(zlib.compress(bytes(40 << 20)), "zlib")}, "it has more"),
        (lambda: {"width": 256, "height": 256, "more": f"<layer>{CSV}</layer>" * 99}, "limit"),
        (lambda: {"head": '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>'}, "entities"),
    ],
)
def test_a_map_past_a_limit_is_refused_before_the_memory_is_taken(read, options, said):
    read()
    given = options()
    tracemalloc.start()
    with pytest.raises(InputError, match=said):
        read(**given)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20

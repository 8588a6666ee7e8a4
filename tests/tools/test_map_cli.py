from pathlib import Path

import pytest

from highground.maps import load_board
from highground.maps.board_file import board_document

TMX = """<map orientation="hexagonal" width="8" height="4" staggeraxis="x" staggerindex="even">
<properties><property name="name" value="$x^{$ &lt;b&gt;"/></properties>
<layer><data encoding="csv">{}</data></layer></map>""".replace("{}", ",".join("11511111" * 4))


def test_lint_exits_with_1_only_on_findings(cli):
    told = cli("map lint foundry --plot f.svg", 1).out
    assert "Trap 2, for Jump: 14 hexes" in told
    assert "way out:  raise (" in told
    assert "<!-- way in -->" in Path("f.svg").read_text("utf-8")
    assert cli.json("map lint quarry", 1)["blocked_centres"] == [[15, 7], [16, 12]]
    assert cli.json("map lint foundry --legs ordinary")["traps"] == []
    assert "Foundry: clean" in cli("map lint foundry --set rules.safe_drop=2").out


def test_lint_takes_a_scenario_with_its_own_rules(cli):
    Path("s.toml").write_text('map = "foundry"\nrules.climb_levels = 2')
    assert {trap["legs"] for trap in cli.json("map lint s.toml", 1)["traps"]} == {
        "ordinary",
        "jump",
    }


def test_a_converted_map_plays_the_same_match_as_its_source(cli):
    Path("m.tmx").write_text(TMX)
    notes = cli("map convert m.tmx --legend 5=forest:1,*=open --out m.toml --plot m.png").err
    assert "placed what the map lacks" in notes
    assert cli.json("map show m.toml")["terrain"][0][1:3] == ["open", "forest"]
    direct = cli.json("match --map m.tmx --legend 5=forest:1,*=open")
    assert direct["hash"] == cli.json("match --map m.toml")["hash"]
    assert cli("map convert m.toml").out == Path("m.toml").read_text("utf-8")


def test_a_map_with_no_room_is_shown_but_not_played(cli):
    Path("m.board").write_text('size 2 1\nhex 0101 0 "" ""\nhex 0201 0 "" ""\n')
    assert cli.json("map show m.board")["width"] == 2
    assert "no room for 6 units" in cli("match --map m.board", 2).err


def test_a_generated_board_is_written_lints_clean_and_plays(cli):
    made = cli.json("map generate --seed marmot --size 20x14 --units 4 --out g.toml")
    assert (made["width"], len(made["spawns"]["b"])) == (20, 4)
    assert board_document(load_board("g.toml"))["zones"] == made["zones"]
    cli("map lint g.toml --max-gap 0")
    assert cli.json("match --map g.toml")["finished"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("map convert m.tmx --out m.tmx", "overwrite"),
        ("map convert m.tmx --out m.board", "ends in .toml"),
        ("map generate --size 9999x9999", "from 1 to 256"),
        ("map generate --size 4x4", "at least 10x10"),
        ("map generate --size big", "WIDTHxHEIGHT"),
        ("map generate --layout oddr", "did you mean 'odd-r'"),
        ("map generate --size 10 --units 40", "1 to 10 units"),
        ("map lint foundy", "did you mean 'foundry'"),
        ("map lint foundry --legs jumping", "did you mean 'jump'"),
        ("map lint foundry --set rules.safe_drp=2", "did you mean 'safe_drop'"),
        ("map lint foundry --max-pocket 2", "does not apply to a board"),
        ("map show foundry --legend 5=forest", "only for Tiled"),
    ],
)
def test_bad_input_is_refused_and_overwrites_nothing(cli, line, said):
    Path("m.tmx").write_text(TMX)
    assert said in cli(line, 2).err
    assert Path("m.tmx").read_text() == TMX


def test_terrain_lint_finds_a_walled_yard_and_the_objective_in_it(cli):
    rows = ["." * 20] * 4 + ["....@@@@@@@........."] + ["....@.....@........."] * 4
    rows += [rows[4], *rows[:4]]
    Path("t.map").write_text("type octile\nheight 14\nwidth 20\nmap\n" + "\n".join(rows))
    Path("s.toml").write_text(
        'ruleset = "patrol"\nmap = "t.map"\nspawns = { a = [0, 0], b = [19, 13] }\n'
        "objectives.yard = { at = [7, 6], radius_m = 6 }\n"
        "objectives.wall = { at = [10, 6], radius_m = 12 }\n"
    )
    found = cli.json("map lint s.toml --plot t.png", 1)
    assert found["cut_off_objectives"] == [{"name": "yard", "at": [7, 6], "sides": ["a", "b"]}]
    assert found["blocked_centres"] == [[10, 6]]
    assert [(pocket["at"], pocket["cells"]) for pocket in found["pockets"]] == [([5, 5], 20)]
    assert "20 cells, 0.05 ha, 7.75%, past --max-pocket" in cli("map lint t.map", 1).out
    cli("map lint t.map --max-pocket 10")

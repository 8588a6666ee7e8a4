import pytest

from highground.game import InputError
from highground.maps import load_board

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXT = """# Caf\xe9 corner
size 3 2
option exit_roads_to_pavement false
description "hex 9999 is not a hex"
hex 0101 -1 "water:2" ""
hex 0101 1 "bldg_elev:2;building:4:9;bldg_cf:90;pavement:1" "snow"
hex 0301 0 "woods:1;foliage_elev:2" ""

HEX\t0102  0 "swamp:1" ""
hex 0202 0 "water:1;bridge:1:9;bridge_elev:1" ""
hex 0302 2 "impassable:1" ""
end
"""


@pytest.fixture
def read(tmp_path):
    def read(text=TEXT, legend=None):
        (tmp_path / "a.board").write_bytes(text.encode("latin-1"))
        return load_board(tmp_path / "a.board", legend=legend)

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hexes_fill_row_by_row_and_a_building_is_its_roof(read, newline):
    board = read(TEXT.replace("\n", newline))
    assert board.layout == "odd-q"
    assert board.levels.tolist() == [[-1, 3, 0], [0, 1, 2]]
    assert board.terrain.tolist() == [[3, 0, 2], [1, 0, 5]]


def test_what_is_not_modelled_is_listed(read):
    with pytest.warns(UserWarning, match="not modelled") as caught:
        read()
    for lost in ("pavement (1 hex)", "swamp, read as rough", "depth of water", "under a bridge"):
        assert lost in str(caught[0].message)


def test_a_legend_gives_a_terrain_name_another_meaning(read):
    board = read(legend="swamp=water:-1,building=wall")
    assert (board.terrain[1, 0], board.levels[1, 0]) == (3, -1)
    assert (board.terrain[0, 1], board.levels[0, 1]) == (5, 1)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("size 3 2", "size 0 0", r"a.board: line 2: the board is empty \(size 0 0\)"),
        ("size 3 2", "size 99999 99999", "from 1 to 256"),
        ("size 3 2", "size 3 3", "9 hexes, but the file lists 6"),
        ("size 3 2", "size 2 2", "line 10: there are more hexes"),
        ("size 3 2", "", "line 5: a hex comes before"),
        ("0301 0", "0301 high", "line 7: a level is a whole number"),
        ("swamp:1", "swamp", "line 9: expected name:value"),
        ("bldg_elev:2", "bldg_elev:200", r"levels at \(1, 0\) is 201"),
        (TEXT, "", "no line `size"),
    ],
)
def test_a_bad_board_is_refused_with_its_line_and_cause(read, old, new, said):
    with pytest.raises(InputError, match=said):
        read(TEXT.replace(old, new))

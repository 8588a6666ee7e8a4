from pathlib import Path

import pytest

from highground.game import InputError
from highground.tools.outputs import check_outputs


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (tmp_path / "in").write_text("work")
    link(tmp_path / "out", tmp_path / "in")
    with pytest.raises(InputError, match=r"--out .*overwrite the map"):
        check_outputs({"--out": tmp_path / "out"}, {"the map": tmp_path / "in"})


def test_a_match_refuses_a_save_with_no_folder_before_it_writes_its_events(cli):
    assert "no such folder" in cli("match --events e.jsonl --save no/m.hgs", 2).err
    assert not Path("e.jsonl").exists()

import tomllib
from pathlib import Path

import pytest

from highground.game import InputError, Session, Setup
from highground.game.inputs import parse_value, read_toml, toml_value, typed_path
from highground.maps import load_board, load_terrain


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9" * 5000, "too many digits"),
        ("0x" + "f" * 5000, "too many digits"),
        ("[" * 40 + "]" * 40, "nested"),
        ("[" * 4000 + "]" * 4000, "nested"),
        ("{" + "x." * 4000 + "x = 1}", "nested"),
        ('{"' + "x." * 4000 + '" = 1}', "nested"),
    ],
    ids=lambda text: text[:9],
)
def test_toml_past_all_reason_is_refused_in_a_file_and_in_an_option(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(f"key = {text}")
    with pytest.raises(InputError, match=f"a.toml: .*{cause}"):
        read_toml(tmp_path / "a.toml")
    with pytest.raises(InputError, match=cause):
        parse_value(text)


def test_the_widest_board_is_not_taken_for_an_endless_key(tmp_path):
    (tmp_path / "a.toml").write_text('terrain = """\n' + ("r . " * 128 + "\n") * 256 + '"""')
    assert load_board(tmp_path / "a.toml").terrain.sum() == 128 * 256


@pytest.mark.parametrize("number", [0.1, 1e16, float("-inf"), float("nan")])
def test_any_float_is_written_as_toml_reads_it(number):
    assert repr(tomllib.loads(f"x = {toml_value(number)}")["x"]) == repr(number)


@pytest.mark.parametrize("name", ["a\0", "x" * 5000, "~nobody-has-this-name/a"], ids=len)
def test_a_name_that_no_file_has_is_an_input_error(name):
    for load, suffix in ((Setup, ".toml"), (load_board, ".tmx"), (load_terrain, ".map")):
        with pytest.raises(InputError):
            load(name + suffix)


def test_a_typed_path_starts_from_its_folder_or_from_home():
    assert typed_path("a.toml", Path("maps")) == Path("maps/a.toml")
    assert typed_path("~/a.toml", Path("maps")) == Path.home() / "a.toml"


def test_a_name_in_another_encoding_is_explained_when_it_cannot_be_saved():
    session = Session(Setup())
    session.scenario = "caf\udce9"
    with pytest.raises(InputError, match=r"'caf\\udce9' is not UTF-8"):
        session.to_bytes()

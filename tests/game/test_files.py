import os
import subprocess
import sys

import pytest

from highground.game import InputError
from highground.game.files import replacing, write_atomically

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files")


@pytest.fixture(params=["nameless", "named"])
def path(request, tmp_path, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)  # As a file system without it fails.
    (tmp_path / "work").write_bytes(b"old")
    return tmp_path / "work"


def test_a_kill_in_mid_write_leaves_the_old_file_and_nothing_else(tmp_path):
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no nameless files")
    (tmp_path / "work").write_bytes(b"old")
    code = """
import os
from highground.game.files import replacing
with replacing("work") as file:
    file.write(bytes(100_000))
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -9
    assert [item.read_bytes() for item in tmp_path.iterdir()] == [b"old"]


def test_an_interrupt_leaves_the_old_file_and_nothing_else(path):
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:  # noqa: PT012
        file.write(b"new")
        raise KeyboardInterrupt
    assert [item.read_bytes() for item in path.parent.iterdir()] == [b"old"]


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_file_keeps_its_mode_and_a_link_to_it_stays_a_link(path, mode):
    path.chmod(mode)
    (link := path.with_name("link")).symlink_to(path)
    write_atomically(link, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)
    assert (link.is_symlink(), sorted(path.parent.iterdir())) == (True, [link, path])


def test_what_is_not_a_file_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop", "."):
        with pytest.raises(InputError, match="not a file"):
            write_atomically(tmp_path / name, b"new")

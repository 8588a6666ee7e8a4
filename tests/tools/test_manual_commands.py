"""Every `highground` line in the manual is run, in order, and prints what the page says."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import uvicorn

from highground.tools.cli import run

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
BOT = "from highground.policies import SafeApproach\n\nclass Bot(SafeApproach):\n    pass\n"
ISLAND = f"""<map orientation="hexagonal" width="12" height="9" tilewidth="14" tileheight="12"
hexsidelength="6" staggeraxis="y" staggerindex="odd"><tileset firstgid="1" name="t"/>
<layer name="ground" width="12" height="9"><data encoding="csv">{",".join("111115" * 18)}</data>
</layer></map>"""


def write_tile(path):
    hill = np.add.outer(np.arange(1201), np.arange(1201)).astype(">i2")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(path.stem, hill.tobytes())


def status_of(*words):
    with pytest.raises(SystemExit) as stop:
        run(list(map(str, words)))
    return stop.value.code


# What a reader would bring, or would have made on another page.
BROUGHT = {
    "old.py": lambda path: path.write_text(BOT),
    "new.py": lambda path: path.write_text(f"{BOT}    aggression = 0.5\n"),
    "island.tmx": lambda path: path.write_text(ISLAND),
    "River Valley.board": lambda path: path.write_text("size 9 9\n" + 'hex 0 0 "" ""\n' * 81),
    "N46E010.hgt.zip": write_tile,
    "alps.tif": lambda path: status_of("map", "generate", "valley", "--size", 256, "--out", path),
    "trap.hgs": lambda path: status_of("match", "--save", path),
    "mine/policy.py": lambda path: status_of("new", path.parent),
}


def brief(words):
    """With what makes a command quick, and keeps it from opening anything."""
    if words[0] == "study" and not words[1].endswith(".db"):
        return [*words, "--pairs", 4, "--workers", 1, *["--map", "quarry"] * ("--map" not in words)]
    return words + {"probe": ["--seeds", 567], "play": ["--no-browser"]}.get(words[0], [])


def is_within(shown, printed):
    """A page may leave out lines and columns."""
    rest = iter(printed.split())
    return all(word in rest for word in shown.split())


def commands_on(page):
    """Each command's words, and the lines of output that the page shows for it."""
    text = (ROOT / page).read_text("utf-8")
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", text, re.DOTALL):
        parts = block.splitlines() if kind == "sh" else re.split(r"(?m)^\$ ", block)[1:]
        for line, *shown in (part.split("\n") for part in parts):
            words = shlex.split(line, comments=True)
            if words[:1] == ["highground"]:
                yield words[1:], shown


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands_on(page))])
def test_the_commands_on_a_page_run(page, cli, capsys, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    Path("docs/img").mkdir(parents=True)
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    for words, shown in commands_on(page):
        for name, make in BROUGHT.items():
            if any(name in word for word in words) and not Path(name).exists():
                make(Path(name))
        if "--scheduler" in words or any("trained.npz" in word for word in words):
            continue  # test_cluster.py and test_training.py set these up, and run them.
        capsys.readouterr()
        status, printed = status_of(*brief(words)), capsys.readouterr()
        assert status == (words[0] == "diff" or words[:2] == ["map", "lint"]), printed.err
        for line in shown:
            assert any(is_within(line, whole) for whole in printed.out.splitlines()), line

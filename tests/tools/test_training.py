import re
import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "train.py"


def test_a_short_training_gives_a_plugin_that_clearly_beats_random(cli, capsys):
    runpy.run_path(str(EXAMPLE))["main"](["--updates", "60", "--pairs", "20", "--out", "w.npz"])
    found = re.search(r"scores (.+)% \+/- (.+)% against random", capsys.readouterr().out)
    assert float(found[1]) - float(found[2]) > 85

    Path("bot.py").write_bytes(EXAMPLE.read_bytes())
    players = "--a random --b bot.py:Trained,weights=w.npz"
    whole = cli.json(f"match quarry {players}")
    cli(f"match quarry {players} --stop-after 30 --save half.hgs")
    assert cli.json("resume half.hgs --plugin bot.py")["hash"] == whole["hash"]

    study = cli.json(f"study foundry {players} --pairs 12 --workers 1")
    assert study["errors"] == 0
    assert study["interval"][1] < 0.4

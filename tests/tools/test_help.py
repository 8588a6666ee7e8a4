import subprocess
import sys

EVERY_HELP = """
import contextlib, sys, typer
from highground.tools.cli import run
from highground.tools.cli.app import app

def ask(command, words):
    with contextlib.suppress(SystemExit):
        run([*words, "--help"])
    for name, inner in getattr(command, "commands", {}).items():
        ask(inner, [*words, name])

ask(typer.main.get_command(app), [])
print(sorted({"numba", "numpy"} & sys.modules.keys()))
"""


def test_no_commands_help_imports_numba_or_numpy():
    printed = subprocess.check_output([sys.executable, "-c", EVERY_HELP], text=True)
    assert "Usage: highground map lint" in printed
    assert printed.splitlines()[-1] == "[]"

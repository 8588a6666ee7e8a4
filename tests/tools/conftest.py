import json

import pytest

from highground.tools.cli import run


class Terminal:
    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, line, status=0):
        """Run a command, and return what it printed."""
        with pytest.raises(SystemExit) as stop:
            run(line.split())
        printed = self.capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed

    def json(self, line, status=0):
        return json.loads(self(f"{line} --json", status).out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Terminal(capsys)

import http.client
import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest

from highground.game import Session, Setup
from highground.tools.bench.browser import serving
from highground.tools.workshop import server


def send(address, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)
    try:
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, names)
        response = connection.getresponse()
        return response.status, response.read(), response.headers
    finally:
        connection.close()


@pytest.fixture
def address(desk, monkeypatch):
    monkeypatch.setattr(server, "MAX_UPLOAD_BYTES", 20_000)
    desk.table.start(Session(Setup(a="human")))
    with serving(desk) as address:
        yield address


def pick(address, **headers):
    revision = json.loads(send(address, "GET", "/state")[1])["revision"]
    return send(address, "POST", f"/act?revision={revision}", '{"do":"pick","index":0}', **headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:{port}"},
        {"Host": "127.0.0.1.example.test:{port}", "Origin": "http://127.0.0.1.example.test:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(address, desk, headers):
    headers = {name: text.format(port=urlsplit(address).port) for name, text in headers.items()}
    assert pick(address, **headers)[0] == 403
    assert {send(address, "GET", path, **headers)[0] for path in ("/", "/state", "/save")} == {403}
    assert desk.table.session.steps == 0


def test_its_own_page_is_obeyed_under_either_name_and_cannot_be_framed(address, desk):
    for name in ("127.0.0.1", "localhost"):
        host = f"{name}:{urlsplit(address).port}"
        assert pick(address, Host=host, Origin=f"http://{host}")[0] == 200
    assert desk.table.session.steps == 2
    assert send(address, "GET", "/")[2]["Content-Security-Policy"] == "frame-ancestors 'none'"


def test_no_path_leads_to_a_file(address):
    paths = ("/page/viewer.js", "/../pyproject.toml", "/%2e%2e/server.py", "/save/x")
    assert {send(address, "GET", path)[0] for path in paths} == {404}


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(address, desk):
    assert send(address, "POST", "/upload", Content_Length=str(2**40))[0] == 413
    assert send(address, "POST", "/upload", iter([bytes(20_001)]))[0] == 413
    assert send(address, "POST", "/act", Content_Length=str(2**20))[0] == 413
    assert send(address, "GET", "/save")[1] == desk.table.session.to_bytes()


def test_play_opens_a_save_where_it_was_listens_on_loopback_and_stops_at_ctrl_c(tmp_path):
    session = Session(Setup())
    session.run(40)
    session.save(tmp_path / "half.hgs")
    command = [sys.executable, "-m", "highground.tools.cli", "play", "--no-browser", "--json"]
    with subprocess.Popen([*command, tmp_path / "half.hgs"], stdout=subprocess.PIPE) as process:
        try:
            address = json.loads(process.stdout.readline())["url"]
            state = json.loads(send(address, "GET", "/state")[1])
            sockets = psutil.Process(process.pid).net_connections()
        finally:
            process.send_signal(signal.SIGINT)
    assert (state["hash"], state["frames"][-1]["step"]) == (session.state_hash(), 40)
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    assert process.returncode == 0


def test_play_names_a_taken_port_a_bad_save_and_a_missing_extra(cli, monkeypatch):
    with server.listen(0) as taken:
        assert "try --port 0" in cli(f"play --port {taken.getsockname()[1]}", status=2).err
    assert "none.hgs" in cli("play none.hgs", status=2).err
    monkeypatch.setitem(sys.modules, server.__name__, None)
    assert "pip install '.[web]'" in cli("play", status=2).err

"""The command, and who its server will talk to."""

import json
import socket
from http.client import HTTPConnection
from importlib import metadata
from types import SimpleNamespace

import pytest

from houserule import UsageError
from houserule.cli import extras
from houserule.web.server import listen
from needs import needs
from support import run

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def answer(server, path, headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        filled = {name: value.format(port=server.port) for name, value in headers.items()}
        connection.request("GET", path, headers=filled)
        return connection.getresponse()
    finally:
        connection.close()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid:{port}"},
        {"Host": "localhost.elsewhere.invalid:{port}"},
        {"Host": "elsewhere.invalid:{port}", "Origin": "http://elsewhere.invalid:{port}"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(server, headers):
    for path in ("/", "/favicon.ico", SOCKET.replace("websocket", "polling")):
        assert answer(server, path, headers).status == 403
    assert answer(server, SOCKET, headers | UPGRADE).status == 403


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_its_own_page_is_answered(server, name):
    headers = {"Host": name + ":{port}", "Origin": f"http://{name}:{{port}}"}
    page = answer(server, "/favicon.ico", headers)
    assert page.status == 200
    assert "frame-ancestors 'none'" in page.getheader("Content-Security-Policy")
    assert answer(server, SOCKET, headers | UPGRADE).status == 101


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use(tmp_path):
    needs("nicegui")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = run("serve", tmp_path, "--port", port, "--no-open")
    assert ran.status == 2
    assert f"Port {port} is in use" in ran.err
    assert "--port" in ran.err


def test_a_missing_folder_and_a_file_in_its_place(tmp_path):
    needs("nicegui")
    ran = run("serve", tmp_path / "gone", "--no-open")
    assert (ran.status, "There is no folder" in ran.err) == (2, True)
    (tmp_path / "one.rules").touch()
    ran = run("serve", tmp_path / "one.rules", "--no-open")
    assert (ran.status, f"Give the folder that it is in: `{tmp_path}`" in ran.err) == (2, True)


def test_a_missing_extra(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    ran = run("serve", "--no-open")
    assert ran.status == 2
    assert "The workbench needs the `web` extra" in ran.err
    assert "uv pip install" in ran.err


@pytest.mark.parametrize(
    ("record", "ending"),
    [
        ({"url": "{uri}", "dir_info": {}}, "pip install '{path}[web]'"),
        ({"url": "{uri}", "dir_info": {"editable": True}}, "pip install -e '{path}[web]'"),
        ({"url": "{uri}/gone", "dir_info": {}}, "pip install '.[web]'"),
        (
            {"url": "https://a.invalid/h", "vcs_info": {"vcs": "git", "requested_revision": "v1"}},
            "pip install 'houserule[web] @ git+https://a.invalid/h@v1'",
        ),
        (None, "pip install '.[web]'"),
    ],
)
def test_an_extra_comes_from_where_houserule_did(monkeypatch, tmp_path, record, ending):
    home = tmp_path / "my games"
    home.mkdir()
    text = record and json.dumps(record).replace("{uri}", home.as_uri())
    monkeypatch.setattr(
        metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: text)
    )
    monkeypatch.setattr(extras, "find_spec", lambda name: name == "pip" or None)
    with pytest.raises(UsageError) as raised:
        extras.require("web", "nicegui", purpose="It")
    assert str(raised.value).endswith(ending.format(path=home))

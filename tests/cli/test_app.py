import socket

import pytest
from click.testing import CliRunner

from mapcore.cli import main
from mapcore.paths import APP_ROOT


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: calls.append(arguments))
    return calls


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.mark.parametrize("arguments", [[], ["app"]])
def test_the_app_starts_on_loopback(launches, arguments):
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert launches == [["run", str(APP_ROOT / "app.py"), "--server.address", "127.0.0.1"]]


def test_a_free_port_is_used(launches, listener):
    port = str(listener.getsockname()[1])
    listener.close()
    assert CliRunner().invoke(main, ["app", "--port", port]).exit_code == 0
    assert launches[0][-2:] == ["--server.port", port]


def test_a_busy_port_is_one_line_and_status_2(launches, listener):
    port = str(listener.getsockname()[1])
    result = CliRunner().invoke(main, ["app", "--port", port])
    assert (result.exit_code, result.stdout, launches) == (2, "", [])
    (line,) = result.stderr.splitlines()
    assert f"Port {port} is already in use" in line


@pytest.mark.parametrize("port", ["0", "70000", "web"])
def test_an_impossible_port_is_refused(launches, port):
    result = CliRunner().invoke(main, ["app", "--port", port])
    assert (result.exit_code, launches) == (2, [])
    assert "--port" in result.stderr

"""The real `creneau demo`."""

import json
import signal
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from bot.cli.demo import NO_ENCODER
from bot.demo import server
from tests.demo.process import running
from tests.servers.instance import creneau


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_it_serves_on_loopback_and_stops_leaving_nothing(tmp_path, stop):
    with running("--no-browser", TMPDIR=str(tmp_path)) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        with build_opener(ProxyHandler({})).open(f"{url}view") as response:
            assert json.load(response)["week"]["days"]
        process.send_signal(stop)
        assert process.wait() == 0
        # No test reaches the model hub, and the demo says so if it has had the time to try.
        assert process.stderr.read().strip() in ("", NO_ENCODER)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_script_talks_to_the_sample():
    line = json.dumps({"from": "+33639980001", "text": "un peeling jeudi"})
    done = creneau("demo", "--jsonl", "--now", "2027-01-11T09:00", stdin=line + "\n")
    assert (done.returncode, json.loads(done.stdout)["awaiting"]) == (0, "choice")


@pytest.mark.slow
def test_the_terminal_leaves_a_real_clinic_as_it_was(tilleuls):
    before = {path: path.stat().st_mtime_ns for path in tilleuls.iterdir()}
    talk = "un peeling jeudi\n1\noui\n"
    done = creneau("demo", tilleuls, "--terminal", "--now", "2027-01-11T09:00", stdin=talk)
    assert "↓ #" in done.stdout
    assert {path: path.stat().st_mtime_ns for path in tilleuls.iterdir()} == before


@pytest.mark.slow
def test_a_folder_with_no_clinic_is_bad_input(tmp_path):
    done = creneau("demo", tmp_path, "--no-browser")
    assert done.returncode == 2
    assert "clinic.toml" in done.stderr


def test_the_usual_port_is_used_unless_it_is_taken(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", taken.getsockname()[1])
        assert server.default_port("127.0.0.1") == 0
    assert server.default_port("127.0.0.1") == server.USUAL_PORT


@pytest.mark.parametrize(("display", "opened"), [("", 0), (":0", 1)])
def test_a_browser_is_opened_only_on_a_desktop(monkeypatch, display, opened):
    started = []
    monkeypatch.setattr(server.sys, "platform", "linux")
    monkeypatch.setattr(server.shutil, "which", lambda name: name)
    monkeypatch.setattr(server.subprocess, "Popen", lambda command, **_: started.append(command))
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    server.open_browser("the address")
    assert started == [["xdg-open", "the address"]] * opened

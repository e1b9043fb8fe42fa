"""Putting the page on a port, and in front of the visitor."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

from bot.demo.app import demo_app
from bot.demo.protection import is_loopback
from bot.demo.setting import Setting
from bot.server.routes import listening

USUAL_PORT = 8765


async def serve(setting: Setting, browser: bool) -> None:
    """Until cancelled."""
    site, host, port = setting.site, setting.site.settings.host, setting.site.settings.port
    try:
        async with listening(demo_app(setting), host, default_port(host) if port is None else port) as port:
            url = _address(host, port)
            kind = "a sample clinic" if setting.sample else "on a copy: the real sheet is never written to"
            print(f"{site.clinic.identity.name}, {kind}.\nOpen {url}\nCtrl-C stops it.", flush=True)
            if not is_loopback(host):
                print(
                    f"creneau: there is no login, so all who can reach {host} see this grid.", file=sys.stderr
                )
            if browser:
                open_browser(url)
            await asyncio.Event().wait()
    finally:
        if site.model:
            await site.model.close()


def default_port(host: str) -> int:
    """0, for any free one, if it is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with suppress(OSError), socket.create_server((host, USUAL_PORT), family=family):
        return USUAL_PORT
    return 0


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def open_browser(url: str) -> None:
    """Not through `webbrowser`, which falls back on a text browser that takes over the terminal."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.startfile(url)
            return
        on_mac = sys.platform == "darwin"
        desktop = on_mac or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if desktop and (opener := shutil.which("open" if on_mac else "xdg-open")):
            quiet = subprocess.DEVNULL
            subprocess.Popen([opener, url], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)

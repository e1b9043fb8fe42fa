"""The real `creneau` command, as a process that knows only the services that it is given."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from bot.server.settings import Settings
from tests.servers.postgres import free_port

CRENEAU = Path(sys.executable).parent / "creneau"


def environment(**variables):
    """This process's own, less any setting that could point at a real service."""
    ours = {name.upper() for name in Settings.model_fields} | {"TWILIO_EDGE", "TWILIO_REGION"}
    return {name: value for name, value in os.environ.items() if name not in ours} | variables


def creneau(*arguments, stdin="", **variables):
    command = [CRENEAU, *map(str, arguments)]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120}
    return subprocess.run(command, input=stdin, env=environment(**variables), check=False, **options)


class Instance:
    """`creneau run`, which may be killed and started again on the same port."""

    def __init__(self, folder, variables, now="2027-01-11T09:00"):
        self.folder, self.now, self.port = folder, now, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {"PORT": str(self.port), **variables}
        self._log = Path(folder) / f"run-{self.port}.log"
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def start(self):
        command = [CRENEAU, "run", self.folder, "--now", self.now]
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=environment(**self.variables), stdout=log, stderr=log
            )
        return self

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

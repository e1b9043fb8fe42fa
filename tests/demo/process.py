"""`creneau demo` as a process, and the address that it prints."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from tests.servers.instance import CRENEAU, environment


@contextmanager
def running(*arguments, program=CRENEAU, cwd=None, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(
        [program, "demo", *arguments], cwd=cwd, env=environment(PORT="0", **variables), **pipes
    ) as process:
        try:
            urls = (found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            yield process, next(urls, None) or pytest.fail(process.stderr.read())
        finally:
            process.kill()

"""A real PostgreSQL and a real PgBouncer of our own, on loopback, in temporary folders."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import psycopg


def binaries():
    """Debian keeps them off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return Path(found[-1]).parent if found[-1] else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __enter__(self):
        self.port = free_port()
        self._folder, self._user = _home()
        self._run("initdb", "-D", "data", "-U", "creneau", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")  # no checkpoint, since the data is thrown away
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop")

    def new_database(self):
        """The `DATABASE_URL` of an empty one."""
        name, server = f"clinic_{uuid4().hex}", f"postgres://creneau@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [binaries() / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


class PgBouncer:
    """In transaction mode, where each transaction may get another of the server's connections."""

    @staticmethod
    def program():
        return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")

    def __init__(self, postgres, mode="transaction"):
        self._postgres, self._mode = postgres, mode

    def __enter__(self):
        self.port = free_port()
        self._folder, user = _home()
        (self._folder / "users").write_text('"creneau" ""\n')
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = users\nlogfile = log\npool_mode = {self._mode}\n"
            # Taken in turn, so that nothing that relies on keeping its connection can pass by luck.
            "server_round_robin = 1\ndefault_pool_size = 5\nserver_idle_timeout = 5\n"
        )
        self._process = subprocess.Popen([self.program(), "-q", "pgbouncer.ini"], cwd=self._folder, user=user)
        while True:
            assert self._process.poll() is None, "PgBouncer did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)

    def new_database(self):
        return self._postgres.new_database().replace(f":{self._postgres.port}/", f":{self.port}/")


def _home():
    """A folder, and the user to run as: both servers refuse root."""
    folder = Path(tempfile.mkdtemp(prefix="creneau-postgres-"))
    user = ("postgres" if _has_user("postgres") else "nobody") if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)
    return folder, user


def _has_user(name):
    import pwd

    return any(user.pw_name == name for user in pwd.getpwall())

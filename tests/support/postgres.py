"""A PostgreSQL server of the tests' own, in a temporary folder and on a free loopback port."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

USER, PASSWORD = "owner", "s3cret/p@ss word%"
NOBODY = 65534  # PostgreSQL refuses to run as root


def _binaries():
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = packaged[-1] if packaged else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, binaries, folder, synced):
        self._settings = [] if synced else ["fsync=off", "shared_buffers=16MB"]
        self._binaries, self._folder = binaries, folder
        self._as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        self._names = (f"test_{number}" for number in itertools.count())
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def create(self):
        (self._folder / "password").write_text(PASSWORD)
        for path in (self._folder, self._folder / "password") if self._as_user else ():
            os.chown(path, NOBODY, NOBODY)
        options = ["--no-sync", "--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", "--pwfile=password"]
        assert self._spawn("initdb", "-D", "data", "-U", USER, *options).wait() == 0, self._log()

    def start(self):
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", *self._settings]
        self._process = self._spawn("postgres", "-D", "data", f"-p{self.port}", *(f"-c{each}" for each in settings))
        while True:
            assert self._process.poll() is None, self._log()
            try:
                return self.sql("postgres", "SELECT 1")
            except psycopg.OperationalError:
                time.sleep(0.05)

    def stop(self):
        self._process.send_signal(signal.SIGINT)  # ends every session
        self._process.wait()

    def url(self, database, *, port=None, user=USER, password=PASSWORD):
        return f"postgresql://{user}:{quote(password, safe='')}@127.0.0.1:{port or self.port}/{database}"

    def new_database(self, options=""):
        name = next(self._names)
        self.sql("postgres", f"CREATE DATABASE {name} {options}")
        return name

    def sql(self, database, statement):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _spawn(self, program, *arguments):
        with (self._folder / "log").open("a") as log:
            command = [self._binaries / program, *arguments]
            return subprocess.Popen(command, cwd=self._folder, env={}, stdout=log, stderr=log, **self._as_user)

    def _log(self):
        return (self._folder / "log").read_text()


@contextmanager
def running_postgres(*, synced=False):
    if not (binaries := _binaries()):
        pytest.skip("needs PostgreSQL's initdb and postgres")
    with tempfile.TemporaryDirectory(prefix="hustings-postgres-") as folder:  # pytest's own is closed to other users
        server = Postgres(binaries, Path(folder), synced)
        server.create()
        server.start()
        try:
            yield server
        finally:
            server.stop()

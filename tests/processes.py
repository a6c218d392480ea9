"""The service as real processes, for tests that drive it from outside."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from rotowalk.settings import Settings
from rotowalk.store import accounts
from rotowalk.store.store import Store

ROTOWALK = Path(sys.executable).with_name("rotowalk")
NO_MODEL = {"model": ROTOWALK.parent / "no model"}
"""Settings for a service that runs only graph engines, whose workers then start sooner."""
PATIENCE = int(os.environ.get("TEST_PATIENCE", 180))
"""Seconds after which a wait is taken for a hang. The first run has to compile the engine."""


def eventually(check):
    """Wait until `check` gives something true, and give that."""
    started = time.monotonic()
    while not (result := check()):
        waited = time.monotonic() - started
        assert waited < PATIENCE, "waited in vain"
        time.sleep(min(0.05 + waited / 30, 0.2))
    return result


def environment(**settings):
    """This process's own, with no ROTOWALK_ settings but these."""
    settings = {"log_level": "warning", **settings}
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ROTOWALK_")}
    return kept | {f"ROTOWALK_{name.upper()}": str(value) for name, value in settings.items()}


class Running:
    def __init__(self, popen, log):
        self.popen, self._log = popen, log

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, pattern):
        def printed():
            assert self.popen.poll() is None, self.output
            return re.search(pattern, self.output)

        return eventually(printed)

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)


@contextmanager
def running(command, user=None, stop=signal.SIGTERM, **settings):
    """A process that is stopped on leaving. pytest shows its output if the test fails."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder) / "log"
        with log.open("w") as file:
            popen = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                env=environment(**settings),
                user=user,
                cwd=user and "/",
            )
        try:
            yield Running(popen, log)
        finally:
            popen.send_signal(stop)
            try:
                popen.wait(30)
            finally:
                popen.kill()
                print(log.read_text())


class Service:
    def __init__(self, server, data, database=None):
        self.server, self.data, self._database = server, Path(data), database
        self.url = server.wait_for(r"is at (http\S+) ")[1]
        httpx.get(f"{self.url}/healthz", timeout=PATIENCE, trust_env=False).raise_for_status()
        with self.writing() as db:
            self.token = accounts.issue(db, accounts.owner(db).id, accounts.Credential.TOKEN)

    @property
    def sign_in_link(self):
        """A new one each time, since a link works once."""
        with self.writing() as db:
            return accounts.sign_in_link(db, self.url)

    @contextmanager
    def writing(self):
        settings = Settings(data=self.data, database=self._database, storage=None)
        with closing(Store(settings)) as store, store.writing() as db:
            yield db


@contextmanager
def serving(data, port=0, **settings):
    """`rotowalk serve` on loopback. Other settings go by name, as in `redis=url`."""
    with running([ROTOWALK, "serve", "--data", data, "--port", port], **settings) as server:
        yield Service(server, data, settings.get("database"))


@contextmanager
def working(data, redis, **settings):
    with running([ROTOWALK, "worker", "--data", data, "--redis", redis], **settings) as worker:
        worker.wait_for("is running")
        yield worker


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]

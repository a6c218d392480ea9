"""PostgreSQL, Redis and S3 as real processes on loopback, which a test can stop and start."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psycopg
import pytest

from tests.needs import need
from tests.processes import eventually, free_port, running

BUCKET = "rotowalk"


class Restartable:
    """`start` is a function that gives a context manager of a `Running`."""

    def __init__(self, start):
        self._start, self._stack, self.process = start, ExitStack(), None

    def start(self):
        self.process = self._stack.enter_context(self._start())
        return self

    def stop(self, how=signal.SIGKILL):
        self.process.popen.send_signal(how)
        self.process.popen.wait()
        self._stack.close()

    __enter__ = start

    def __exit__(self, *_):
        self._stack.close()


def redis_at(port):
    @contextmanager
    def start():
        with running(
            [need("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
        ) as redis:
            redis.wait_for("Ready to accept")
            yield redis

    return Restartable(start)


class Postgres(Restartable):
    def __init__(self, folder):
        # Debian keeps the server's programs off PATH, and they refuse to run as root.
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = Path(installed[-1] if installed else need("initdb"))
        self._user, self._port = "postgres" if os.geteuid() == 0 else None, free_port()
        self.folder = folder
        self._own(folder)
        setup = [
            initdb,
            "-D",
            folder,
            "-U",
            "rotowalk",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(setup, user=self._user, cwd=folder, check=True, capture_output=True)
        command = [
            initdb.with_name("postgres"),
            "-D",
            folder,
            "-h",
            "127.0.0.1",
            "-p",
            self._port,
            "-k",
            folder,
        ]

        @contextmanager
        def start():
            with running(command, user=self._user, stop=signal.SIGQUIT) as server:
                server.wait_for("ready to accept")
                yield server

        super().__init__(start)

    def _own(self, folder):
        if self._user:
            shutil.chown(folder, self._user)

    def _url(self, name):
        return f"postgresql://rotowalk@127.0.0.1:{self._port}/{name}"

    def new_database(self, folder=None):
        """Its URL. With a folder, its tables are in there."""
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as db:
            if folder:
                folder.mkdir()
                self._own(folder)
                db.execute(f"CREATE TABLESPACE {name} LOCATION '{folder}'")
            db.execute(f"CREATE DATABASE {name} {f'TABLESPACE {name}' if folder else ''}")
        return self._url(name)

    def drop(self, url):
        """Before its folder goes, or PostgreSQL could finish no later checkpoint."""
        with psycopg.connect(self._url("postgres"), autocommit=True) as db:
            db.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@contextmanager
def postgresql():
    with TemporaryDirectory() as folder, Postgres(Path(folder)) as server:
        yield server


@contextmanager
def s3(monkeypatch):
    """SeaweedFS. Gives a function that makes the URL of a new prefix."""
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = {name: free_port() for name in names}
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    said = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": secrets.token_hex(), "ENDPOINT": endpoint}
    for name, value in (said | {"ALLOW_HTTP": "true", "REGION": "us-east-1"}).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    with TemporaryDirectory() as folder:
        command = [
            need("weed"),
            "server",
            "-s3",
            f"-dir={folder}",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
        ]
        command += [
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=100",
            "-s3.port.iceberg=0",
        ]
        command += ["-master.raftHashicorp", "-master.electionTimeout=1s"]
        with running(
            [*command, *(f"-{name}={port}" for name, port in ports.items())], stop=signal.SIGKILL
        ) as weed:

            def is_up():
                assert weed.popen.poll() is None, weed.output
                with suppress(httpx.TransportError), httpx.Client(trust_env=False) as http:
                    filer = f"http://127.0.0.1:{ports['filer.port']}"
                    return http.put(
                        f"{filer}/buckets/{BUCKET}/first", content=bytes(2000)
                    ).is_success and http.get(endpoint)

            eventually(is_up)
            yield lambda: f"s3://{BUCKET}/{secrets.token_hex(4)}"


@contextmanager
def small_disk(megabytes):
    """A file system of its own. Mounting one takes root, so elsewhere the test is skipped."""
    with TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "small", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("a small file system cannot be mounted here")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def redis_server():
    """Gives the URL of a Redis of its own."""
    with redis_at(port := free_port()):
        yield f"redis://127.0.0.1:{port}"

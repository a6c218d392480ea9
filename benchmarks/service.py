"""`rotowalk serve` in a process of its own, and the few calls that the benchmarks make to it."""

import io
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import psutil
from PIL import Image

from benchmarks.harness import ROTOWALK, Setting
from rotowalk import Client
from rotowalk.arrays import Labels
from rotowalk.settings import Settings
from rotowalk.store.database import Transaction
from rotowalk.store.store import Store

QUIET = os.environ | {"ROTOWALK_LOG_LEVEL": "warning"}


class Service:
    def __init__(self, client: httpx.Client, pid: int, data: Path, started: float) -> None:
        self._client = client
        self.process, self.data, self.started = psutil.Process(pid), data, started
        self.token = client.headers["authorization"].removeprefix("Bearer ")
        self.client = Client(self.url, self.token, progress=False)

    @property
    def workers(self) -> list[psutil.Process]:
        """In the order in which they were started."""
        children = sorted(self.process.children(), key=lambda each: each.pid)
        return [each for each in children if "spawn_main" in " ".join(each.cmdline())]

    def wait_until_idle(self) -> None:
        """Until its workers have started, and have done what they do in the background."""
        processes = [self.process, *self.workers]
        while True:
            before = sum(sum(each.cpu_times()[:2]) for each in processes)
            time.sleep(1)
            if sum(sum(each.cpu_times()[:2]) for each in processes) - before < 0.2:
                return

    def picture(self, video_id: str, frame: int) -> bytes:
        return self._client.get(f"/videos/{video_id}/frames/{frame}").raise_for_status().content

    def post(self, path: str, **body: object) -> Any:
        answer = self._client.post(path, json=body).raise_for_status()
        return answer.json() if answer.content else None

    def get(self, path: str) -> Any:
        return self._client.get(path).raise_for_status().json()

    @property
    def url(self) -> str:
        return str(self._client.base_url.copy_with(path="/"))

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Behind the API's back."""
        with closing(Store(Settings(data=self.data))) as store, store.writing() as db:
            yield db

    def put(self, path: str, content: bytes) -> None:
        self._client.put(path, content=content).raise_for_status()

    def job(self, job_id: str) -> Any:
        job = self.get(f"/jobs/{job_id}")
        if job["state"] == "failed":
            sys.exit(job["error"])
        return job

    def finish(self, job_id: str) -> None:
        while self.job(job_id)["state"] != "succeeded":
            time.sleep(0.1)

    def session(self, source: Path, chosen: Setting) -> str:
        """The path of a new session, on a video file or a folder of images."""
        session = self.client.new_session(self.client.upload(source), **chosen._asdict())
        return f"/sessions/{session.id}"

    def mask(self, session: str, frame: int) -> Labels:
        png = self._client.get(f"{session}/masks/{frame}").raise_for_status().content
        return np.array(Image.open(io.BytesIO(png)))


@contextmanager
def serving(*options: str) -> Iterator[Service]:
    with TemporaryDirectory() as data:
        token = subprocess.check_output([*ROTOWALK, "token", "--data", data], text=True).strip()
        command = [*ROTOWALK, "serve", "--data", data, "--port", "0", *options]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=QUIET) as server:
            try:
                assert server.stdout
                (url,) = re.findall(r"http\S+", server.stdout.readline())
                plain: dict[str, Any] = {"timeout": None, "trust_env": False}
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=f"{url}/api/v1", headers=headers, **plain) as client:
                    yield Service(client, server.pid, Path(data), started)
            finally:
                server.terminate()

"""`rotowalk serve` in a process of its own, and the few calls that the benchmarks make to it."""

import io
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import psutil
from PIL import Image

from benchmarks.harness import Setting
from rotowalk.arrays import Labels
from rotowalk.settings import Settings
from rotowalk.store.database import Transaction
from rotowalk.store.store import Store


class Service:
    def __init__(self, client: httpx.Client, process: psutil.Process, data: Path) -> None:
        self._client = client
        self.process, self.data = process, data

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
        video = self._client.post("/videos", content=_upload(source)).raise_for_status().json()
        self.finish(video["job_id"])
        return f"/sessions/{self.post('/sessions', video_id=video['id'], **chosen._asdict())['id']}"

    def mask(self, session: str, frame: int) -> Labels:
        png = self._client.get(f"{session}/masks/{frame}").raise_for_status().content
        return np.array(Image.open(io.BytesIO(png)))


@contextmanager
def serving() -> Iterator[Service]:
    rotowalk = [sys.executable, "-m", "rotowalk"]
    with TemporaryDirectory() as data:
        token = subprocess.check_output([*rotowalk, "token", "--data", data], text=True).strip()
        command = [*rotowalk, "serve", "--data", data, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                (url,) = re.findall(r"http\S+", server.stdout.readline())
                options: dict[str, Any] = {"timeout": None, "trust_env": False}
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(base_url=f"{url}/api/v1", headers=headers, **options) as client:
                    yield Service(client, psutil.Process(server.pid), Path(data))
            finally:
                server.terminate()


def _upload(source: Path) -> bytes:
    if source.is_file():
        return source.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in source.iterdir():
            archive.write(file, file.name)
    return buffer.getvalue()

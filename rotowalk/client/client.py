"""The client's front door."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self, Unpack

from rotowalk.client import packing
from rotowalk.client.answers import Job, Project, SessionState, Video
from rotowalk.client.session import Session
from rotowalk.client.transport import Transport
from rotowalk.errors import BadInput, BadVideo, JobFailed, NotFound, NotReady, Unauthorized
from rotowalk.formats import DEFAULT_FORMAT
from rotowalk.formats.destination import drafted
from rotowalk.formats.options import Choices
from rotowalk.progress import bar, progress_bars

DEFAULT_URL = "http://127.0.0.1:8470"

type File = str | PathLike[str]


class Client:
    """A Rotowalk server, by default at ROTOWALK_URL and with ROTOWALK_TOKEN.

    A request may take `timeout` seconds, and is tried again for `patience` seconds while the server
    is away. With `progress`, whatever waits shows a bar on stderr. Errors are RotowalkErrors.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        project: str | None = None,
        timeout: float = 120,
        patience: float = 60,
        progress: bool = True,
    ) -> None:
        token = (token or os.environ.get("ROTOWALK_TOKEN", "")).strip()
        if not token:
            raise Unauthorized("there is no token: set ROTOWALK_TOKEN to one from `rotowalk token`")
        url = url or os.environ.get("ROTOWALK_URL") or DEFAULT_URL
        self._transport = Transport(url, token, timeout, patience)
        self.request, self.close = self._transport.request, self._transport.close
        self._progress, self._project = progress, project

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def project(self) -> Project:
        """The one that was named, or else the caller's first."""
        known = [Project(**each) for each in self.request("GET", "/projects")["items"]]
        found = [each for each in known if self._project in (None, each.id, each.name)]
        if not found:
            raise NotFound(f"you are in no project named {self._project!r}")
        if self._project and len(found) > 1:
            raise BadInput(f"several projects are named {self._project!r}: give an id")
        return found[0]

    def upload(self, path: File, name: str | None = None, *, wait: bool = True) -> Video:
        """Send a video, or a folder or zip of images. One that broke off goes on where it was."""
        source = Path(path)
        with TemporaryDirectory() as scratch, self._bar("Uploading, MB") as show:
            file, fingerprint = packing.as_file(source, Path(scratch))
            about = {"name": name or source.resolve().name, "size": file.stat().st_size}
            if not about["size"]:
                raise BadVideo(f"{source}: the file is empty")
            query = {"project_id": self.project.id}
            upload = self.request("POST", "/uploads", query, about | {"fingerprint": fingerprint})
            with file.open("rb") as content:
                while (sent := upload["received"]) < upload["size"]:
                    content.seek(sent)
                    part = content.read(upload["part_size"])
                    upload = self.request("PUT", f"/uploads/{upload['id']}", {"offset": sent}, part)
                    show(upload["received"] // 10**6, upload["size"] // 10**6)
        return self._read(self.video(upload["id"]), wait)

    def add_in_place(self, path: str, name: str | None = None, *, wait: bool = True) -> Video:
        """`path` is on the server, in a folder that it allows."""
        query, body = {"project_id": self.project.id}, {"path": path, "name": name}
        return self._read(Video(**self.request("POST", "/videos/in-place", query, body)), wait)

    def video(self, video_id: str) -> Video:
        return Video(**self.request("GET", f"/videos/{video_id}"))

    def videos(self, search: str = "") -> Iterator[Video]:
        """The project's, newest first."""
        query = {"q": search, "project_id": self.project.id}
        return (Video(**each) for each in self._transport.items("/videos", query))

    def new_session(
        self,
        video: Video | str,
        *,
        engine: str | None = None,
        quality: str | None = None,
        refine: bool = False,
        start: int = 0,
        stop: int | None = None,
        step: int = 1,
    ) -> Session:
        body = {"video_id": video if isinstance(video, str) else video.id, "engine": engine}
        settings = {
            "quality": quality,
            "refine": refine,
            "start": start,
            "stop": stop,
            "step": step,
        }
        return Session(
            self, SessionState(**self.request("POST", "/sessions", None, body | settings))
        )

    def session(self, session_id: str) -> Session:
        return Session(self, SessionState(**self.request("GET", f"/sessions/{session_id}")))

    def newest_session(self, video: Video | str) -> Session | None:
        query = {
            "video_id": self.video(video if isinstance(video, str) else video.id).id,
            "limit": 1,
        }
        found = self.request("GET", "/sessions", query)["items"]
        return Session(self, SessionState(**found[0])) if found else None

    def next_task(self) -> Session | None:
        """Take up the session that is next for the caller, to annotate or to review."""
        task = self.request("POST", f"/projects/{self.project.id}/next-task")
        return self.session(task["session_id"]) if task["session_id"] else None

    def job(self, job_id: str) -> Job:
        return Job(**self.request("GET", f"/jobs/{job_id}"))

    def cancel(self, job: Job) -> Job:
        return Job(**self.request("POST", f"/jobs/{job.id}/cancel"))

    def wait(self, job: Job, timeout: float | None = None) -> Job:
        """Until it has succeeded. Raises JobFailed if it ends otherwise, or NotReady on timeout."""
        started = time.monotonic()
        with self._bar(job.kind.capitalize()) as show:
            while not job.ended:
                show(job.done, job.total or None)
                waited = time.monotonic() - started
                if timeout is not None and waited > timeout:
                    raise NotReady(f"job {job.id} is still {job.state} after {timeout:g} s")
                time.sleep(min(0.05 + waited / 20, 1))
                job = self.job(job.id)
            show(job.done, job.total)
        if job.state != "succeeded":
            raise JobFailed(job.error or f"job {job.id} was cancelled")
        return job

    def download(self, job: Job, path: File) -> Path:
        """Wait for an export, and save it. A folder is unpacked, unless `path` ends in .zip."""
        job, target = job if job.state == "succeeded" else self.wait(job), Path(path)
        with drafted(target) as draft:
            media_type = self._transport.download(f"/jobs/{job.id}/result", draft)
            if media_type == "application/zip" and target.suffix.lower() != ".zip":
                packing.unpack(draft, target)
            else:
                packing.check_replaceable(target, job.format)
        return target

    def export_project(
        self,
        path: File,
        format: str = DEFAULT_FORMAT,
        *,
        split: Sequence[float] = (1, 0, 0),
        skip_unfinished: bool = False,
        unapproved: bool = False,
        **choices: Unpack[Choices],
    ) -> Job:
        """All its videos as one data set. The job's `report` names those that were left out."""
        body = {
            "format": format,
            "split": split,
            "skip_unfinished": skip_unfinished,
            "unapproved": unapproved,
            **choices,
        }
        job = Job(**self.request("POST", f"/projects/{self.project.id}/exports", None, body))
        self.download(job := self.wait(job), path)
        return job

    def _read(self, video: Video, wait: bool) -> Video:
        if not wait:
            return video
        try:
            self.wait(self.job(video.job_id))
        except JobFailed as error:
            raise BadVideo(f"{video.name}: {error}") from error
        return self.video(video.id)

    @contextmanager
    def _bar(self, description: str) -> Iterator[Callable[[int, int | None], None]]:
        with progress_bars(self._progress) as bars:
            yield bar(bars, description)

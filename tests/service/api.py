"""The REST API as the tests use it, and a clip whose true masks are known."""

import io
import secrets
import socket
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import numpy as np
from PIL import Image

from rotowalk.store import accounts
from tests.clips import moving_shapes, write_video
from tests.processes import PATIENCE, eventually


@dataclass(frozen=True)
class Clip:
    path: Path
    file: bytes
    images: list
    labels: list

    @classmethod
    def make(cls, folder, **shape):
        images, labels = moving_shapes(**shape)
        path = write_video(folder / "clip.mp4", images, options={"crf": "12"})
        return cls(path, path.read_bytes(), images, labels)

    def click(self, frame, number=1):
        rows, columns = np.nonzero(self.labels[frame] == number)
        point = {"x": int(columns.mean()), "y": int(rows.mean()), "include": True}
        return {"frame": frame, "object": number, "points": [point]}


class Api(httpx.Client):
    def __init__(self, service, token=None):
        super().__init__(
            base_url=f"{service.url}/api/v1",
            headers={"Authorization": f"Bearer {token or service.token}"},
            timeout=PATIENCE,
            trust_env=False,
        )

    def member(self, service, project, role, name):
        """The API of a new person, who has a token and no password."""
        with service.writing() as db:
            user = accounts.create(db, f"{name} {secrets.token_hex(2)}", None)
            other = Api(service, accounts.issue(db, user.id, accounts.Credential.TOKEN))
        other.id, other.name = user.id, user.name
        code = ok(self.post(f"/projects/{project}/invitations", json={"role": role}), 201)["code"]
        ok(other.post("/me/projects", json={"code": code}))
        return other

    def new_project(self, name="team"):
        return ok(self.post("/projects", json={"name": name}), 201)["id"]

    def read(self, path, /, **params):
        return ok(self.get(path, params=params))

    def upload(self, content, name="clip.mp4", **params):
        """The video, once it has been read or has failed."""
        video = ok(self.post("/videos", params={"name": name, **params}, content=content), 201)
        self.ended({"id": video["job_id"]})
        return self.read(f"/videos/{video['id']}")

    @contextmanager
    def uploading(self, data):
        """An upload of which the rest never comes. Gives the file that its first part is in."""
        before = set(data.glob("blobs/videos/*"))
        with socket.create_connection((self.base_url.host, self.base_url.port)) as connection:
            head = (
                "POST /api/v1/videos HTTP/1.1\r\nHost: here\r\nContent-Length: 19000000\r\n"
                f"Authorization: {self.headers['authorization']}\r\n\r\n"
            )
            connection.sendall(head.encode() + bytes(12_000_000))
            yield eventually(lambda: set(data.glob("blobs/videos/*")) - before).pop()

    def session(self, video, **options):
        """The path of a new session."""
        created = ok(self.post("/sessions", json={"video_id": video["id"], **options}), 201)
        return f"/sessions/{created['id']}"

    def draw(self, session, frame, labels, headers=None, **params):
        url = f"{session}/keyframes/{frame}"
        return self.put(url, content=png(labels), headers=headers, params=params)

    def propagate(self, session):
        return ok(self.post(f"{session}/propagate", json={}), 202)

    def export(self, session, format="davis"):
        return ok(self.post(f"{session}/exports", json={"format": format}), 202)

    def job_when(self, job, condition):
        def met():
            now = self.read(f"/jobs/{job['id']}")
            return now if condition(now) else None

        return eventually(met)

    def ended(self, job):
        return self.job_when(job, lambda now: now["state"] not in ("queued", "running"))

    def succeeded(self, job):
        job = self.ended(job)
        assert job["state"] == "succeeded", job
        return job

    def mask(self, session, frame, **params):
        response = self.get(f"{session}/masks/{frame}", params=params)
        assert response.status_code == 200, response.text
        return pixels(response.content)

    def lanes(self, session, **params):
        lanes = self.read(f"{session}/timeline", **params)["objects"]
        return {lane["number"]: lane for lane in lanes}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code):
    """The detail of a problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = ok(response, status)
    assert (problem["status"], problem["code"]) == (status, code)
    return problem["detail"]


def png(labels):
    image, file = Image.fromarray(np.asarray(labels, np.uint8)), io.BytesIO()
    image.putpalette([value for value in range(256) for _ in range(3)])
    image.save(file, "PNG")
    return file.getvalue()


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)))


def iou(a, b):
    return (a & b).sum() / (a | b).sum()

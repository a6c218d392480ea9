"""Through the REST API and the client. Each generator names what it has just done."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.planting import wanderer
from benchmarks.sizes.subjects import Subject
from rotowalk import Client
from rotowalk.client.session import Session
from rotowalk.formats import FORMATS
from rotowalk.masks import Box, paint

IMPORTED = "coco", "davis"


def looking(client: Client, session: Session, subject: Subject) -> Iterator[str]:
    video, own = f"/videos/{session.state.video_id}", f"/sessions/{session.id}"
    project, n = f"/projects/{client.project.id}", subject.frames // 2
    paths = {
        "list videos": "/videos",
        "search videos": "/videos?q=mp4+7&status=open",
        "list sessions": "/sessions",
        "list jobs": "/jobs",
        "dashboard": f"{project}/dashboard",
        "queue of suggestions": "/suggestions",
        "get video": video,
        "get session": own,
        "first frame": f"{video}/frames/0",
        "jump": f"{video}/frames/{n}",
        "step": f"{video}/frames/{n + 1}",
        "mask as PNG": f"{own}/masks/{n}",
        "masks of 16 frames": f"{own}/masks?start={n}&stop={n + 16}",
        "timeline": f"{own}/timeline",
        "suggestions": f"{own}/suggestions",
        "quality": f"{own}/quality",
        "path": f"{own}/objects/1/path",
        "history": f"{own}/history",
    }
    for name, path in paths.items():
        client.request("GET", path)
        yield name


def editing(client: Client, session: Session, subject: Subject) -> Iterator[str]:
    """It leaves the session as it was."""
    n, picture, revision = subject.frames // 2, Box(0, 0, *subject.size), session.state.revision
    drawn = wanderer(1, n, picture)
    session.set_mask(n, paint([(1, drawn)], *subject.size))
    yield "brush"
    for survey in "timeline", "suggestions", "quality":
        client.request("GET", f"/sessions/{session.id}/{survey}")
    yield "guidance after an edit"
    (x, y), new = subject.disc(n), subject.objects + 1
    session.prompt(n, [(x, y)], object=new)
    yield "first click"
    session.prompt(n, [(x, y), (x + picture.height // 7, y)], object=new)
    yield "next click"
    session.edit("POST", "/restore", {"revision": revision})
    yield "restore"
    edits: dict[str, tuple[str, str, object]] = {
        "rename": ("PUT", "/objects/1", {"name": "first"}),
        "lock": ("POST", "/objects/1/lock", {}),
        "mark absent": ("POST", "/objects/1/absent", {"start": n}),
        "swap": ("POST", "/objects/1/swap", {"other": 2, "start": n}),
        "split": ("POST", "/objects/1/split", {"frame": n}),
        "merge": ("POST", "/objects/1/merge", {"other": 2}),
        "delete object": ("DELETE", "/objects/1", None),
        "change quality": ("PATCH", "", {"quality": "fast"}),
        "restore the start": ("POST", "/restore", {"revision": 1}),
    }
    for name, edit in edits.items():
        session.edit(*edit)
        yield name
        session.edit("POST", "/undo")
        yield "slowest undo"
    client.next_task()
    yield "next task"


def moving(client: Client, session: Session, folder: Path) -> Iterator[str]:
    for _ in session.masks():
        pass
    yield "all masks as arrays"
    for name, entry in FORMATS.items():
        saved = session.export(folder / f"{name}{entry.suffix or '.zip'}", name)
        yield f"export {name}"
        if name in IMPORTED:
            other = client.new_session(session.video)
            other.import_annotations(saved, "proposals")
            yield f"import {name}"


def tracking_all(client: Client) -> Iterator[str]:
    client.request("POST", "/propagate")
    yield "queue all for tracking"

"""Keep a data folder of the present format, with what the API says of it.

Run `python -m tests.stored.make_folder` after each new migration. Earlier folders stay as they are.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import text

from tests.processes import serving
from tests.service.api import Api, Clip, ok

HERE = Path(__file__).parent
FRAMES, PASSWORD = 8, "a kept password"

DERIVED = {"estimate", "quality", "doubt", "next_cursor"}
"""A later version may work these out otherwise."""


def without_derived(value):
    if isinstance(value, dict):
        kept = (name for name in value if name not in DERIVED or isinstance(value[name], str))
        return {name: without_derived(value[name]) for name in kept}
    return [*map(without_derived, value)] if isinstance(value, list) else value


def work(service, api, clip):
    """Gives the paths that show it."""
    project = f"/projects/{(project_id := api.new_project('Ärger'))}"
    ok(api.patch(project, json={"classes": ["fish", "魚"], "review": True}))
    api.put("/me/password", json={"new": PASSWORD}).raise_for_status()
    reviewer = api.member(service, project_id, "reviewer", "reviewer")
    video = api.upload(clip.file, project_id=project_id)
    approved, session = (api.session(video, engine="walkers") for _ in range(2))
    for each in approved, session:
        ok(api.draw(each, 0, clip.labels[0]))
        api.succeeded(api.propagate(each))
    ok(api.post(f"{approved}/submit"))
    ok(reviewer.post(f"{approved}/approve"))
    ok(reviewer.post(f"{session}/comments", json={"text": "<b>", "frame": 2, "x": 3, "y": 4}), 201)
    ok(reviewer.put(f"{session}/assignee", json={"user_id": api.read("/me")["id"]}))
    described = {"name": "=1+1", "category": "魚", "colour": "#123456", "attributes": {"sex": "f"}}
    ok(api.put(f"{session}/objects/1", json=described))
    ok(api.post(f"{session}/objects/1/attributes", json={"name": "a", "value": "b", "start": 2}))
    ok(api.post(f"{session}/objects/1/lock", json={"stop": 2}))
    ok(api.post(f"{session}/objects/2/absent", json={"start": 6}))
    ok(api.post(f"{session}/prompts", json=clip.click(4)))
    ok(api.post(f"{session}/objects/1/swap", json={"other": 2, "start": 3, "stop": 6}))
    ok(api.post(f"{session}/undo"))
    parts = "", "/history", "/comments", "/timeline", "/keyframes/4", "/objects/1/path"
    parts += (f"/masks?start=0&stop={FRAMES}&heat=true",)
    paths = ["/me", "/me/tokens", "/projects", f"{project}/members", "/videos", "/jobs"]
    return session, paths + [each + part for each in (approved, session) for part in parts]


def main():
    with TemporaryDirectory() as scratch:
        clip = Clip.make(Path(scratch), frames=FRAMES, objects=2, width=96, height=64)
        with serving(data := Path(scratch, "data")) as service, Api(service) as api:
            session, paths = work(service, api, clip)
            answers = {path: without_derived(ok(api.get(path))) for path in paths}
            with service.writing() as db:
                version = db.scalar(text("SELECT version_num FROM alembic_version"))
        shutil.rmtree(data / "cache", ignore_errors=True)
        known = {"token": service.token, "session": session, "answers": answers}
        (data / "known.json").write_text(json.dumps(known))
        shutil.make_archive(HERE / f"format-{version}", "zip", data)


if __name__ == "__main__":
    main()

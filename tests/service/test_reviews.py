"""From a free video to an approved one."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.api import ok, refused


@pytest.fixture
def project(api):
    project = api.new_project()
    ok(api.patch(f"/projects/{project}", json={"review": True, "classes": ["fly", "ant"]}))
    return project


def next_task(person, project):
    task = ok(person.post(f"/projects/{project}/next-task"))
    return task["session_id"] and f"/sessions/{task['session_id']}", task["frame"]


def label(person, session, clip):
    ok(person.patch(session, json={"engine": "walkers", "stop": 6}))
    ok(person.draw(session, 0, clip.labels[0]))
    assert "track it first" in refused(person.post(f"{session}/submit"), 409, "not_tracked")
    person.succeeded(person.propagate(session))
    return ok(person.post(f"{session}/submit"))


def test_a_session_is_submitted_sent_back_approved_locked_and_exported(api, service, project, clip):
    for name in "first.mp4", "second.mp4":
        api.upload(clip.file, name, project_id=project)
    ann, bob, rev = (
        api.member(service, project, role, role) for role in ("annotator", "annotator", "reviewer")
    )
    (session, _), (other, _) = next_task(ann, project), next_task(bob, project)
    assert next_task(ann, project)[0] == session != other
    assert "somebody else" in refused(bob.draw(session, 0, clip.labels[0]), 403, "forbidden")
    assert "choose from fly, ant" in refused(
        ann.put(f"{session}/objects/1", json={"category": "Ant"}), 422, "bad_input"
    )
    ok(ann.put(f"{session}/objects/1", json={"category": "ant"}))
    assert "withdraw" in label(ann, session, clip)["read_only"]
    assert next_task(ann, project) == (None, 0)

    assert next_task(rev, project)[0] == session
    assert next_task(api, project)[0] is None
    comment = ok(
        rev.post(
            f"{session}/comments", json={"text": "<b>leg</b>\nhere", "frame": 4, "x": 3, "y": 9}
        ),
        201,
    )
    refused(
        rev.post(f"{session}/comments", json={"text": "a", "frame": 4, "x": 160, "y": 0}),
        422,
        "bad_input",
    )
    seen = ok(rev.post(f"{session}/send-back"))["revision"]
    assert next_task(ann, project) == (session, 4)
    ok(ann.post(f"{session}/confirm", json={"frame": 4}))
    ann.patch(f"{session}/comments/{comment['id']}", json={"resolved": True})
    assert rev.read(f"{session}/comments")["items"] == [comment | {"resolved": True}]
    ok(ann.post(f"{session}/submit"))
    refused(rev.post(f"{session}/approve", headers={"If-Match": str(seen)}), 412, "edit_conflict")
    ok(rev.post(f"{session}/approve"))
    for person in ann, api:
        for answer in (
            person.draw(session, 1, clip.labels[1]),
            person.post(f"{session}/undo"),
            person.put(f"{session}/objects/1", json={}),
            person.delete(session),
        ):
            assert "approved" in refused(answer, 409, "locked")

    again = {"video_id": api.read(session)["video_id"]}
    assert "only a reviewer" in refused(ann.post("/sessions", json=again), 403, "forbidden")

    label(bob, other, clip)
    for options, videos in ({}, ["first"]), ({"unapproved": True}, ["first", "second"]):
        job = ok(api.post(f"/projects/{project}/exports", json={"format": "coco", **options}), 202)
        archive = zipfile.ZipFile(
            io.BytesIO(api.get(f"/jobs/{api.succeeded(job)['id']}/result").content)
        )
        manifest = json.loads(archive.read("manifest.json"))
        assert [each["stem"] for each in manifest["videos"]] == videos
        assert manifest["classes"] == ["fly", "ant", "object"]

    board = rev.read(f"/projects/{project}/dashboard")
    assert {
        s["assignee"]["name"]: (s["statuses"]["approved"], s["clicks"]) for s in board["shares"]
    } == {ann.name: (1, 1), bob.name: (0, 1)}
    assert 0.5 < board["quality"] <= 1
    (video,) = rev.read("/videos", project_id=project, status="submitted")["items"]
    assert (video["name"], video["work"]["assignee"]["id"]) == ("second.mp4", bob.id)
    assert video["work"]["seconds"] > 0
    history = [
        (each["kind"], each["author"]["id"])
        for each in ann.read(f"{session}/history", limit=4)["items"]
    ]
    assert history == [
        ("approve", rev.id),
        ("submit", ann.id),
        ("confirm", ann.id),
        ("send_back", rev.id),
    ]


def test_no_two_people_get_one_task_and_a_leavers_task_is_free_again(api, service, project, clip):
    for _ in range(4):
        api.post("/videos", params={"project_id": project}, content=clip.file)
    people = [api.member(service, project, "annotator", "a") for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        tasks = [task for task, _ in pool.map(next_task, people, [project] * 5)]
    assert len(set(tasks)) == 5
    idle, (leaver, task) = (
        people[tasks.index(None)],
        max(zip(people, tasks, strict=True), key=lambda p: bool(p[1])),
    )
    assert leaver.delete(f"/projects/{project}/members/{leaver.id}").status_code == 204
    refused(leaver.get(task), 404, "not_found")
    assert next_task(idle, project)[0] == task
    assert "no admin" in refused(
        api.delete(f"/projects/{project}/members/{api.read('/me')['id']}"), 409, "conflict"
    )


def test_work_in_hand_is_nobody_elses_to_take_or_bring_back(api, service, project, clip):
    ann, bob = (api.member(service, project, "annotator", "a") for _ in range(2))
    session = ann.session(ann.upload(clip.file, project_id=project))
    ok(ann.draw(session, 0, clip.labels[0]))
    assert [next_task(each, project)[0] for each in (bob, ann)] == [None, session]
    ann.delete(session).raise_for_status()
    refused(bob.post(f"/trash/{session.rpartition('/')[2]}/restore"), 403, "forbidden")


def test_a_request_sent_again_shows_nothing_of_a_project_that_one_has_left(api, service, project):
    leaver, once = api.member(service, project, "admin", "a"), {"Idempotency-Key": "once"}
    own = leaver.new_project()
    assert ok(leaver.post("/videos/demo", headers=once), 201)["project_id"] == project
    api.delete(f"/projects/{project}/members/{leaver.id}").raise_for_status()
    assert ok(leaver.post("/videos/demo", headers=once), 201)["project_id"] == own

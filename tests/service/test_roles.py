"""Every route as every role, as an outsider and with no token.

The routes come from the server, and who may use each from the table in docs/api.md.
"""

import json
import re
from pathlib import Path

import httpx
import pytest

from tests.service.api import ok

ROLES = "outsider", "viewer", "annotator", "reviewer", "admin", "owner"
SECRET = "top-secret"

BODIES = {
    ("post", "/sessions"): lambda ids: {"video_id": ids["video_id"], "engine": "walkers"},
    ("post", "/uploads"): lambda ids: {"name": "a", "size": 5},
    ("post", "/projects"): lambda ids: {"name": "more"},
}


def documented():
    rules = {}
    for line in (Path(__file__).parents[2] / "docs" / "api.md").read_text().splitlines():
        for method, path in re.findall(
            r"`(GET|PUT|POST|PATCH|DELETE) (/\S+)`", line.partition(" | ")[0]
        ):
            if line.startswith("|"):
                rules[method.lower(), re.sub(r"{\w+}", "{}", path)] = line.split(" | ")[1]
    return rules


@pytest.fixture(scope="module")
def team(api, service, clip):
    """Each role's API, and a function that makes one of each thing for a route to be tried on."""
    project, elsewhere = api.new_project(SECRET), api.new_project()
    people = {role: api.member(service, project, role, role) for role in ROLES[1:5]}
    people |= {"outsider": api.member(service, elsewhere, "admin", "outsider"), "owner": api}

    def things():
        video = api.upload(clip.file, f"{SECRET}.mp4", project_id=project)
        session, spare = (api.session(video, engine="walkers", stop=1) for _ in "ab")
        ok(api.draw(session, 0, clip.labels[0]))
        api.succeeded(api.propagate(session))
        api.delete(spare)
        return {
            "project_id": project,
            "video_id": video["id"],
            "session_id": session.rpartition("/")[2],
            "item_id": spare.rpartition("/")[2],
            "job_id": api.succeeded(api.export(session))["id"],
            "user_id": api.member(service, project, "viewer", "spare").id,
        }

    return people, things


def test_each_route_lets_in_exactly_those_whom_the_manual_names(team, api, service):
    (people, things), rules = team, documented()
    ids, wrong = things(), []
    tokenless = httpx.Client(base_url=api.base_url, trust_env=False)
    for path, methods in ok(api.get(f"{service.url}/openapi.json"))["paths"].items():
        for method in methods:
            route = path.removeprefix("/api/v1")
            rule = rules[method, re.sub(r"{\w+}", "{}", route)]
            if rule == "open":
                continue
            url = re.sub(r"{(\w+)}", lambda name, ids=ids: ids.get(name[1], "1"), route)
            body = BODIES.get((method, route), dict if method != "get" else lambda _: None)(ids)
            sent = {"json": body, "params": {"project_id": ids["project_id"]}}
            assert tokenless.request(method, url, **sent).status_code == 401, route
            allowed = ROLES[ROLES.index("outsider" if rule == "anyone" else rule) :]
            for role in ROLES:
                if (method, route, role) == ("post", "/projects", "outsider"):
                    continue  # They are an admin elsewhere.
                if role in allowed[1:] and (method == "delete" or route.startswith("/trash/")):
                    break  # It is gone.
                answer = people[role].request(method, url, **sent)
                hidden = re.search(
                    r"there is no (project|video|session|job|deleted item) ", answer.text
                )
                if (answer.status_code == 403 or bool(hidden)) == (role in allowed):
                    wrong.append((method, route, role, answer.text))
                if role == "outsider" and (
                    SECRET in answer.text or (rule not in ("anyone", "owner") and not hidden)
                ):
                    wrong.append((method, route, "leaks", answer.text))
            if (
                method == "delete"
                or route.startswith("/trash/")
                or route.endswith(("/submit", "/approve", "/next-task"))
            ):
                ids = things()
    assert wrong == []


def test_lists_hold_nothing_of_other_projects(team):
    people, things = team
    ids = things()
    filters = [{}, *({name: ids[name]} for name in ("project_id", "video_id", "session_id"))]
    for path in "/projects", "/videos", "/sessions", "/jobs", "/trash", "/suggestions":
        for params in filters:
            text = json.dumps(people["outsider"].read(path, **params))
            assert not [each for each in (SECRET, *ids.values()) if each in text], path
        assert path == "/suggestions" or people["viewer"].read(path)["items"]

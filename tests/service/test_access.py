import re
import subprocess

import httpx
import pytest

from tests.processes import ROTOWALK, environment
from tests.service.api import ok, refused


@pytest.fixture
def stranger(service):
    with httpx.Client(base_url=service.url, trust_env=False) as client:
        yield client


def sign_in(client, link):
    return client.post("/api/v1/auth/sign-in", json={"code": link.partition("#sign-in=")[2]})


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer rw_wrong"}])
def test_every_route_answers_401_before_it_looks_at_anything_else(stranger, headers):
    paths = ok(stranger.get("/openapi.json"))["paths"]
    public = {"/healthz", "/api/v1/auth/sign-in", "/api/v1/auth/sign-out"}
    routes = [(method, path) for path in paths.keys() - public for method in paths[path]]
    assert len(routes) > 25
    headers = {**headers, "Content-Type": "application/json"}
    for method, path in [*routes, ("get", "/api/v1/nothing"), ("patch", "/api/v1/videos")]:
        url = re.sub(r"{\w+}", "x", path)
        response = stranger.request(method, url, content=b"{", headers=headers)
        refused(response, 401, "unauthorized")
        assert response.headers["www-authenticate"] == "Bearer"


def test_the_page_and_the_health_check_need_no_token(stranger):
    assert ok(stranger.get("/healthz")) == {"status": "ok"}
    page = stranger.get("/")
    assert page.headers["content-type"].startswith("text/html")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    script = re.search(r'<script[^>]* src="([^"]+)"', page.text)[1]
    assert stranger.get(script).headers["content-type"].startswith("text/javascript")


def test_a_link_signs_in_once_and_signing_out_revokes_the_cookie(service, stranger):
    link = service.sign_in_link
    cookie = sign_in(stranger, link).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert ok(stranger.get("/api/v1/me"))["name"] == "Owner"
    assert "token --link" in refused(sign_in(stranger, link), 401, "unauthorized")

    assert stranger.post("/api/v1/auth/sign-out").status_code == 204
    kept = {"Cookie": cookie.partition(";")[0]}
    refused(stranger.get("/api/v1/me", headers=kept), 401, "unauthorized")


def test_a_cookie_writes_only_from_the_servers_own_pages(service, stranger, session):
    sign_in(stranger, service.sign_in_link)

    def rename(headers):
        return stranger.put(f"/api/v1{session}/objects/1", json={"name": "a"}, headers=headers)

    for elsewhere in {"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "same-site"}:
        refused(rename(elsewhere), 403, "cross_origin")
    assert ok(rename({"Origin": service.url}))["revision"] == 1


def test_tokens_and_links_from_the_command_line_work_with_a_running_server(service, stranger):
    def printed(*options):
        command = [ROTOWALK, "token", "--data", service.data, *options]
        (line,) = subprocess.check_output(command, text=True, env=environment()).splitlines()
        return line

    ok(stranger.get("/api/v1/me", headers={"Authorization": f"Bearer {printed()}"}))
    link = printed("--link", "--url", service.url)
    assert link.startswith(f"{service.url}/#sign-in=")
    assert sign_in(stranger, link).status_code == 204

import re
import subprocess
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.processes import ROTOWALK, environment
from tests.service.api import Api, ok, refused


@pytest.fixture
def stranger(service):
    with httpx.Client(base_url=service.url, trust_env=False) as client:
        yield client


def sign_in(client, link):
    return client.post("/api/v1/auth/sign-in", json={"code": link.partition("#sign-in=")[2]})


def test_a_wrong_token_gets_401_before_anything_else_is_looked_at(stranger):
    headers = {"Authorization": "Bearer rw_wrong", "Content-Type": "application/json"}
    for method, path in ("post", "/sessions"), ("get", "/nothing"), ("patch", "/videos"):
        response = stranger.request(method, f"/api/v1{path}", content=b"{", headers=headers)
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


def test_an_invitation_makes_an_account_whose_password_and_tokens_can_change(
    api, service, stranger
):
    project = api.new_project("Fish")
    code = ok(api.post(f"/projects/{project}/invitations", json={"role": "annotator"}), 201)["code"]
    stranger.base_url = api.base_url
    assert ok(stranger.post("/auth/invitation", json={"code": code})) == {
        "project": "Fish",
        "role": "annotator",
    }
    account = {"name": "Zoë", "password": "crème brûlée"}
    refused(
        stranger.post("/auth/accept", json={"code": code, **account, "password": "short"}),
        422,
        "bad_input",
    )
    refused(
        stranger.post("/auth/accept", json={"code": code, **account, "name": "OWNER"}),
        409,
        "conflict",
    )
    assert stranger.post("/auth/accept", json={"code": code, **account}).status_code == 204
    refused(
        stranger.post("/auth/accept", json={"code": code, **account, "name": "b"}), 404, "not_found"
    )
    assert [each["name"] for each in ok(stranger.get("/projects"))["items"]] == ["Fish"]
    first_cookie = dict(stranger.cookies)

    typed_on_a_mac = {key: unicodedata.normalize("NFD", value) for key, value in account.items()}
    assert stranger.post("/auth/sign-in", json=typed_on_a_mac).status_code == 204
    made = ok(stranger.post("/me/tokens", json={"name": "script"}), 201)
    change = {"old": "wrong", "new": "another long one"}
    refused(stranger.put("/me/password", json=change), 403, "forbidden")
    assert (
        stranger.put("/me/password", json=change | {"old": account["password"]}).status_code == 204
    )
    assert httpx.get(f"{api.base_url}me", cookies=first_cookie, trust_env=False).status_code == 401

    with Api(service, made["token"]) as program:
        assert [each["name"] for each in program.read("/me/tokens")["items"]] == ["script"]
        refused(api.delete(f"/me/tokens/{made['id']}"), 404, "not_found")
        assert stranger.delete(f"/me/tokens/{made['id']}").status_code == 204
        refused(program.get("/me"), 401, "unauthorized")


def test_guessing_is_limited_and_a_locked_out_owner_recovers_on_the_command_line(service, stranger):
    def attempt(password, address="192.0.2.1"):
        body, headers = {"name": "owner", "password": password}, {"X-Forwarded-For": address}
        return stranger.post("/api/v1/auth/sign-in", json=body, headers=headers).status_code

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(attempt, "abcdefgh")).count(401) <= 5
    while attempt("guess") == 401:
        pass
    assert (attempt("guess"), attempt("guess", "192.0.2.2")) == (429, 401)
    command = [ROTOWALK, "password", "--data", service.data]
    subprocess.run(command, input=b"a new password\n", env=environment(), check=True)
    assert attempt("a new password") == 204

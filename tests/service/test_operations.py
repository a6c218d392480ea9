"""Backups, logs, metrics and a proxy."""

import json
import re
import ssl
import subprocess
from pathlib import Path

import httpx
import numpy as np
from prometheus_client.parser import text_string_to_metric_families

from tests.needs import need
from tests.processes import NO_MODEL, ROTOWALK, environment, eventually, free_port, running, serving
from tests.service.api import Api, ok, refused


def rotowalk(*arguments, **settings):
    command = [ROTOWALK, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True)


def test_a_running_installation_moves_to_postgresql_and_s3_and_back(
    tmp_path, postgres, new_bucket, clip
):
    scaled = {"database": postgres.new_database(), "storage": new_bucket()}
    with serving(tmp_path / "first", **NO_MODEL) as first, Api(first) as api:
        video = api.upload(clip.file)
        session = api.session(video, engine="walkers", stop=5)
        ok(api.draw(session, 0, clip.labels[0]))
        api.succeeded(api.propagate(session))
        masks, jpeg = (
            [api.mask(session, n) for n in range(5)],
            api.get(f"/videos/{video['id']}/frames/3").content,
        )
        assert rotowalk("backup", tmp_path / "a", data=first.data).returncode == 0
    assert "not empty" in rotowalk("backup", tmp_path / "a", data=first.data).stderr
    assert "already" in rotowalk("restore", tmp_path / "a", data=first.data).stderr

    def check(data, **places):
        with serving(data, **NO_MODEL, **places) as service, Api(service, first.token) as api:
            np.testing.assert_array_equal([api.mask(session, n) for n in range(5)], masks)
            assert api.get(f"/videos/{video['id']}/frames/3").content == jpeg
            ok(api.draw(session, 9, clip.labels[9]))
            ok(api.post(f"{session}/undo"))

    done = rotowalk("restore", tmp_path / "a", data=tmp_path / "second", **scaled)
    assert done.returncode == 0, done.stderr
    check(tmp_path / "second", **scaled)
    done = rotowalk("backup", tmp_path / "b", data=tmp_path / "second", **scaled)
    assert done.returncode == 0, done.stderr
    check(tmp_path / "b")


def test_logs_are_json_without_secrets_and_metrics_have_a_token_of_their_own(tmp_path, clip):
    with serving(tmp_path, log_level="info", **NO_MODEL) as service, Api(service) as api:
        api.upload(clip.file, "private name.mp4")
        api.put("/me/password", json={"new": "a private password"})
        with Api(service, rotowalk("token", "--metrics", data=tmp_path).stdout.strip()) as scraper:
            refused(scraper.get("/videos"), 403, "forbidden")
            families = text_string_to_metric_families(scraper.get("/metrics").text)
        _, _, log = service.server.output.partition("{")
    found = {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}
    assert found["rotowalk_jobs", "ingest", "succeeded"] == found["rotowalk_workers",] == 1
    assert found["rotowalk_request_seconds_count", "201", "POST", "upload_video"] == 1
    lines = [json.loads(line) for line in f"{{{log}".splitlines()]
    assert {"upload_video", "change_password"} <= {line.get("route") for line in lines}
    assert "ingest" in {line.get("kind") for line in lines}
    assert not re.search("private|rw_", log)


def test_it_works_behind_the_manuals_tls_proxy(tmp_path, service, clip):
    manual, port = (Path(__file__).parents[2] / "docs" / "operations.md").read_text(), free_port()
    block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace(
        "/etc/ssl/", f"{tmp_path}/"
    )
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        "http://127.0.0.1:8470", service.url
    )
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        f" http {{ access_log off; {temporary} {block} }}"
    )
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    make += " -keyout rotowalk.key -out rotowalk.pem"
    subprocess.run([need("openssl"), *make.split()], cwd=tmp_path, check=True, capture_output=True)
    origin, trusted = (
        f"https://127.0.0.1:{port}",
        ssl.create_default_context(cafile=tmp_path / "rotowalk.pem"),
    )
    with (
        running([need("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]),
        httpx.Client(base_url=f"{origin}/api/v1", verify=trusted, trust_env=False) as browser,
    ):
        eventually((tmp_path / "pid").exists)
        answer = browser.post(
            "/auth/sign-in", json={"code": service.sign_in_link.partition("=")[2]}
        )
        assert "Secure" in answer.headers["set-cookie"]
        content = clip.file + (2 * 10**6).to_bytes(4) + b"free" + bytes(2 * 10**6 - 8)
        ok(browser.post("/videos", content=content, headers={"Origin": origin}), 201)
        refused(
            browser.post("/videos/demo", headers={"Origin": "https://127.0.0.1:1"}),
            403,
            "cross_origin",
        )


def test_a_backup_of_the_wrong_database_is_refused(tmp_path, postgres):
    done = rotowalk("backup", tmp_path / "a", data=tmp_path / "b", database=postgres.new_database())
    assert "check its URL" in done.stderr
    assert not (tmp_path / "a").exists()


def test_somebody_who_is_disabled_can_let_nobody_in(service, api):
    person = api.member(service, api.new_project(), "admin", "leaver")
    invitation = ok(
        person.post(f"/projects/{person.new_project()}/invitations", json={"role": "viewer"}), 201
    )
    assert rotowalk("disable", person.name, data=service.data).returncode == 0
    refused(person.get("/me"), 401, "unauthorized")
    assert api.post("/auth/invitation", json={"code": invitation["code"]}).is_client_error

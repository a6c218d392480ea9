"""Schemathesis, against the service's own OpenAPI document."""

import os
import subprocess

from tests.processes import ROTOWALK, serving
from tests.service.api import Api, ok

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "5")

CONFIG = """
[parameters]
"path.video_id" = "{video}"
"path.session_id" = "{session}"
"path.job_id" = "{job}"
"path.project_id" = "{project}"
"path.number" = 1
"body.video_id" = "{video}"
"""


def test_no_request_gets_a_5xx_or_an_answer_that_the_document_does_not_describe(tmp_path, clip):
    with serving(tmp_path / "data", folders=clip.path.parent) as service, Api(service) as api:
        video = api.upload(clip.file)
        session = api.session(video, engine="walkers")
        ok(api.draw(session, 0, clip.labels[0]))
        api.succeeded(api.propagate(session))
        known = {
            "video": video["id"],
            "session": session.rpartition("/")[2],
            "project": video["project_id"],
        }
        job = api.succeeded(api.export(session))["id"]
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(job=job, **known))
        command = [ROTOWALK.with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
        command += [
            "--header",
            f"Authorization: Bearer {service.token}",
            "--checks",
            ",".join(CHECKS),
        ]
        command += ["--phases", "fuzzing", "--seed", "1", "--max-examples", EXAMPLES, "--no-shrink"]
        command += ["--suppress-health-check", "all"]
        # What is deleted would be missing from all that follows.
        for which in "--exclude-method", "--include-method":
            done = subprocess.run(
                [*command, which, "DELETE"], cwd=tmp_path, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout
        assert "Traceback" not in service.server.output

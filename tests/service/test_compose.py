"""No Docker engine is needed: the compose file is validated, and its commands run as processes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.needs import need
from tests.processes import ROTOWALK, Service, environment, free_port, running
from tests.service.api import Api
from tests.service.journey import upload_to_download

ROOT = Path(__file__).parents[2]


def test_the_compose_file_is_valid_and_publishes_only_the_web_port():
    command = [need("docker-compose"), "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command, cwd=ROOT))["services"]
    published = [
        (name, port["host_ip"], port["target"])
        for name, service in services.items()
        for port in service.get("ports", [])
    ]
    assert published == [("server", "127.0.0.1", 8470)]
    assert services["server"]["volumes"] == services["worker"]["volumes"]


def test_the_compose_files_commands_make_a_working_service(tmp_path, clip):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    redis_port, port = free_port(), free_port()
    health_check = json.loads(
        re.search(r'CMD (\["python".*)', (ROOT / "Dockerfile").read_text())[1]
    )

    def start(name):
        settings = {
            key.removeprefix("ROTOWALK_"): value.replace("redis:6379", f"127.0.0.1:{redis_port}")
            for key, value in services[name]["environment"].items()
        }
        program, *arguments = services[name]["command"]
        return running(
            [ROTOWALK.with_name(program), *arguments], data=tmp_path, port=port, **settings
        )

    def healthy():
        command = [sys.executable, *health_check[1:]]
        return not subprocess.run(
            command, env=environment(port=port), capture_output=True
        ).returncode

    program, *arguments = services["redis"]["command"]
    with running([need(program), *arguments, "--bind", "127.0.0.1", "--port", redis_port]) as redis:
        redis.wait_for("Ready to accept")
        assert not healthy()
        with start("server") as server, start("worker"), Api(Service(server, tmp_path)) as api:
            assert healthy()
            upload_to_download(api, clip)

"""No Docker engine is needed: the compose file is validated, and its commands run as processes."""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from sqlalchemy import make_url

from tests.needs import need
from tests.processes import NO_MODEL, ROTOWALK, Service, environment, free_port, running
from tests.service.api import Api, ok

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
    assert {services[name]["network_mode"] for name in ("postgres", "redis")} == {"none"}
    assert "container_name" not in services["worker"]
    assert services["server"]["volumes"] == services["worker"]["volumes"]


def test_the_compose_files_commands_make_a_working_service(tmp_path, postgres, clip):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    port, database = free_port(), postgres.new_database()
    health_check = json.loads(
        re.search(r'CMD (\["python".*)', (ROOT / "Dockerfile").read_text())[1]
    )

    def start(name):
        settings = {
            key.removeprefix("ROTOWALK_"): value.replace("/run/redis", str(sockets))
            for key, value in services[name]["environment"].items()
        }
        # The same form of URL, with the test's own socket.
        own = make_url(database)
        url = make_url(settings["DATABASE"]).set(database=own.database)
        settings["DATABASE"] = url.update_query_dict(
            {"host": str(postgres.folder), "port": str(own.port)}
        )
        program, *arguments = services[name]["command"]
        return running(
            [ROTOWALK.with_name(program), *arguments],
            data=tmp_path,
            port=port,
            **NO_MODEL,
            **settings,
        )

    def healthy():
        command = [sys.executable, *health_check[1:]]
        return not subprocess.run(
            command, env=environment(port=port), capture_output=True
        ).returncode

    program, *arguments = services["redis"]["command"]
    with (
        TemporaryDirectory() as sockets,
        running([need(program), *(each.replace("/data", sockets) for each in arguments)]) as redis,
    ):
        redis.wait_for("(?i)ready to accept")
        assert not healthy()
        with (
            start("server") as server,
            start("worker"),
            Api(Service(server, tmp_path, database)) as api,
        ):
            assert healthy()
            session = api.session(api.upload(clip.file), engine="walkers", stop=3)
            ok(api.post(f"{session}/prompts", json=clip.click(0)))
            api.succeeded(api.propagate(session))

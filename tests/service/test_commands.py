import os
import subprocess

import httpx
import pytest

from tests.processes import NO_MODEL, ROTOWALK, environment, eventually, free_port, running, serving


def failure(tmp_path, *arguments, **settings):
    """The one line with which a command fails."""
    done = subprocess.run(
        [ROTOWALK, *map(str, arguments)],
        env=environment(**{"data": tmp_path, "port": 0, **settings}),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line


def test_a_port_in_use_gets_one_message(tmp_path, api):
    port = api.base_url.port
    assert f"cannot listen on 127.0.0.1 port {port}" in failure(tmp_path, "serve", "--port", port)


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_an_unreachable_redis_gets_one_message(tmp_path, command):
    url = f"redis://:secret@127.0.0.1:{free_port()}"
    message = failure(tmp_path, command, "--redis", url)
    assert "cannot reach Redis" in message
    assert "secret" not in message


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "--redis"),
        ({"cache_quota": "lots"}, "ROTOWALK_CACHE_QUOTA cannot be 'lots'"),
        ({"redis": "unused", "database": "nonsense"}, "database URL"),
        ({"redis": "unused", "storage": "nonsense"}, "storage URL"),
        ({"redis": "unused", "data": __file__}, "data folder"),
    ],
)
def test_a_bad_setting_gets_one_message(tmp_path, settings, cause):
    assert cause in failure(tmp_path, "worker", **settings)


def test_a_log_gets_a_sign_in_link_only_until_the_owner_has_signed_in(tmp_path):
    with serving(tmp_path, **NO_MODEL) as service:
        code = service.server.wait_for(r"#sign-in=(\S+)")[1]
        url = f"{service.url}/api/v1/auth/sign-in"
        assert httpx.post(url, json={"code": code}, trust_env=False).status_code == 204
    with serving(tmp_path, **NO_MODEL) as service:
        assert "#sign-in" not in service.server.output


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to send")
def test_a_command_that_is_terminated_leaves_nothing_behind(tmp_path, long_clip):
    clip = tmp_path / "clip.mp4"
    clip.write_bytes(long_clip.file)
    command = [ROTOWALK, "segment", clip, "--box", "0:5,5,60,90", "--out", tmp_path / "masks"]
    with running(command) as segment:
        eventually(lambda: (tmp_path / "masks" / "00001.png").exists())
    assert segment.popen.returncode != 0
    assert list(tmp_path.iterdir()) == [clip]

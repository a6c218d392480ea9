"""The pages on the service say what it does."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

from rotowalk.settings import Settings
from tests.needs import need
from tests.processes import ROTOWALK, environment
from tests.service.api import iou, ok, pixels

DOCS = Path(__file__).parents[2] / "docs"


def test_the_api_page_lists_exactly_the_routes(api, service):
    def shape(path):
        return re.sub(r"{\w+}", "{}", path.removeprefix("/api/v1"))

    paths = ok(api.get(f"{service.url}/openapi.json"))["paths"]
    served = {(method.upper(), shape(path)) for path in paths for method in paths[path]}
    listed = re.findall(r"`(GET|PUT|POST|PATCH|DELETE) (/\S+)`", (DOCS / "api.md").read_text())
    assert {(method, shape(path)) for method, path in listed} == served | {("GET", "/openapi.json")}


def test_the_operations_page_lists_exactly_the_settings():
    listed = re.findall(r"`ROTOWALK_(\w+)`", (DOCS / "operations.md").read_text())
    assert {name.lower() for name in listed} == {*Settings.model_fields, "model"}


def test_the_curl_walk_through_runs(service, clip, tmp_path):
    need("curl")
    script = re.search(r"```sh\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "clip.mp4").write_bytes(clip.file)
    path = f"{ROTOWALK.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [need("bash"), "-e", "-c", script.replace("http://127.0.0.1:8470", service.url)],
        cwd=tmp_path,
        env=environment(data=service.data) | {"PATH": path, "no_proxy": "127.0.0.1"},
        check=True,
    )
    assert iou(pixels((tmp_path / "10.png").read_bytes()) == 1, clip.labels[10] == 1) > 0.7
    with zipfile.ZipFile(tmp_path / "masks.zip") as archive:
        assert len(archive.namelist()) == 24

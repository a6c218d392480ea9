"""The pages on the service say what it does."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2
import pandas as pd
import pytest
import typer
from PIL import Image

from rotowalk.cli import app
from rotowalk.formats import FORMATS
from rotowalk.settings import Settings
from tests import outside
from tests.clips import empty_ground, write_video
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


def test_the_formats_and_the_commands_are_all_on_their_pages():
    formats, commands = ((DOCS / page).read_text() for page in ("formats.md", "command-line.md"))
    assert [name for name in FORMATS if f"| `{name}` |" not in formats] == []
    operations = (DOCS / "operations.md").read_text() + (DOCS / "teams.md").read_text()
    for name, command in typer.main.get_command(app).commands.items():
        assert f"`rotowalk {name}`" in commands
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        settings = {f"--{setting}" for setting in Settings.model_fields}
        assert [f for f in flags if f not in commands + operations and f not in settings] == []


def examples(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL))


def run(program, script, service, folder):
    settings = environment(data=service.data, url=service.url, token=service.token)
    path = f"{ROTOWALK.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [*program, script.replace("http://127.0.0.1:8470", service.url)],
        cwd=folder,
        env=settings | {"PATH": path, "no_proxy": "127.0.0.1"},
        check=True,
    )


@pytest.fixture
def discs(tmp_path):
    """What the examples name, with a disc wherever they click. Each moves 6 pixels a frame."""
    frames = [empty_ground(320, 256) for _ in range(3)]
    for n, frame in enumerate(frames):
        for x, y in (252, 220), (115, 192), (228, 186):
            cv2.circle(frame, (x + 6 * n, y), 14, (240, 90, 40), -1)
    for folder in "frames", "trials":
        (tmp_path / folder).mkdir()
    for name in "mouse.mp4", "flies.mp4", "trials/one.mp4":
        write_video(tmp_path / name, frames)
    for n, frame in enumerate(frames):
        Image.fromarray(frame).save(tmp_path / f"frames/{n}.png")
    for name in "first.png", "trials/one.png":
        Image.fromarray(frames[0][..., 0] > 200).save(tmp_path / name)


def test_the_curl_examples_run(service, clip, tmp_path):
    need("curl")
    write_video(tmp_path / "clip.mp4", clip.images[:11])
    run([need("bash"), "-e", "-c"], examples("api.md", "sh"), service, tmp_path)
    assert iou(pixels((tmp_path / "10.png").read_bytes()) == 1, clip.labels[10] == 1) > 0.7
    with zipfile.ZipFile(tmp_path / "masks.zip") as archive:
        assert len(archive.namelist()) == 11
    assert iou(outside.coco(tmp_path / "clip.json")["video"][10] == 1, clip.labels[10] == 1) > 0.7


def test_the_command_line_examples_run(service, discs, tmp_path):
    run([need("bash"), "-e", "-c"], examples("command-line.md", "sh"), service, tmp_path)
    assert [len(list(tmp_path.glob(each))) for each in ("masks/*", "yolo/images/*/*")] == [3, 1]
    assert len(pd.read_csv(tmp_path / "results" / "one.csv")) == 3
    assert len(list(tmp_path.glob("data-set/images/*/flies/*.jpg"))) == 3


def test_the_python_examples_run(service, discs, tmp_path):
    script = examples("python.md", "python") + "totals.to_csv('totals.csv')"
    run([sys.executable, "-c"], script, service, tmp_path)
    (totals,) = pd.read_csv(tmp_path / "totals.csv").itertuples()
    assert totals.distance == pytest.approx(2 * 6 * 0.5, abs=0.5)
    assert totals.in_zone == pytest.approx(2 / 30, abs=1e-5)

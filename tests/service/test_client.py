"""The Python client, and the commands that are built on it."""

import io
import subprocess

import httpx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from rotowalk import Client, errors
from tests import outside
from tests.clips import middle_of
from tests.processes import ROTOWALK, environment, free_port
from tests.service.api import iou


def test_errors_come_from_one_tree(client, service, video, clip, tmp_path):
    (notes := tmp_path / "notes.mp4").write_text("no video")
    session, other = (s := client.new_session(video["id"], engine="walkers")), client.session(s.id)
    other.set_mask(0, clip.labels[0])
    for error, call in [
        (
            errors.Unreachable,
            lambda: Client(f"http://127.0.0.1:{free_port()}", "x", patience=0).job("a"),
        ),
        (errors.Unauthorized, lambda: Client(service.url, "wrong").job("a")),
        (errors.NotFound, lambda: client.video("gone")),
        (errors.BadInput, lambda: client.upload(tmp_path / "missing.mp4")),
        (errors.BadVideo, lambda: client.upload(notes)),
        (errors.BadMask, lambda: session.set_mask(0, np.ones((3, 3), bool))),
        (errors.EditConflict, lambda: session.set_mask(0, clip.labels[1])),
        (errors.NotReady, lambda: client.wait(other.propagate(wait=False), timeout=0)),
        (errors.BadDestination, lambda: (other.propagate(), other.export(notes, "overlay"))),
    ]:
        with pytest.raises(error):
            call()
    assert notes.read_text() == "no video"


def test_a_write_whose_answer_is_lost_is_sent_again_and_done_once(client, video, clip, monkeypatch):
    session, send, sent = client.new_session(video["id"], engine="walkers"), httpx.Client.send, []

    def lose_the_first_answer(self, request, **options):
        sent.append(send(self, request, **options))
        if len(sent) == 1:
            raise httpx.ReadTimeout("")
        return sent[-1]

    monkeypatch.setattr(httpx.Client, "send", lose_the_first_answer)
    session.set_mask(0, clip.labels[0])
    assert (len(sent), session.state.revision) == (2, 1)


@pytest.fixture
def rotowalk(service, tmp_path):
    def run(line):
        env = environment(url=service.url, token=service.token)
        return subprocess.run(
            [ROTOWALK, *line.split()], cwd=tmp_path, env=env, capture_output=True, text=True
        )

    return run


def test_a_batch_goes_on_past_a_bad_video_and_skips_what_is_done(rotowalk, client, clip, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name in "a.mp4", "b é.MOV", "c.mp4":
        (folder / name).write_bytes(clip.file)
    Image.fromarray(clip.labels[0]).save(folder / "a.png")
    x, y = middle_of(clip.labels[4] == 2)
    rows = f"Video;Frame;X;Y\r\nb é;4;{x},5;{y}\r\n;;;\r\n"
    (folder / "clicks.csv").write_text(rows, encoding="utf-8-sig")
    line = "batch in --out out --engine walkers"

    first = rotowalk(line)
    assert "1 of 3 videos failed" in first.stderr
    assert "c.mp4: it has no marks" in first.stdout
    assert iou(outside.davis(tmp_path / "out" / "a")[23] == 2, clip.labels[23] == 2) > 0.7
    assert iou(outside.davis(tmp_path / "out" / "b_é")[23] == 1, clip.labels[23] == 2) > 0.7

    uploaded = len(list(client.videos()))
    Image.fromarray(clip.labels[0] == 1).save(folder / "a.png")
    (folder / "c.mp4").unlink()
    second = rotowalk(line)
    assert (second.returncode, second.stdout) == (0, "b é.MOV: done before\na.mp4: done\n")
    assert outside.davis(tmp_path / "out" / "a")[23].max() == 1
    assert len(list(client.videos())) == uploaded


def test_upload_import_and_export_from_the_command_line(rotowalk, clip, tmp_path):
    for name, pictures in ("frames", clip.images[:3]), ("masks", clip.labels[:3]):
        (tmp_path / name).mkdir()
        for n, picture in enumerate(pictures, 1):
            Image.fromarray(picture).save(tmp_path / name / f"{n}.png")
    video_id = rotowalk("upload frames").stdout.split()[0]
    assert "2: Object 2 (no class), 3 masks" in rotowalk(f"import masks --video {video_id}").stdout
    done = rotowalk(
        f"export --video {video_id} --format csv --scale 2 --unit mm --frames 1: --out t.csv"
    )
    assert done.returncode == 0, done.stderr
    expected = [4 * np.sum(clip.labels[n] == k) for n in (1, 2) for k in (1, 2)]
    assert list(pd.read_csv(tmp_path / "t.csv").area) == expected


def test_any_route_can_be_asked_with_a_query_in_its_path(client, video):
    jpeg = client.request("GET", f"/videos/{video['id']}/frames/0?size=40")
    assert Image.open(io.BytesIO(jpeg)).size == (40, 30)

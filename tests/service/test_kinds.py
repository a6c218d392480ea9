"""For every kind of video, frame n is the same picture in the API, the engine and every export.

Each frame shows its number along the top, and a square whose place tells the number too.
"""

import hashlib
import io
import json
import zipfile
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from av.video.reformatter import ColorTrc
from PIL import Image

from rotowalk import Client
from rotowalk.formats.dataset import unique_stems
from tests import outside
from tests.clips import iou, numbered_frames, read_number, write_video
from tests.processes import NO_MODEL, serving
from tests.service.api import Api, pixels
from tests.video.kinds import KINDS

COUNT, MARKED = 14, 7


def scene(width=144, height=96, count=COUNT):
    images, truth = numbered_frames(count, width, height), np.zeros((count, height, width), bool)
    for n, image in enumerate(images):
        truth[n, height - 46 : height - 22, 12 + 5 * n : 36 + 5 * n] = True
        image[truth[n]] = 250, 240, 60
    return images, truth


def turned(degrees):
    return lambda stream: stream.set_display_rotation(degrees)


def wide(stream):
    stream.cctx.sample_aspect_ratio = Fraction(4, 3)


def hdr(stream):
    stream.cctx.color_trc = ColorTrc.ARIB_STD_B67


def write_kinds(folder):
    """By file, its true masks."""
    images, truth = scene()
    files = {write_video(folder / name, images, **how): truth for name, how in KINDS.items()}
    for degrees in 90, 180, 270:
        stored = [np.rot90(image, -degrees // 90) for image in images]
        files[write_video(folder / f"{degrees}.MOV", stored, configure=turned(degrees))] = truth
    narrow = [cv2.resize(image, (108, 96), interpolation=cv2.INTER_AREA) for image in images]
    files[write_video(folder / "wide pixels.mp4", narrow, configure=wide)] = truth
    files[write_video(folder / "hdr.mp4", images, pix_fmt="yuv420p10le", configure=hdr)] = truth
    files[write_video(folder / "ntsc.mp4", images, fps=Fraction(30000, 1001))] = truth
    for name, shape in {"odd": (145, 97), "portrait": (120, 200), "one": (144, 96, 1)}.items():
        others, their_truth = scene(*shape)
        files[write_video(folder / f"{name}.mp4", others)] = their_truth
    for suffix in "jpg", "png", "tif":
        with zipfile.ZipFile(path := folder / f"{suffix}.zip", "w") as archive:
            archive.writestr("__MACOSX/top/._img0.png", b"junk")
            archive.writestr("top/Thumbs.db", b"junk")
            for n, image in enumerate(images):
                (exif := Image.Exif())[0x0112] = 6
                file, picture = io.BytesIO(), Image.fromarray(np.rot90(image))
                picture.save(file, Image.registered_extensions()[f".{suffix}"], exif=exif)
                archive.writestr(f"top/img{n}.{suffix}", file.getvalue())
        files[path] = truth
    return files


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The service, its client, and by stem each video's file, id, true masks and tracked masks."""
    folder = tmp_path_factory.mktemp("kinds")
    with serving(tmp_path_factory.mktemp("data"), **NO_MODEL) as service:
        client, files = Client(service.url, service.token, progress=False), write_kinds(folder)
        sessions = [
            client.new_session(client.upload(f, wait=False), engine="walkers", quality="fast")
            for f in files
        ]
        jobs = []
        for session, truth in zip(sessions, files.values(), strict=True):
            frame = min(MARKED, session.video.frames - 1)
            session.set_mask(frame, truth[frame])
            jobs.append(session.propagate(wait=False))
        videos = {}
        stems = unique_stems(f.name for f in files)
        for stem, session, job, file in zip(stems, sessions, jobs, files, strict=True):
            client.wait(job)
            videos[stem] = file, session.video.id, files[file], dict(session.masks())
        yield service, client, videos


def assert_numbered(images, truth):
    assert [(read_number(image), image.shape[:2]) for image in images] == [
        (n, truth.shape[1:]) for n in range(len(truth))
    ]


def test_the_api_and_the_engine_see_each_frame_upright_and_undistorted(project):
    service, _, videos = project
    with Api(service) as api:
        for stem, (_, video_id, truth, masks) in videos.items():
            backwards = range(len(truth))[::-1]
            jpegs = [api.get(f"/videos/{video_id}/frames/{n}").content for n in backwards]
            assert_numbered([*map(pixels, jpegs[::-1])], truth)
            best = [np.argmax([iou(mask > 0, each) for each in truth]) for mask in masks.values()]
            assert best == list(range(len(truth))), stem


TRAINING = {
    "davis": ("JPEGImages/{}", lambda out, stem, _: outside.davis(out / "Annotations" / stem)),
    "coco": (
        "images/train/{}",
        lambda out, stem, _: cached(outside.coco, out / "annotations/instances_train.json")[stem],
    ),
    "youtube-vis": (
        "train/JPEGImages/{}",
        lambda out, stem, _: cached(outside.youtube_vis, out / "train/instances.json")[stem],
    ),
    "mots": ("images/{}", outside.mots),
    "cvat": (
        "train/{}/images",
        lambda out, stem, _: outside.cvat(out / "train" / stem / "annotations.xml"),
    ),
}


@cache
def cached(read, path):
    return read(path)


@pytest.mark.parametrize("name", TRAINING)
def test_training_formats_have_each_frame_with_its_mask(project, tmp_path, name):
    _, client, videos = project
    client.export_project(out := tmp_path / "out", name, images=True)
    place, read = TRAINING[name]
    for stem, (*_, truth, masks) in videos.items():
        np.testing.assert_equal(read(out, stem, len(truth)), masks)
        files = sorted((out / place.format(stem)).iterdir())
        assert_numbered([np.array(Image.open(file)) for file in files], truth)


def test_yolo_has_each_frame_with_its_mask(project, tmp_path):
    _, client, videos = project
    client.export_project(tmp_path / "out", "yolo", images=True, every=3)
    _, found = outside.yolo(tmp_path / "out")
    assert len(found) == sum(len(truth[::3]) for *_, truth, _ in videos.values())
    for path, ((_, mask),) in found.items():
        stem, _, frame = Path(path).stem.rpartition("_")
        assert read_number(np.array(Image.open(path))) == int(frame)
        assert iou(mask, videos[stem][-1][int(frame)] > 0) > 0.95


def test_the_table_has_each_frames_own_time_and_the_manifest_its_source(project, tmp_path):
    _, client, videos = project
    client.export_project(tmp_path, "csv", split=(3, 1, 0))
    table = pd.read_csv(tmp_path / "measurements.csv", dtype={"video": str})
    listed = json.loads((tmp_path / "manifest.json").read_bytes())["videos"]
    assert {each["split"] for each in listed} == {"train", "val"}
    for entry, (stem, (file, _, truth, masks)) in zip(listed, videos.items(), strict=True):
        rows = table[table.video == stem]
        assert list(rows.x) == pytest.approx(
            [np.nonzero(each)[1].mean() for each in masks.values()]
        )
        if times := KINDS.get(file.name, {}).get("times"):
            assert list(rows.time) == pytest.approx(
                np.array(times[: len(truth)]) - times[0], abs=1e-3
            )
        assert entry["sha256"] == hashlib.sha256(file.read_bytes()).hexdigest()
        assert (entry["stem"], entry["revision"], entry["engine"]) == (stem, 1, "walkers")


def decoded(path, pixels):
    with av.open(path) as film:
        return [frame.to_ndarray(format=pixels) for frame in film.decode(video=0)]


def test_the_overlay_and_the_mattes_have_each_frame_with_its_mask(project, tmp_path):
    _, client, videos = project
    for name in "overlay", "matte", "matte-video":
        client.export_project(tmp_path / name, name)
    for stem, (*_, truth, masks) in videos.items():
        height, width = truth.shape[1:]
        assert_numbered(
            [f[:height, :width] for f in decoded(tmp_path / f"overlay/{stem}.mp4", "rgb24")], truth
        )
        pngs = [np.array(Image.open(f)) for f in sorted((tmp_path / "matte" / stem).iterdir())]
        for cut_outs in pngs, decoded(tmp_path / f"matte-video/{stem}.mov", "rgba"):
            for cut_out, mask in zip(cut_outs, masks.values(), strict=True):
                np.testing.assert_array_equal(cut_out[:, :width, 3] > 127, mask > 0)
                assert np.percentile(cut_out[:, :width][mask > 0][:, 1], 15) > 170, stem

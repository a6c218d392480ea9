"""Exports, as outside readers see them."""

import subprocess
import sys
import zipfile
from dataclasses import replace

import av
import numpy as np
import PIL.Image
import pytest

from rotowalk.errors import BadInput
from rotowalk.formats import FORMATS, find_format
from rotowalk.formats.annotation import Annotation
from rotowalk.formats.archive import zip_folder
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from tests.clips import moving_shapes, numbered_frames, read_number, write_video

IMAGES, LABELS = moving_shapes(8, objects=2)


def annotation(frames=range(8), labels=LABELS, video=None):
    return Annotation(video or ArrayVideo(IMAGES), frames, lambda: (labels[n] for n in frames))


def export(name, annotation, path):
    return list(find_format(name).write(annotation, path))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(name, path, cause, root, frames=range(8)):
    before = contents(root)
    untouchable = replace(annotation(frames), labels=lambda: pytest.fail("tracking began"))
    with pytest.raises(BadInput, match=cause):
        export(name, untouchable, path)
    assert contents(root) == before


def test_davis_is_indexed_pngs_in_the_videos_own_numbering(tmp_path):
    out = tmp_path / "new" / "masks"
    assert export("davis", annotation(range(2, 8, 2)), out) == [1, 2, 3]
    assert sorted(path.name for path in out.iterdir()) == ["00002.png", "00004.png", "00006.png"]
    with PIL.Image.open(out / "00004.png") as picture:
        assert np.array_equal(picture, LABELS[4])
        assert picture.getpalette()[:12] == [0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0]
        assert picture.getpalette()[-3:] == [224, 224, 192]


def test_davis_replaces_its_own_masks_and_keeps_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    export("davis", annotation(range(4)), tmp_path)
    export("davis", annotation(labels=LABELS[::-1]), tmp_path)
    assert len(list(tmp_path.iterdir())) == 9
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert np.array_equal(PIL.Image.open(tmp_path / "00000.png"), LABELS[7])


def test_davis_will_not_leave_stale_masks_among_new_ones(tmp_path):
    export("davis", annotation(), tmp_path)
    assert_refused("davis", tmp_path, "earlier run.*00004.png", tmp_path, range(4))


@pytest.mark.parametrize("name", ["{:05d}.png", "{:05d}.jpg", "img{}.png"])
def test_davis_will_not_write_among_the_input_images(tmp_path, name):
    for n, image in enumerate(IMAGES):
        PIL.Image.fromarray(image).save(tmp_path / name.format(n))
    assert_refused("davis", tmp_path, "choose another folder", tmp_path)


@pytest.mark.parametrize("name", FORMATS)
def test_no_export_overwrites_the_source_video_or_goes_beneath_a_file(tmp_path, name):
    source = write_video(tmp_path / "clip.mp4", IMAGES)
    assert_refused(name, source, "clip.mp4", tmp_path)
    assert_refused(name, source / "out", "cannot be written", tmp_path)


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("name", FORMATS)
def test_an_export_that_stops_or_fails_changes_nothing(tmp_path, name, again):
    out = tmp_path / "new" / "out"
    if again:
        export(name, annotation(labels=LABELS[::-1]), out)
    before = contents(tmp_path)
    writing = find_format(name).write(annotation(), out)
    assert [next(writing), next(writing)] == [1, 2]
    writing.close()
    assert contents(tmp_path) == before
    with pytest.raises(IndexError):
        export(name, annotation(labels=LABELS[:5]), out)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("frames", [range(8), range(1, 8, 3), range(5, 6)])
def test_overlay_keeps_the_sources_frames_and_timing_in_a_form_for_browsers(tmp_path, frames):
    times = [2, 2.04, 2.08, 2.5, 2.51, 2.6, 3.4, 3.44]
    source = write_video(tmp_path / "in.mkv", numbered_frames(8, 161, 121), times=times)
    labels = np.zeros((8, 121, 161), np.uint8)
    export("overlay", annotation(frames, labels, open_video(source)), tmp_path / "out.mp4")
    with av.open(tmp_path / "out.mp4") as result:
        codec = result.streams.video[0].cctx
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            162,
            122,
        )
        shown = [
            (read_number(f.to_ndarray(format="rgb24")), f.time) for f in result.decode(video=0)
        ]
    assert shown == [(n, pytest.approx(times[n] - times[frames[0]], abs=1e-4)) for n in frames]
    data = (tmp_path / "out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_overlay_tints_and_outlines_each_object_in_its_colour(tmp_path):
    labels = np.zeros((600, 1000), np.uint8)
    labels[100:300, 100:300], labels[100:300, 500:700], labels[400:500, 100:300] = 1, 9, 255
    video = ArrayVideo([np.full((600, 1000, 3), 40, np.uint8)] * 3, fps=25)
    export("overlay", annotation(range(3), [labels] * 3, video), tmp_path / "out.mp4")
    with av.open(tmp_path / "out.mp4") as result:
        assert result.duration == 120_000
        image = next(result.decode(video=0)).to_ndarray(format="rgb24")
    orange, blue = np.array([0xE6, 0x9F, 0x00]), np.array([0x56, 0xB4, 0xE9])
    assert image[200, 200] == pytest.approx(0.4 * orange + 24, abs=4)
    assert image[200, 600] == pytest.approx(0.4 * blue + 24, abs=4)
    assert image[200, 100] == pytest.approx(orange, abs=30)
    assert image[[50, 450], 200] == pytest.approx(40, abs=4)


def test_a_folder_is_zipped_in_order_with_nothing_on_top(tmp_path):
    export("davis", annotation(range(3)), tmp_path / "masks")
    assert len(list(zip_folder(tmp_path / "masks", tmp_path / "masks.zip"))) == 3
    with zipfile.ZipFile(tmp_path / "masks.zip") as archive:
        assert archive.namelist() == ["00000.png", "00001.png", "00002.png"]
        assert np.array_equal(PIL.Image.open(archive.open("00002.png")), LABELS[2])


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(BadInput, match="'gif': choose one of davis, overlay"):
        find_format("gif")


def test_the_registry_and_the_limits_load_nothing_heavy():
    code = "import sys, rotowalk.formats, rotowalk.video.limits; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "av", "cv2", "PIL"} & set(loaded)

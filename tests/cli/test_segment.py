import json
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from rotowalk import segment
from rotowalk.cli import main
from rotowalk.masks import Mask
from tests import outside
from tests.clips import iou, middle_of, moving_shapes, write_video
from tests.fields import SUGGESTION_FIELDS

IMAGES, TRUTHS = moving_shapes(16, objects=2)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "clip.mp4", IMAGES)
    save_mask("first.png", TRUTHS[0])


@pytest.fixture
def rotowalk(monkeypatch):
    """Runs a command line, and gives 0 or the error's message."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["rotowalk", *line.split()])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code

    return run


def save_mask(name, labels):
    picture = Image.fromarray(labels)
    picture.putpalette(np.random.default_rng(0).integers(0, 256, 768).tolist())
    picture.save(name)


def assert_right(folder, frames=range(16), numbers=(1, 2)):
    assert sorted(file.name for file in folder.iterdir()) == [f"{n:05d}.png" for n in frames]
    for n in frames:
        picture = Image.open(folder / f"{n:05d}.png")
        assert picture.mode == "P"
        for shape, number in enumerate(numbers, 1):
            assert iou(np.array(picture) == number, TRUTHS[n] == shape) > 0.8


def test_a_mask_becomes_masks_and_a_report_with_progress_on_stderr(tmp_path):
    line = "segment clip.mp4 --mask 0:first.png --out masks --report report.json"
    done = subprocess.run(
        [sys.executable, "-m", "rotowalk", *line.split()], capture_output=True, check=True
    )
    assert done.stdout == b""
    assert b"Tracking" in done.stderr
    assert_right(tmp_path / "masks")
    assert np.array_equal(Image.open("masks/00000.png"), TRUTHS[0])
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["frames"] == 16
    assert report["seconds"] > 0
    assert set(report["suggestions"][0]) == SUGGESTION_FIELDS


def test_a_click_and_a_box_on_different_frames_are_tracked_both_ways(rotowalk, tmp_path):
    x, y = middle_of(TRUTHS[5] == 1)
    box = ",".join(map(str, Mask.from_array(TRUTHS[11] == 2).box))
    assert (
        rotowalk(f"segment clip.mp4 --click 5:{x},{y} --box 11:{box}:9 --quality fast --out masks")
        == 0
    )
    assert_right(tmp_path / "masks", numbers=(1, 9))


def test_refined_masks_are_right_to_the_pixel(rotowalk, tmp_path):
    write_video(tmp_path / "sharp.mp4", IMAGES[:6], pix_fmt="yuv444p", options={"crf": "8"})
    assert rotowalk("segment sharp.mp4 --mask 0:first.png --refine --out masks") == 0
    found = [np.array(Image.open(file)) for file in sorted((tmp_path / "masks").iterdir())]
    assert np.count_nonzero(np.array(found) != TRUTHS[:6]) <= 6


def test_scribbles_on_a_folder_of_images_cover_the_chosen_frames(rotowalk, tmp_path):
    (tmp_path / "images").mkdir()
    for n, image in enumerate(IMAGES):
        Image.fromarray(image).save(f"images/img{n}.png")
    save_mask("lines.png", np.where(np.arange(160) % 10, 255, TRUTHS[6]).astype(np.uint8))
    assert rotowalk("segment images --mask 6:lines.png --frames 3:13:3 --out a/b") == 0
    assert_right(tmp_path / "a" / "b", range(3, 13, 3))


def test_the_overlay_has_every_frame(rotowalk):
    assert (
        rotowalk(
            "segment clip.mp4 --mask 0:first.png --engine walkers --format overlay --out seen.mp4"
        )
        == 0
    )
    with av.open("seen.mp4") as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    change = np.abs(frames[15].astype(int) - IMAGES[15]).mean(axis=2)
    assert len(frames) == 16
    assert change[TRUTHS[15] > 0].mean() > 2 * change[TRUTHS[15] == 0].mean()


def test_info_prints_only_json(rotowalk, capsys):
    assert rotowalk("info clip.mp4 --json") == 0
    facts = json.loads(capsys.readouterr().out)
    assert [facts[key] for key in ("frames", "width", "height", "fps")] == [16, 160, 120, 30]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("notes.mp4 --click 0:5,5", "notes.mp4: "),
        ("missing.mp4 --click 0:5,5", "missing.mp4: there is no such file"),
        ("clip.mp4", "there is no keyframe"),
        ("clip.mp4 --mask 0:small.png", "small.png: mask is 80x60, but the video is 160x120"),
        ("clip.mp4 --mask 0:blank.png", "shows no object"),
        ("clip.mp4 --mask 0:missing.png", "missing.png: there is no such file"),
        ("clip.mp4 --mask first.png", "is not FRAME:PNG"),
        ("clip.mp4 --mask 16:first.png", "there is no frame 16: the video has frames 0 to 15"),
        ("clip.mp4 --click -1:5,5", "there is no frame -1"),
        ("clip.mp4 --click 0:160,5", "outside the frame, which is 160x120"),
        ("clip.mp4 --click 5,5", "is not FRAME:X,Y[:OBJECT]"),
        ("clip.mp4 --click 0:5,5:255", "numbered from 1 to 254"),
        ("clip.mp4 --box 0:9,9,3,3", "is empty"),
        ("clip.mp4 --box 0:1,1,9,9 --box 0:20,20,30,30", "two masks or boxes on frame 0"),
        ("clip.mp4 --click 0:5,5 --frames 0:99", "there is no frame 98"),
        ("clip.mp4 --click 0:5,5 --frames 8:4", "has no frames"),
        ("clip.mp4 --click 0:5,5 --engine magic", "no engine named 'magic'"),
        ("clip.mp4 --click 0:5,5 --format magic", "no format 'magic'"),
        ("clip.mp4 --click 0:5,5 --report clip.mp4", "--report cannot be clip.mp4"),
        ("clip.mp4 --click 0:5,5 --format overlay --out clip.mp4", "would write over clip.mp4"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(rotowalk, tmp_path, arguments, message):
    (tmp_path / "notes.mp4").write_text("not a video\n" * 50)
    save_mask("small.png", TRUTHS[0][::2, ::2].copy())
    save_mask("blank.png", 0 * TRUTHS[0])
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    assert message in rotowalk(f"segment --out masks --report report.json {arguments}")

    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_annotations_convert_to_another_format_and_tracking_fills_their_gaps(rotowalk, tmp_path):
    line = "segment clip.mp4 --engine walkers"
    assert (
        rotowalk(f"{line} --mask 0:first.png --class 2:鯉 --every 5 --format cvat --out a.xml") == 0
    )
    assert rotowalk(f"{line} --annotations a.xml --format coco --out b.json") == 0
    found, given = outside.coco(tmp_path / "b.json")["clip"], outside.cvat(tmp_path / "a.xml")
    np.testing.assert_equal({n: found[n] for n in range(0, 16, 5)}, given)
    assert all(iou(found[n] == 2, TRUTHS[n] == 2) > 0.7 for n in range(16))
    assert [c["name"] for c in json.loads((tmp_path / "b.json").read_text())["categories"]] == [
        "object",
        "鯉",
    ]


def test_the_library_takes_arrays_and_gives_arrays():
    with segment(
        np.array(IMAGES), masks={8: TRUTHS[8]}, engine="walkers", frames=range(2, 16, 2)
    ) as result:
        assert iou(result[np.int64(14)] == 2, TRUTHS[14] == 2) > 0.7
        assert [frame for frame, _ in result] == list(range(2, 16, 2))
        assert result.quality().masks == 14

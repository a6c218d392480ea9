"""An export harms nothing that was there, and one that fails leaves nothing behind."""

import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

from rotowalk.errors import BadInput
from rotowalk.formats import FORMATS, find_format
from rotowalk.formats.archive import zip_folder
from tests.clips import write_video
from tests.formats.scene import IMAGES, LABELS, annotation, export, writing


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(name, path, cause, root, frames=range(6)):
    before = contents(root)
    untouchable = replace(annotation(frames), masks=lambda: pytest.fail("tracking began"))
    with pytest.raises(BadInput, match=cause):
        export(name, path, untouchable)
    assert contents(root) == before


def test_davis_replaces_its_own_masks_and_keeps_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    export("davis", tmp_path, annotation(range(4)))
    export("davis", tmp_path, annotation(labels=LABELS[::-1]))
    assert len(list(tmp_path.iterdir())) == 7
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert np.array_equal(PIL.Image.open(tmp_path / "00000.png"), LABELS[5])


def test_davis_will_not_leave_stale_masks_among_new_ones(tmp_path):
    export("davis", tmp_path, annotation())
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
        export(name, out, annotation(labels=LABELS[::-1]))
    before = contents(tmp_path)
    progress = writing(name, out)
    assert [next(progress), next(progress)] == [1, 2]
    progress.close()
    assert contents(tmp_path) == before
    with pytest.raises(IndexError):
        export(name, out, annotation(labels=LABELS[:5]))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_replaces_an_earlier_one(tmp_path, name):
    export(name, tmp_path / "again", annotation(labels=LABELS[::-1]))
    sizes = []
    for path in export(name, tmp_path / "again"), export(name, tmp_path / "fresh"):
        sizes.append([f.stat().st_size for f in sorted([path, *path.rglob("*")]) if f.is_file()])
    assert sizes[0] == sizes[1]


def test_a_folder_that_somebody_has_added_to_is_not_replaced(tmp_path):
    export("yolo", tmp_path)
    (tmp_path / "labels" / "mine.txt").write_text("mine")
    assert_refused("yolo", tmp_path, "did not write", tmp_path)


def test_what_arrives_during_an_export_is_kept_and_finders_litter_is_no_obstacle(tmp_path):
    (tmp_path / ".DS_Store").write_text("")
    next(progress := writing("yolo", tmp_path))
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BadInput, match="did not write"):
        list(progress)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_folder_is_zipped_in_order_with_nothing_on_top(tmp_path):
    export("davis", tmp_path / "masks", annotation(range(3)))
    assert len(list(zip_folder(tmp_path / "masks", tmp_path / "masks.zip"))) == 3
    with zipfile.ZipFile(tmp_path / "masks.zip") as archive:
        assert archive.namelist() == ["00000.png", "00001.png", "00002.png"]
        assert np.array_equal(PIL.Image.open(archive.open("00002.png")), LABELS[2])


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(BadInput, match="'gif': choose one of davis, coco"):
        find_format("gif")


def test_the_registry_and_the_limits_load_nothing_heavy():
    code = "import sys, rotowalk.formats, rotowalk.video.limits; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "av", "cv2", "PIL"} & set(loaded)

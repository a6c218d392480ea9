"""Exports, as outside readers see them."""

import json
import shutil
from dataclasses import replace

import av
import numpy as np
import pandas as pd
import PIL.Image
import pytest
from pycocotools.coco import COCO
from skimage.measure import regionprops

from rotowalk.attributes import Description
from rotowalk.formats import writers
from rotowalk.formats.dataset import Dataset, split_by_source, unique_stems
from rotowalk.formats.options import Options
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from tests import outside
from tests.clips import numbered_frames, read_number, write_video
from tests.formats.scene import COUNT, IMAGES, LABELS, OBJECTS, annotation, export

STEM = "clip_é"
CLASSES = [OBJECTS[7].category, OBJECTS[1].category]


def assert_same(found, frames=range(COUNT)):
    assert list(found) == list(frames)
    np.testing.assert_array_equal(list(found.values()), LABELS[frames])


def test_davis_is_indexed_pngs_in_the_videos_own_numbering(tmp_path):
    out = export("davis", tmp_path / "new" / "masks", annotation(range(1, 6, 2)))
    assert sorted(path.name for path in out.iterdir()) == ["00001.png", "00003.png", "00005.png"]
    assert_same(outside.davis(out), range(1, 6, 2))
    with PIL.Image.open(out / "00003.png") as picture:
        assert picture.getpalette()[:12] == [0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0]
        assert picture.getpalette()[-3:] == [224, 224, 192]


def test_the_davis_benchmark_gives_the_export_full_marks(tmp_path):
    from vos_benchmark.benchmark import VideoEvaluator

    out = export("davis", tmp_path / "out", images=True)
    (truth := tmp_path / "truth" / STEM).mkdir(parents=True)
    for n, labels in enumerate(LABELS):
        PIL.Image.fromarray(labels).save(truth / f"{n:05d}.png")
    _, overlap, boundary = VideoEvaluator(truth.parent, out / "Annotations", False)(STEM)
    assert overlap == boundary == {1: 100, 7: 100}
    assert (out / "ImageSets" / "train.txt").read_text(encoding="utf-8") == f"{STEM}\n"


def test_coco_keeps_masks_tracks_names_and_attributes(tmp_path):
    path = export("coco", tmp_path / "out.json")
    assert_same(outside.coco(path)[STEM])
    data = COCO(path)
    assert [each["name"] for each in data.cats.values()] == CLASSES
    for each in data.anns.values():
        ys, xs = np.nonzero(data.annToMask(each))
        assert each["bbox"] == [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
        assert (each["area"], each["iscrowd"]) == (len(xs), 0)
        assert data.cats[each["category_id"]]["name"] == OBJECTS[each["track_id"]].category
    (third, _) = data.imgToAnns[3]
    assert third["name"] == "=1+1"
    assert third["attributes"] == {"sex": "@f", "occluded": "true", "track_id": 1}


def test_youtube_vis_has_null_where_an_object_is_absent(tmp_path):
    from trackeval.datasets import YouTubeVIS

    path = export("youtube-vis", tmp_path / "youtube_vis_val" / "out.json")
    assert_same(outside.youtube_vis(path)[STEM])
    _, second = json.loads(path.read_bytes())["annotations"]
    for name in "segmentations", "bboxes", "areas":
        assert [n for n, each in enumerate(second[name]) if each is None] == [3, 5]
    config = {"GT_FOLDER": f"{tmp_path}/", "SPLIT_TO_EVAL": "val", "TRACKERS_TO_EVAL": []}
    raw = YouTubeVIS(config)._load_raw_file(None, STEM, is_gt=True)
    assert [len(ids) for ids in raw["gt_ids"]] == [2, 2, 2, 1, 2, 1]


def test_mots_passes_over_the_class_that_readers_ignore(tmp_path):
    dataset = Dataset([annotation()], Options(format="mots"), list("abcdefghi"))
    list(writers.write(dataset, tmp_path))
    assert_same(outside.mots(tmp_path, STEM, COUNT))
    classes = json.loads((tmp_path / "classes.json").read_bytes())
    assert [classes[name] for name in CLASSES] == [11, 12]


def test_cvat_has_a_track_for_each_mask_and_keeps_names_as_text(tmp_path, monkeypatch):
    from datumaro.plugins.data_formats.cvat.base import CvatBase

    path = export("cvat", tmp_path / "out.xml")
    assert_same(outside.cvat(path))

    # Datumaro looks for a mask's frame size only in <image>, which CVAT for video does not have.
    parse, size = CvatBase._parse_shape_ann, {"width": 96, "height": 64}
    monkeypatch.setattr(
        CvatBase, "_parse_shape_ann", lambda _, shape, kinds, __: parse(shape, kinds, size)
    )
    data, found = CvatBase(str(path)), {}
    for item in data:
        shapes = [each for each in item.annotations if not each.attributes["outside"]]
        found[item.attributes["frame"]] = outside.painted(
            ((s.group, s.image) for s in shapes), (64, 96)
        )
        for shape in shapes:
            said, label = OBJECTS[shape.group], next(iter(data.categories().values()))[shape.label]
            assert (shape.attributes["object_name"], label.name) == (said.name, said.category)
            assert shape.attributes["occluded"] == (
                shape.group == 1 and item.attributes["frame"] in (2, 3)
            )
    assert_same(found)


def test_yolo_keeps_holes_and_joins_parts_by_a_hairline(tmp_path):
    classes, found = outside.yolo(export("yolo", tmp_path / "out", images=True))
    assert classes == CLASSES
    assert len(found) == COUNT
    for path, masks in found.items():
        n = read_number(np.array(PIL.Image.open(path)))
        assert path.endswith(f"{STEM}_{n:05d}.jpg")
        assert [kind for kind, _ in masks] == [1, 0][: len(np.unique(LABELS[n])) - 1]
        np.testing.assert_array_equal(masks[0][1], LABELS[n] == 1)
        for _, parts in masks[1:]:
            assert parts[LABELS[n] == 7].all()
            hairlines = parts & (LABELS[n] != 7)
            assert 0 < hairlines.sum() < 3 * 96


def test_csv_measures_as_scikit_image_does_in_real_units(tmp_path):
    labels = LABELS.copy()
    labels[4][np.add(*np.mgrid[:64, :96]) < 34] = 0
    table = pd.read_csv(
        export("csv", tmp_path / "out.csv", annotation(labels=labels), scale=0.5, unit="µm")
    )
    assert len(table) == 2 * COUNT
    assert set(table.unit) == {"µm"}
    for row in table[table.visible].itertuples():
        (region,) = regionprops((labels[row.frame] == row.object).astype(np.uint8))
        y0, x0, y1, x1 = np.array(region.bbox) / 2
        assert (row.time, row.area) == (row.frame / 10, region.area / 4)
        assert (row.y, row.x) == pytest.approx(np.array(region.centroid) / 2)
        assert (row.x0, row.y0, row.x1, row.y1) == (x0, y0, x1, y1)
        if region.eccentricity > 0.1:
            turn = np.radians(row.orientation) + region.orientation
            assert abs(np.sin(turn)) == pytest.approx(1, abs=1e-6)
    first, second = (table[table.object == k].set_index("frame") for k in OBJECTS)
    assert list(first.speed[1:4]) == [15, 15, 15]
    assert list(second.speed.isna()) == [True, False, False, True, True, True]
    assert list(second.source) == [
        "keyframe",
        "computed",
        "computed",
        "absent",
        "computed",
        "absent",
    ]
    assert list(first.confidence[:2]) == [0.5, 0.5]


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    table = pd.read_csv(export("csv", tmp_path / "out.csv", annotation(name="=cmd.mp4")))
    assert table.loc[3, ["video", "name", "class", "attribute:<i>"]].tolist() == [
        "'=cmd",
        "<b>Zoë</b>",
        "'-mouse🐁",
        "'+é",
    ]
    assert table.loc[0, ["name", "attribute:sex"]].tolist() == ["'=1+1", "'@f"]


def test_a_matte_has_the_frames_pixels_where_it_is_opaque_and_nothing_elsewhere(tmp_path):
    for n, file in enumerate(sorted(export("matte", tmp_path / "out").glob("*.png"))):
        expected = np.dstack([IMAGES[n], np.full((64, 96), 255)]) * (LABELS[n] > 0)[..., None]
        np.testing.assert_array_equal(PIL.Image.open(file), expected)
    assert n == COUNT - 1
    with av.open(export("matte-video", tmp_path / "out.mov")) as film:
        frames = np.array([each.to_ndarray(format="rgba") for each in film.decode(video=0)])
    np.testing.assert_array_equal(frames[..., 3] > 127, LABELS > 0)
    assert np.abs(frames[..., :3] - np.array(IMAGES, int))[LABELS > 0].mean() < 4


@pytest.mark.parametrize("frames", [range(8), range(1, 8, 3), range(5, 6)])
def test_overlay_keeps_the_sources_frames_and_timing_in_a_form_for_browsers(tmp_path, frames):
    times = [2, 2.04, 2.08, 2.5, 2.51, 2.6, 3.4, 3.44]
    source = write_video(tmp_path / "in.mkv", numbered_frames(8, 161, 121), times=times)
    labels = np.zeros((8, 121, 161), np.uint8)
    export("overlay", tmp_path / "out.mp4", annotation(frames, labels, open_video(source)))
    with av.open(tmp_path / "out.mp4") as result:
        codec = result.streams.video[0].cctx
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert (codec.width, codec.height) == (162, 122)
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
    export("overlay", tmp_path / "out.mp4", annotation(range(3), [labels] * 3, video))
    with av.open(tmp_path / "out.mp4") as result:
        assert result.duration == 120_000
        image = next(result.decode(video=0)).to_ndarray(format="rgb24")
    orange, blue = np.array([0xE6, 0x9F, 0x00]), np.array([0x56, 0xB4, 0xE9])
    assert image[200, 200] == pytest.approx(0.4 * orange + 24, abs=4)
    assert image[200, 600] == pytest.approx(0.4 * blue + 24, abs=4)
    assert image[200, 100] == pytest.approx(orange, abs=30)
    assert image[[50, 450], 200] == pytest.approx(40, abs=4)


def test_a_projects_videos_share_their_classes_and_no_ids(tmp_path):
    import datumaro

    other = {1: Description(1, "a", "ant"), 7: Description(7, "b")}
    group = [annotation(), replace(annotation(range(0, 6, 2), objects=other), stem="second")]
    group.append(replace(group[1], stem="third", split="val"))
    list(
        writers.write(
            Dataset(group, Options(format="coco", images=True), [], "All"), tmp_path / "a"
        )
    )
    train, val = (COCO(tmp_path / f"a/annotations/instances_{s}.json") for s in ("train", "val"))
    assert train.cats == val.cats
    assert len({each["track_id"] for each in train.anns.values()}) == 4
    shutil.copytree(tmp_path / "a", tmp_path / "b", ignore=shutil.ignore_patterns("manifest.json"))
    data = datumaro.Dataset.import_from(str(tmp_path / "b"), "coco_instances")
    assert {(item.subset, item.id): read_number(item.media.data) for item in data} == {
        (each.split, f"{each.stem}/{n:05d}"): n for each in group for n in each.frames
    }


def test_file_names_are_safe_and_unique_on_any_system():
    names = [
        "a.mp4",
        "A.MOV",
        "a-2.avi",
        "../..",
        "con.mp4",
        "trial 1.5",
        "e\u0301.ts",
        "é",
        "<b>/{x}",
    ]
    expected = ["a", "A-2", "a-2-2", "_", "_con", "trial_1.5", "é", "é-2", "_b__x_"]
    assert list(unique_stems(names)) == expected
    assert all(
        stem.endswith(f"mouse{n}")
        for n, stem in enumerate(unique_stems(f"{'x' * 90}mouse{n}.mp4" for n in range(2)))
    )


def test_a_split_has_its_shares_and_keeps_copies_together():
    hashes = [f"{n % 20:02d}" for n in range(21)]
    splits = split_by_source(hashes, (80, 15, 5))
    assert splits[0] == splits[20]
    assert [splits[:20].count(name) for name in ("train", "val", "test")] == [16, 3, 1]
    assert split_by_source(["a", "b"], (98, 1, 1)) == ["train", "val"]

"""Files that other libraries wrote, and Rotowalk's own exports brought back."""

import json
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import datumaro as dm
import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pycocotools import mask as coco_mask

from rotowalk import ranges
from rotowalk.errors import BadInput
from rotowalk.formats.readers import read_annotations
from rotowalk.formats.readers.reading import Target
from rotowalk.masks import Box, Mask, paint
from rotowalk.video.source import VideoInfo
from tests.formats.scene import COUNT, HEIGHT, IMAGES, LABELS, OBJECTS, WIDTH, annotation, export

INFO = VideoInfo(COUNT, WIDTH, HEIGHT, 10)
IMPORTS = "davis", "coco", "youtube-vis", "cvat"


def read(path, **target):
    return read_annotations(path, Target("clip é.mp4", INFO, **target))


def labels_of(imported):
    layers = [[] for _ in range(COUNT)]
    for frame, number, shape, _ in imported.marks:
        layers[frame].append((number, Mask.from_bytes(shape)))
    return np.array([paint(each, WIDTH, HEIGHT) for each in layers])


def written_by_datumaro(folder, format, shapes_on, name="frame_{:06d}", **options):
    items = [
        dm.DatasetItem(
            name.format(n),
            media=dm.Image.from_numpy(IMAGES[n]),
            annotations=shapes_on(n),
            attributes={"frame": n},
        )
        for n in range(COUNT)
    ]
    kinds = dm.LabelCategories.from_iterable(
        [("鯉", "", {"sex", "track_id"}), ("mouse", "", {"sex", "track_id"})]
    )
    data = dm.Dataset.from_iterable(items, categories={dm.AnnotationType.label: kinds})
    data.export(str(folder), format, save_media=False, **options)
    return folder


def tracked_masks(n):
    return [
        dm.Mask(
            LABELS[n] == k,
            label=kind,
            id=10 * n + k,
            attributes={"track_id": k, "sex": f"é{n // 4 * k}"},
        )
        for kind, k in enumerate(OBJECTS)
        if k in LABELS[n]
    ]


@pytest.mark.parametrize(
    ("format", "options"), [("coco_instances", {"segmentation_mode": "mask"}), ("cvat", {})]
)
def test_masks_and_attributes_that_datumaro_wrote(tmp_path, format, options):
    folder = written_by_datumaro(tmp_path / "out", format, tracked_masks, **options)
    imported = read(Path(shutil.make_archive(tmp_path / "packed", "zip", folder)))
    first, second = imported.objects.values()
    np.testing.assert_array_equal(labels_of(imported) == first.number, LABELS == 1)
    np.testing.assert_array_equal(labels_of(imported) == second.number, LABELS == 7)
    assert (first.category, second.category) == ("鯉", "mouse")
    assert first.frame_attributes == [("sex", "é0", 0, 4), ("sex", "é1", 4, 6)]
    assert imported.absences == {first.number: [], second.number: [(3, 4), (5, 6)]}


@pytest.mark.parametrize("format", ["coco_instances", "cvat"])
def test_polygons_and_boxes_without_tracks_are_linked_by_place(tmp_path, format):
    def shapes(n):
        both = [
            dm.Polygon([10 + n, 10, 30 + n, 10, 30 + n, 20, 10 + n, 20], label=0, id=2 * n + 1),
            dm.Bbox(60, 30 + n, 20, 10, label=0, id=2 * n + 2),
        ]
        return both[:: -1 if n else 1] * (n in (0, 4))

    imported = read(written_by_datumaro(tmp_path, format, shapes))
    found = {(m.frame, m.object): m.shape for m in imported.marks}
    polygon = next(k for k in imported.objects if isinstance(found[0, k], bytes))
    assert Mask.from_bytes(found[4, polygon]) == Mask.filling(Box(14, 10, 34, 20))
    assert found[4, 3 - polygon] == Box(60, 34, 80, 44)
    assert imported.absences == {1: [], 2: []}
    assert "linked by place: 2" in imported.notes[-1]


def test_youtube_vis_with_the_run_lengths_of_pycocotools(tmp_path):
    def runs(mask):
        packed = coco_mask.encode(np.asfortranarray(mask, np.uint8))
        return {**packed, "counts": packed["counts"].decode()} if mask.any() else None

    videos = [
        {
            "id": id_,
            "width": WIDTH,
            "height": HEIGHT,
            "file_names": [f"{name}/{n:05d}.jpg" for n in range(COUNT)],
        }
        for id_, name in enumerate(["other", "clip é"])
    ]
    tracks = [
        {"id": 900 + k, "video_id": 1, "category_id": 3, "segmentations": [*map(runs, k == LABELS)]}
        for k in OBJECTS
    ]
    content = {"videos": videos, "annotations": tracks, "categories": [{"id": 3, "name": "鯉"}]}
    (path := tmp_path / "valid.json").write_text(json.dumps(content, ensure_ascii=False), "utf-16")
    imported = read(path)
    np.testing.assert_array_equal(labels_of(imported), np.minimum(LABELS, 2))
    assert imported.absences[2] == [(3, 4), (5, 6)]
    with pytest.raises(BadInput, match=r"2 videos.*such as 'other', 'clip é'"):
        read(path, clip="third")


def test_pngs_that_pillow_wrote_keep_their_objects_when_one_colour_is_missing(tmp_path):
    colours = np.zeros((8, 3), np.uint8)
    colours[[1, 7]] = (10, 200, 90), (250, 30, 90)
    for n, labels in enumerate(LABELS, 1):
        PIL.Image.fromarray(colours[labels]).save(tmp_path / f"mask{n}.png")
    found = labels_of(read(tmp_path))
    assert len(np.unique(found[LABELS == 1])) == len(np.unique(found[LABELS == 7])) == 1
    np.testing.assert_array_equal(found > 0, LABELS > 0)


CVAT_TRACK = """<annotations><meta><task><original_size><width>96</width><height>64</height>
</original_size></task></meta><track id="0" label="car">
<box frame="0" keyframe="1" outside="0" occluded="1"
 xtl="40" ytl="20" xbr="60" ybr="30" rotation="90"/>
<box frame="1" keyframe="0" outside="0" xtl="1" ytl="1" xbr="9" ybr="9"/>
<box frame="2" keyframe="1" outside="1" xtl="1" ytl="1" xbr="9" ybr="9"/>
<ellipse frame="4" keyframe="1" outside="0" cx="30" cy="30" rx="20" ry="10"/>
</track><image id="1"><points label="car" points="1,2"/></image></annotations>"""


def test_a_cvat_track_gives_its_keyframes_and_absences_and_says_what_is_dropped(tmp_path):
    (path := tmp_path / "a.xml").write_text(CVAT_TRACK)
    imported = read(path)
    box, ellipse = imported.marks
    assert box.shape == Box(45, 15, 55, 35)
    assert Mask.from_bytes(ellipse.shape).area == pytest.approx(np.pi * 200, rel=0.02)
    assert imported.absences == {1: [(2, 4)]}
    assert imported.objects[1].frame_attributes == [("occluded", "true", 0, 4)]
    assert imported.notes == [
        "shapes that CVAT interpolated, left to tracking: 1",
        "shapes of the kind 'points', dropped: 1",
    ]


@pytest.mark.parametrize("name", IMPORTS)
def test_an_export_comes_back_with_its_names_classes_and_attributes(tmp_path, name):
    imported = read(export(name, tmp_path / "out", images=True))
    assert imported.format == name
    assert imported.objects == OBJECTS


@pytest.mark.parametrize("name", IMPORTS)
@settings(max_examples=15)
@given(
    arrays(np.uint8, (COUNT, 4, 6), elements=st.sampled_from([0, 1, 7])),
    st.integers(0, 2),
    st.integers(1, 3),
)
def test_any_masks_come_back_from_an_export(name, small, start, step):
    labels, frames = np.kron(small, np.ones((16, 16), np.uint8)), range(start, COUNT, step)
    labels[start, 0, 0] = 1
    with TemporaryDirectory() as folder:
        imported = read(export(name, Path(folder, "out"), annotation(frames, labels)))
    np.testing.assert_array_equal(labels_of(imported)[frames], labels[frames])
    for number, absent in imported.absences.items():
        assert [bool(ranges.containing(absent, n)) for n in frames] == [
            number not in labels[n] for n in frames
        ]


def test_names_that_may_count_from_one_need_an_offset_unless_they_are_the_videos_own(tmp_path):
    for n in 1, 2:
        PIL.Image.fromarray(LABELS[n]).save(tmp_path / f"img{n}.png")
    with pytest.raises(BadInput, match="first frame or its second"):
        read(tmp_path)
    assert {mark.frame for mark in read(tmp_path, offset=-1).marks} == {0, 1}
    images = [f"img{n}.jpg" for n in range(-3, 3)]
    assert {mark.frame for mark in read(tmp_path, images=images).marks} == {4, 5}


def coco(**annotation):
    image = {"id": 1, "file_name": annotation.pop("file_name", "0.jpg")}
    return json.dumps({"images": [image], "annotations": [{"image_id": 1, **annotation}]})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("hello", "no annotations in it"),
        ('{"annotations": [', "not valid JSON"),
        ("<annotations><track>", "not valid XML"),
        (CVAT_TRACK.replace("96", "640"), "pictures of 640x64, but the video is 96x64"),
        (CVAT_TRACK.replace('xtl="40"', ""), "lacks its 'xtl'"),
        (coco(segmentation={"size": [10**6, 10**6], "counts": [0, 10**12]}), "1000000x1000000"),
        (coco(segmentation={"size": [64, 96], "counts": "~~"}), "damaged"),
        (coco(segmentation=[[1, 2, 3]]), "odd number"),
        (coco(bbox=[1, 2, 3, 4], file_name="9.jpg"), "frames 0 to 5"),
        (coco(bbox=[1, 2, 3, 4], file_name="a.jpg"), "has no number"),
        (coco(bbox="big"), "wrong at annotations.0.bbox"),
        (coco(), "no mask, polygon or box"),
    ],
)
def test_bad_annotations_are_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "file").write_text(content)
    with pytest.raises(BadInput, match=cause):
        read(path)


@pytest.mark.parametrize(
    ("name", "size", "cause"), [("../a.png", 1, "outside"), ("a.json", 3 * 10**8, "expands")]
)
def test_a_harmful_zip_is_refused(tmp_path, name, size, cause):
    with zipfile.ZipFile(
        path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(BadInput, match=cause):
        read(path)


def boxes_read(tmp_path, content, **target):
    (path := tmp_path / "file").write_text(content)
    return read(path, **target)


def xml_box(**said):
    said = {"xtl": 1, "ytl": 1, "xbr": 9, "ybr": 9, **said}
    return "<box " + " ".join(f'{name}="{value}"' for name, value in said.items()) + "/>"


def test_one_tracks_keyframes_do_not_make_another_absent(tmp_path):
    tracks = [
        f'<track id="{k}">{"".join(xml_box(frame=n) for n in frames)}</track>'
        for k, frames in enumerate([(0, 1, 5), (0, 2, 3, 5)])
    ]
    imported = boxes_read(tmp_path, f"<annotations>{''.join(tracks)}</annotations>")
    assert imported.absences == {1: [], 2: []}


def test_the_lone_shapes_of_a_task_with_a_step_are_one_object(tmp_path):
    meta = "<meta><task><frame_filter>step=2</frame_filter></task></meta>"
    tracks = [
        f'<track id="{n}" group_id="1">{xml_box(frame=n)}{xml_box(frame=n + 2, outside=1)}</track>'
        for n in (0, 2)
    ]
    imported = boxes_read(tmp_path, f"<annotations>{meta}{''.join(tracks)}</annotations>")
    assert imported.absences == {1: []}


@pytest.mark.parametrize(
    ("name", "images", "frame"),
    [
        ("img10.png", [f"img{n}.png" for n in range(7, 13)], 3),
        ("1a2b3c4d-img10.png", [f"img{n}.png" for n in range(7, 13)], 3),
        ("mask_0003.png", [f"frame_{n:04d}.jpg" for n in range(1, 7)], 2),
        ("frame_000004", [], 4),
    ],
)
def test_an_image_is_placed_by_its_name_and_not_by_its_place_in_the_file(
    tmp_path, name, images, frame
):
    xml = f'<annotations><image id="1" name="{name}">{xml_box()}</image></annotations>'
    for content in xml, coco(bbox=[1, 1, 8, 8], file_name=name):
        assert [mark.frame for mark in boxes_read(tmp_path, content, images=images).marks] == [
            frame
        ]


def test_coco_from_roboflow_or_cvat_gives_only_this_videos_drawn_boxes(tmp_path):
    names = ["clip é_mp4-0", "clip é_mp4-1", "clip é_mp4-2", "other_mp4-3"]
    said = [{"keyframe": n != 1, "rotation": 90, "track_id": 0} for n in range(4)]
    content = {
        "images": [{"id": n, "file_name": f"{x}_jpg.rf.0a1b.jpg"} for n, x in enumerate(names)],
        "annotations": [
            {"image_id": n, "bbox": [40, 20, 20, 10], "attributes": x} for n, x in enumerate(said)
        ],
    }
    imported = boxes_read(tmp_path, json.dumps(content))
    assert [mark[:3] for mark in imported.marks] == [(n, 1, Box(45, 15, 55, 35)) for n in (0, 2)]
    assert imported.absences == {1: []}

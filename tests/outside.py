"""Exports as other people's libraries read them, each as {frame: labels}."""

import json
from collections import defaultdict
from xml.etree import ElementTree

import numpy as np
from cvat_sdk.masks import decode_mask
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO


def painted(masks, shape):
    labels = np.zeros(shape, np.uint8)
    for number, mask in masks:
        assert not labels[mask > 0].any(), "objects overlap"
        labels[mask > 0] = number
    return labels


def davis(folder):
    return {int(file.stem): np.array(Image.open(file)) for file in sorted(folder.glob("*.png"))}


def coco(path):
    """By video first, as is `youtube_vis`."""
    data, found = COCO(path), defaultdict(dict)
    for image in data.imgs.values():
        masks = ((a["track_id"] % 1000, data.annToMask(a)) for a in data.imgToAnns[image["id"]])
        video, name = image["file_name"].split("/")
        found[video][int(name[:-4])] = painted(masks, (image["height"], image["width"]))
    return found


def youtube_vis(path):
    data, found = json.loads(path.read_bytes()), defaultdict(dict)
    for video in data["videos"]:
        tracks = [each for each in data["annotations"] if each["video_id"] == video["id"]]
        for place, name in enumerate(video["file_names"]):
            runs = ((track["object"], track["segmentations"][place]) for track in tracks)
            packed = ((k, coco_mask.frPyObjects(r, *r["size"])) for k, r in runs if r is not None)
            masks = ((number, coco_mask.decode(each)) for number, each in packed)
            folder, file = name.split("/")
            found[folder][int(file[:-4])] = painted(masks, (video["height"], video["width"]))
    return found


def mots(folder, stem, count):
    from trackeval.datasets import KittiMOTS

    config = {
        "GT_FOLDER": str(folder),
        "GT_LOC_FORMAT": "{gt_folder}/instances_txt/{seq}.txt",
        "SEQ_INFO": {stem: count},
        "TRACKERS_TO_EVAL": [],
        "PRINT_CONFIG": False,
    }
    raw, found = KittiMOTS(config)._load_raw_file(None, stem, is_gt=True), {}
    for n, (ids, classes, runs) in enumerate(
        zip(raw["gt_ids"], raw["gt_classes"], raw["gt_dets"], strict=True)
    ):
        assert (ids // 1000 == classes).all()
        if runs:
            found[n] = painted(
                zip(ids % 1000, map(coco_mask.decode, runs), strict=True), runs[0]["size"]
            )
    return found


def cvat(path):
    root, masks = ElementTree.parse(path).getroot(), defaultdict(list)
    width, height = (
        int(root.findtext(f"meta/task/original_size/{s}")) for s in ("width", "height")
    )
    for track in root.iterfind("track"):
        shape, *ending = track
        assert [(each.get("outside"), int(each.get("frame"))) for each in ending] in (
            [],
            [("1", int(shape.get("frame")) + 1)],
        )
        x, y, across, down = (int(shape.get(name)) for name in ("left", "top", "width", "height"))
        points = [*map(int, shape.get("rle").split(",")), x, y, x + across - 1, y + down - 1]
        mask = decode_mask(points, image_width=width, image_height=height)
        masks[int(shape.get("frame"))].append((int(track.get("group_id")), mask))
    return {n: painted(each, (height, width)) for n, each in masks.items()}


def yolo(folder, split="train"):
    """The classes, and by image each mask's class and pixels."""
    import supervision

    data = supervision.DetectionDataset.from_yolo(
        str(folder / "images" / split), str(folder / "labels" / split), str(folder / "data.yaml")
    )
    found = {}
    for path, detections in data.annotations.items():
        found[path] = list(zip(detections.class_id, np.asarray(detections.mask), strict=True))
    return data.classes, found

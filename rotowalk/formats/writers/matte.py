"""The objects cut out of each frame, as RGBA PNGs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rotowalk.arrays import Image, Labels
from rotowalk.formats.dataset import Dataset
from rotowalk.formats.mask_png import write_cut_out
from rotowalk.masks import Mask


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for each in dataset.annotations:
        (place := folder / each.stem if dataset.project else folder).mkdir(exist_ok=True)
        with each.video() as video:
            for frame, masks in each.numbered():
                image = cut_out(video.frame(frame), each.labels(masks))
                (place / f"{frame:05d}.png").write_bytes(write_cut_out(image))
                yield


def cut_out(image: Image, labels: Labels) -> Image:
    """RGBA. What is transparent is also black, so it is both straight and premultiplied."""
    rgba, mask = np.zeros((*labels.shape, 4), np.uint8), Mask.from_array(labels > 0)
    window = rgba[mask.box.slices]
    window[..., :3], window[..., 3] = image[mask.box.slices], 255
    window *= mask.pixels[..., None]
    return rgba

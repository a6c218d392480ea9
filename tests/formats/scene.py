"""An annotation with all that is awkward: holes, separate parts, absences and odd names."""

from contextlib import nullcontext

import numpy as np

from rotowalk.attributes import Description, FrameAttribute
from rotowalk.formats import writers
from rotowalk.formats.dataset import Annotation, Dataset, stem_of
from rotowalk.formats.options import Options
from rotowalk.keyframes import masks_in
from rotowalk.masks import Shown
from rotowalk.video.memory import ArrayVideo
from tests.clips import numbered_frames

COUNT, WIDTH, HEIGHT = 6, 96, 64
IMAGES = numbered_frames(COUNT, WIDTH, HEIGHT)

OBJECTS = {
    1: Description(
        1, "=1+1", '鯉 <b>&"', None, {"sex": "@f"}, [FrameAttribute("occluded", "true", 2, 4)]
    ),
    7: Description(7, "<b>Zoë</b>", "-mouse🐁", None, {}, [FrameAttribute("<i>", "+é", 1, 2)]),
}


def _labels(n):
    labels = np.zeros((HEIGHT, WIDTH), np.uint8)
    labels[10:40, 5 + 3 * n : 35 + 3 * n] = 1
    labels[18:30, 14 + 3 * n : 26 + 3 * n] = 0
    if n not in (3, 5):
        labels[:, 93:] = labels[45:55, 60 + n : 80] = labels[22:26, 18 + 3 * n : 22 + 3 * n] = 7
        labels[0, 0] = 7
    return labels


LABELS = np.array([_labels(n) for n in range(COUNT)])


def annotation(frames=range(COUNT), labels=LABELS, video=None, name="clip é.mp4", objects=OBJECTS):
    video = video or ArrayVideo(IMAGES, fps=10)

    def masks():
        for n in frames:
            yield {k: Shown(mask, 0.5, n == 0) for k, mask in masks_in(labels[n]).items()}

    return Annotation(
        name, stem_of(name), video.info, frames, objects, masks, lambda: nullcontext(video)
    )


def writing(name, path, one=None, **options):
    return writers.write(Dataset([one or annotation()], Options(format=name, **options)), path)


def export(name, path, one=None, **options):
    list(writing(name, path, one, **options))
    return path

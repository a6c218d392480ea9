"""The labelled clips, tracked from their first frames in this process."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.annotator import Annotator
from benchmarks.datasets import clips_in, read_masks
from benchmarks.harness import Setting
from rotowalk.engines import create_engine
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video

DAVIS, SEGTRACK = "DAVIS", "SegTrack v2"
FOLDERS = {DAVIS: "davis16", SEGTRACK: "segtrack2"}

LABELS_AHEAD = {"worm": 89}
"""On so many first frames, a clip's labels are those of the next picture. No guide can see that."""


def first_runs(data: Path, name: str, chosen: Setting) -> Iterator[tuple[str, Annotator]]:
    for clip in clips_in(data / FOLDERS[name]):
        with closing(open_video(clip.images)) as source:
            video = ArrayVideo([source.frame(n) for n in range(source.info.frames)])
        pictures = read_masks(clip.masks)
        if ahead := LABELS_AHEAD.get(clip.name):
            pictures[1:ahead] = pictures[: ahead - 1]
        truths = {
            int(k): [Mask.from_array(labels == k) for labels in pictures]
            for k in np.unique(pictures[0])[1:]
        }
        engine = create_engine(chosen.engine, chosen.quality, video, None, chosen.refine)
        size = video.info.width, video.info.height
        yield clip.name, Annotator(chosen.engine, engine, size, truths)

"""Track the mouse in mouse.mp4 from one click, and check it against background subtraction."""

from contextlib import closing
from statistics import fmean

import cv2
import numpy as np
from PIL import Image

from benchmarks.harness import Setting, conclude, options, print_table, segmented
from benchmarks.scores import region_similarity
from rotowalk.arrays import Bools, Floats
from rotowalk.video.reading import open_video
from rotowalk.video.source import Video

DARKER = 0.6
"""The mouse is the largest patch that has less than this part of the empty arena's light."""

MOST_BYTES = 10**9
LEAST_SHARE = 0.95


def grey(video: Video, frame: int) -> Floats:
    return np.asarray(cv2.cvtColor(video.frame(frame), cv2.COLOR_RGB2GRAY), np.float32)


def find_mouse(picture: Floats, arena: Floats) -> Bools:
    dark = (cv2.GaussianBlur(picture, (0, 0), 1) < DARKER * arena).view(np.uint8)
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, patches, stats, _ = cv2.connectedComponentsWithStats(solid)
    return np.asarray(patches == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())


def main() -> None:
    chosen = options(__doc__).parse_args()
    path = chosen.data / "videos" / "mouse.mp4"
    with closing(open_video(path)) as video:
        frames = range(video.info.frames)
        arena = np.median([grey(video, frame) for frame in frames[::100]], axis=0)
        y, x = np.argwhere(find_mouse(grey(video, 0), arena)).mean(axis=0).astype(int)
        click = "--click", f"0:{x},{y}"
        with segmented(path, Setting.of(chosen), *click, "--frames", "0:1000") as short:
            pass
        with segmented(path, Setting.of(chosen), *click) as run:
            overlaps = [
                region_similarity(
                    np.array(Image.open(run.masks / f"{frame:05d}.png")) > 0,
                    find_mouse(grey(video, frame), arena),
                )
                for frame in frames
            ]
    rows = [(each.frames, each.seconds, round(each.peak_bytes / 1e6)) for each in (short, run)]
    print_table(("frames", "seconds", "peak MB"), rows)
    share = fmean(overlap >= 0.5 for overlap in overlaps)
    print(f"mean IoU: {fmean(overlaps):.3f}")
    conclude(
        {
            f"IoU of 0.5 or more on {share:.1%} of frames >= 95%": share >= LEAST_SHARE,
            f"peak memory {run.peak_bytes / 1e6:.0f} MB < 1000": run.peak_bytes < MOST_BYTES,
        }
    )


if __name__ == "__main__":
    main()

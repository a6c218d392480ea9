"""Score and time the masks that clicks and boxes give, on frame 0 of the DAVIS clips.

Each simulated click lands on the deepest point of what is still wrong.
"""

import time
from contextlib import closing
from statistics import fmean, median

import cv2
import numpy as np

from benchmarks.datasets import clips_in, read_masks
from benchmarks.harness import conclude, options, print_table
from benchmarks.scores import region_similarity
from rotowalk.arrays import Bools
from rotowalk.engines import create_engine
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Mask
from rotowalk.video.reading import open_video

CLICKS = 10
SHOWN = ("1 click", "3 clicks", "5 clicks", "10 clicks", "a box")
MOST_SECONDS = 0.15


def next_click(mask: Bools, truth: Bools) -> Point:
    depths = [
        cv2.distanceTransform(np.pad(wrong, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        for wrong in (mask & ~truth, truth & ~mask)
    ]
    missed, y, x = np.unravel_index(np.argmax(depths), np.shape(depths))
    return Point(int(x), int(y), bool(missed))


def main() -> None:
    chosen = options(__doc__).parse_args()
    scores: dict[str, list[float]] = {name: [] for name in SHOWN}
    times = []
    for clip in clips_in(chosen.data / "davis16"):
        truth = read_masks(clip.masks)[0] > 0
        with closing(open_video(clip.images)) as video:
            engine = create_engine(chosen.engine, chosen.quality, video, None)
            size = video.info.width, video.info.height
            boxed = engine.outline(0, Prompt(box=Mask.from_array(truth).box))
            scores["a box"].append(region_similarity(boxed.to_array(*size), truth))
            mask, points = np.zeros_like(truth), []
            for count in range(1, CLICKS + 1):
                points.append(next_click(mask, truth))
                started = time.perf_counter()
                mask = engine.outline(0, Prompt(tuple(points))).to_array(*size)
                times.append(time.perf_counter() - started)
                name = f"{count} click{'s' * (count > 1)}"
                scores.get(name, []).append(region_similarity(mask, truth))
    print_table(("prompt", "mean J"), [(name, 100 * fmean(js)) for name, js in scores.items()])
    conclude({f"median click {1000 * median(times):.0f} ms <= 150": median(times) <= MOST_SECONDS})


if __name__ == "__main__":
    main()

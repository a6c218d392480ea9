"""Score and time clicks on the DAVIS clips, through the REST API.

Each simulated click lands on the deepest point of what is still wrong.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean

import cv2
import numpy as np

from benchmarks.datasets import clips_in, read_masks
from benchmarks.harness import Setting, conclude, options, print_table
from benchmarks.scores import region_similarity
from benchmarks.service import Service, serving
from rotowalk.arrays import Bools, Floats, Labels
from rotowalk.keyframes import Point
from rotowalk.masks import Mask

CLICKS = 5

MOST_MS, MOST_FIRST_MS = 150, 500
"""For the median click, and for the median first one on a frame that no worker has seen."""

LEAST_AFTER_THREE = {"focus": 91}


def next_click(mask: Bools, truth: Bools) -> Point:
    depths = [
        cv2.distanceTransform(np.pad(wrong, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        for wrong in (mask & ~truth, truth & ~mask)
    ]
    missed, y, x = np.unravel_index(np.argmax(depths), np.shape(depths))
    return Point(int(x), int(y), bool(missed))


def click_through(
    service: Service, clips: Sequence[tuple[str, list[Labels]]], frame: int, anticipated: bool
) -> tuple[Floats, Floats]:
    """J as a percentage, and milliseconds, each as (clips, clicks)."""
    scores, times = np.zeros((2, len(clips), CLICKS))
    for row, (session, truths) in enumerate(clips):
        truth = truths[frame] > 0
        mask, points = np.zeros_like(truth), []
        if anticipated:
            service.post(f"{session}/anticipate", frame=frame)
        for n in range(CLICKS):
            points.append(asdict(next_click(mask, truth)))
            started = time.perf_counter()
            service.post(f"{session}/prompts", frame=frame, points=points)
            times[row, n] = 1000 * (time.perf_counter() - started)
            mask = service.mask(session, frame) > 0
            scores[row, n] = 100 * region_similarity(mask, truth)
    return scores, times


def box_score(service: Service, session: str, truth: Bools) -> float:
    service.post(f"{session}/prompts", frame=0, box=Mask.from_array(truth).box)
    return 100 * region_similarity(service.mask(session, 0) > 0, truth)


def main() -> None:
    chosen = options(__doc__).parse_args()
    setting = Setting.of(chosen)
    with serving() as service:
        long = service.session(chosen.data / "videos" / "mouse.mp4", setting)
        service.post(f"{long}/prompts", frame=0, points=[{"x": 252, "y": 220}])
        clips = [
            (service.session(clip.images, setting), read_masks(clip.masks))
            for clip in clips_in(chosen.data / "davis16")
        ]
        scores, idle = click_through(service, clips, 0, anticipated=False)
        box = fmean(box_score(service, session, truths[0] > 0) for session, truths in clips)
        _, anticipated = click_through(service, clips, 10, anticipated=True)
        job = service.post(f"{long}/propagate")
        while not service.job(job["id"])["done"]:
            time.sleep(0.1)
        _, busy = click_through(service, clips, 20, anticipated=False)
        assert service.job(job["id"])["state"] == "running"

    means = scores.mean(axis=0).tolist()
    print_table(("clicks", *map(str, range(1, CLICKS + 1)), "a box"), [("mean J", *means, box)])
    runs = {"idle": idle, "anticipated": anticipated, "during a propagation": busy}
    medians = {
        name: (float(np.median(ms)), float(np.median(ms[:, 0]))) for name, ms in runs.items()
    }
    rows = [(name, *map(round, (*medians[name], float(ms.max())))) for name, ms in runs.items()]
    print_table(("ms", "median", "median first click", "slowest"), rows)
    targets = {}
    for name, factor in ("idle", 1), ("during a propagation", 2):
        for ms, most in zip(medians[name], (factor * MOST_MS, factor * MOST_FIRST_MS), strict=True):
            targets[f"{name}: {ms:.0f} ms <= {most}"] = ms <= most
    if least := LEAST_AFTER_THREE.get(setting.engine):
        targets[f"J after three clicks {means[2]:.1f} >= {least}"] = means[2] >= least
    conclude(targets)


if __name__ == "__main__":
    main()

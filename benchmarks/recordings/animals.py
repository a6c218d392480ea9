"""Track every animal of four recordings from one click each, and time it against their length."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image as Picture

from benchmarks.films import write_film
from benchmarks.harness import ROOT, Run, Setting, conclude, options, print_table, segmented
from benchmarks.recordings.reference import FLIES, MOUSE, SPIDERS, Recording, bodies
from rotowalk.arrays import Image, Labels
from rotowalk.masks import Box, Mask
from rotowalk.video.reading import open_video
from rotowalk.video.source import Video

LEAST_SHARE = 0.95
MOST_BYTES = 10**9

NEAR = 3
SAME_SIZE = 3
"""A mask is on its animal if it comes that near the body, covers no other body, and has its
first area to within this factor."""

TILED_STEP = 6
"""Of 30 frames a second, which leaves five."""

SHEET_FRAMES, SHEET_SIDE = 10, 96
OUTLINES = (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66)

type Places = Sequence[tuple[int, int]]


def on_animals(labels: Labels, places: Places, first_areas: Sequence[int]) -> list[bool]:
    verdicts, areas = [], np.bincount(labels.ravel(), minlength=len(places) + 1)
    for k, (x, y) in enumerate(places, 1):
        around = Box(x, y, x + 1, y + 1).grown(NEAR).within(Box.of(labels))
        alone = all(labels[v, u] != k for u, v in places if (u, v) != (x, y))
        same_size = 1 / SAME_SIZE <= areas[k] / first_areas[k - 1] <= SAME_SIZE
        verdicts.append(bool((labels[around.slices] == k).any() and alone and same_size))
    return verdicts


def portraits(image: Image, labels: Labels, places: Places, sides: Sequence[int]) -> Image:
    """Each animal with the outlines around it, one above the other."""
    drawn = image.copy()
    for k in range(len(places)):
        contours, _ = cv2.findContours(
            (labels == k + 1).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
        )
        cv2.drawContours(drawn, contours, -1, OUTLINES[k], 1 + sides[k] // 160)
    crops = (
        cv2.getRectSubPix(drawn, (side, side), at) for at, side in zip(places, sides, strict=True)
    )
    return np.vstack(
        [cv2.resize(crop, (SHEET_SIDE,) * 2, interpolation=cv2.INTER_AREA) for crop in crops]
    )


def check(video: Video, run: Run, paths: Sequence[Places]) -> tuple[list[float], Image]:
    """The share of frames on which each mask is on its animal, and a contact sheet."""
    files = sorted(run.masks.iterdir())
    first = [
        Mask.from_array(np.array(Picture.open(files[0])) == k + 1) for k in range(len(paths[0]))
    ]
    areas, sides = [mask.area for mask in first], [2 * max(mask.box.size) for mask in first]
    shown = np.linspace(0, len(files) - 1, SHEET_FRAMES).astype(int)
    verdicts, columns = [], []
    for frame, (file, places) in enumerate(zip(files, paths, strict=True)):
        labels = np.array(Picture.open(file))
        verdicts.append(on_animals(labels, places, areas))
        if frame in shown:
            columns.append(portraits(video.frame(frame), labels, places, sides))
    return np.mean(verdicts, axis=0).tolist(), np.hstack(columns)


def tile(source: Path, paths: Sequence[Places], target: Path) -> tuple[Recording, list[Places]]:
    with closing(open_video(source)) as video:
        width, height = video.info.width, video.info.height
        frames = range(0, video.info.frames, TILED_STEP)
        write_film(
            target,
            (np.tile(video.frame(n), (2, 2, 1)) for n in frames),
            video.info.fps / TILED_STEP,
        )

    def copies(places: Places) -> Places:
        return [(x + dx, y + dy) for x, y in places for dy in (0, height) for dx in (0, width)]

    return MOUSE._replace(clicks=copies(MOUSE.clicks)), [copies(paths[n]) for n in frames]


def main() -> None:
    recordings = {"mouse": MOUSE, "tiled": MOUSE, "spiders": SPIDERS, "flies": FLIES}
    parser = options(__doc__)
    parser.add_argument("--videos", nargs="+", choices=list(recordings), default=list(recordings))
    parser.add_argument("--out", type=Path, default=ROOT / "benchmarks" / "out" / "animals.png")
    parser.set_defaults(quality="fast")
    chosen = parser.parse_args()
    setting, rows, sheets, targets = Setting.of(chosen), [], [], {}
    for name in chosen.videos:
        recording = recordings[name]
        path = chosen.data / "videos" / recording.file
        with closing(open_video(path)) as video:
            paths: Sequence[Places] = list(bodies(video, recording))
        with TemporaryDirectory() as scratch:
            if name == "tiled":
                recording, paths = tile(path, paths, path := Path(scratch, "tiled.mp4"))
            with (
                segmented(path, setting, *recording.options) as run,
                closing(open_video(path)) as video,
            ):
                shares, sheet = check(video, run, paths)
                lasts, seconds = video.info.frames / video.info.fps, run.seconds + run.startup
        sheets += [sheet] * (name != "tiled")
        on = ", ".join(f"{share:.1%}" for share in shares)
        rows.append(
            (name, run.frames, on, round(lasts), round(seconds), round(run.peak_bytes / 1e6))
        )
        targets[f"{name}: on the animal on {on} of frames >= 95%"] = min(shares) >= LEAST_SHARE
        targets[f"{name}: {run.peak_bytes / 1e6:.0f} MB < 1000"] = run.peak_bytes < MOST_BYTES
        if recording.file == MOUSE.file and setting == Setting(quality="fast"):
            targets[f"{name}: tracked in {seconds:.0f} s < {lasts:.0f}"] = seconds < lasts
    print_table(("", "frames", "on the animal", "lasts, s", "tracked in, s", "peak MB"), rows)
    if sheets:
        chosen.out.parent.mkdir(parents=True, exist_ok=True)
        Picture.fromarray(np.vstack(sheets)).save(chosen.out)
    conclude(targets)


if __name__ == "__main__":
    main()

"""Time and memory for each frame of a worker's propagation, on videos that repeat themselves."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from ctypes import c_double
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import psutil

from benchmarks import plots, trivial
from benchmarks.films import write_film
from benchmarks.harness import conclude, data_options, print_table
from benchmarks.recordings.reference import MOUSE
from rotowalk.arrays import Floats, Image
from rotowalk.engines import ENGINES, create_engine
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Mask
from rotowalk.settings import Settings
from rotowalk.store import accounts, blobs, edits, jobs, projects, propagations, sessions, videos
from rotowalk.store.chores import repeating
from rotowalk.store.log import Author
from rotowalk.store.store import open_store
from rotowalk.store.tables import new_id
from rotowalk.video.reading import open_video
from rotowalk_worker import batch, warming
from rotowalk_worker.post import Post

STILL = "focus, nothing moving"

FRAMES, TRIVIAL_FRAMES = 3000, 100_000
PARTS = 10

MOST_SLOWING, MOST_GROWTH = 1.2, 1.1
"""Of the last three tenths against the three after the first, which holds the start."""

MOST_STILL_SHARE = 0.25

NOISE = 2


def back_and_forth(images: list[Image], frames: int) -> Iterator[Image]:
    """Each tenth of it is the same."""
    cycle = images + images[::-1]
    return (cycle[n % len(cycle)] for n in range(frames))


def propagate(engine: str, file: Path, keyframe: Mask) -> Floats:
    """Milliseconds a frame and peak megabytes, for each tenth. It needs a process of its own."""
    trivial.register()
    with TemporaryDirectory() as data, closing(open_store(Settings(data=Path(data)))) as store:
        post, video_id = Post(store, "benchmark", (c_double * 2)()), new_id()
        store.blobs.put(blobs.video_key(video_id), [file.read_bytes()])
        with store.writing() as db:
            owner = accounts.owner(db).id
            video = videos.create(db, video_id, projects.of_user(db, owner)[0][0].id, file.name)
        batch.perform(post, video.job_id)
        warming.warm_up(post, engine)
        with store.writing() as db:
            session = sessions.create(db, video_id, sessions.Setup(engine, "fast"))
            edits.mark(db, session, Author(owner), 0, {1: edits.Drawing(keyframe)})
            job = propagations.request(db, session)
        samples = []

        def sample() -> None:
            with store.reading() as db:
                row = jobs.get(db, job.id)
            assert not row.error, row.error
            samples.append((row.done, time.perf_counter(), psutil.Process().memory_info().rss))

        with repeating(sample, 0.1):
            batch.perform(post, job.id)
        sample()
    done, times, memory = np.transpose(samples)
    seen, first = np.unique(done, return_index=True)
    ends = np.interp(np.linspace(0, done[-1], PARTS + 1), seen, times[first])
    peaks = [memory[times <= end].max() for end in ends[1:]]
    return np.array([1000 * np.diff(ends) * PARTS / done[-1], np.divide(peaks, 1e6)])


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--out", type=Path, default=plots.IMAGES / "flatness.png")
    chosen = parser.parse_args()
    with closing(open_video(chosen.data / "videos" / MOUSE.file)) as video:
        images = [video.frame(n) for n in range(FRAMES // PARTS // 2)]
        mouse = create_engine("focus", "fast", video, None).outline(
            0, Prompt((Point(*MOUSE.clicks[0]),))
        )
    grain = np.random.default_rng(0).normal(0, NOISE, (15, *images[0].shape))
    small = [np.asarray(cv2.resize(each, (160, 120)), np.uint8) for each in images[:100]]
    found = {}
    with TemporaryDirectory() as scratch:
        moving, still, long = (Path(scratch, f"{name}.mp4") for name in ("moving", "still", "long"))
        write_film(moving, back_and_forth(images, FRAMES))
        write_film(
            still, back_and_forth([*(images[0] + grain).clip(0, 255).astype(np.uint8)], FRAMES)
        )
        write_film(long, back_and_forth(small, TRIVIAL_FRAMES))
        runs = {name: (name, moving, mouse) for name in ENGINES}
        runs[trivial.NAME] = trivial.NAME, long, Mask.from_array(small[0][..., 0] < 60)
        runs[STILL] = "focus", still, mouse
        for name, arguments in runs.items():
            with ProcessPoolExecutor(1) as pool:
                found[name] = pool.submit(propagate, *arguments).result()
    figure, panels = plots.panels("ms a frame", "peak memory, MB")
    rows, targets = [], {}
    for name, (ms, megabytes) in found.items():
        for axes, values in zip(panels, (ms, megabytes), strict=True):
            axes.plot(range(1, PARTS + 1), values, "o-", label=name)
            axes.set(xlabel="tenth of the video")
        early, late = ms[1:4].mean(), ms[-3:].mean()
        rows.append(
            (name, f"{early:.2f}", f"{late:.2f}", round(megabytes[3]), round(megabytes[-1]))
        )
        targets[f"{name}: time x{late / early:.2f} <= {MOST_SLOWING}"] = (
            late <= MOST_SLOWING * early
        )
        growth = megabytes[-1] / megabytes[3]
        targets[f"{name}: memory x{growth:.2f} <= {MOST_GROWTH}"] = growth <= MOST_GROWTH
    share = found[STILL][0].mean() / found["focus"][0].mean()
    targets[f"a still frame costs {share:.0%} of a moving one <= 25%"] = share <= MOST_STILL_SHARE
    print_table(("", "ms a frame, early", "late", "MB, early", "late"), rows)
    for axes in panels:
        axes.set_ylim(bottom=0)
    plots.save(figure, chosen.out)
    conclude(targets)


if __name__ == "__main__":
    main()

"""One batch of videos on one worker and then on two, each held to a core. It needs Linux."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ROTOWALK, conclude, data_options, print_table
from benchmarks.service import QUIET, Service, serving

VIDEOS, FRAMES = 4, 40
LEAST_GAIN = 1.8


@contextmanager
def running(*command: str) -> Iterator[None]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=QUIET) as process:
        try:
            yield
        finally:
            process.terminate()


def track(service: Service, video_id: str, mask: Path, videos: int) -> float:
    """The seconds from the request for all to the end of the last."""
    for _ in range(videos):
        service.client.new_session(video_id, stop=FRAMES).set_mask(0, mask)
    started = time.perf_counter()
    for job in service.post("/propagate")["items"]:
        while service.job(job["id"])["state"] != "succeeded":
            time.sleep(0.5)
    return time.perf_counter() - started


def main() -> None:
    clips = data_options(__doc__).parse_args().data / "davis16"
    mask, seconds, video_id = clips / "Annotations/cows/00000.png", [], ""
    with ExitStack() as stack:
        socket = Path(stack.enter_context(TemporaryDirectory()), "redis")
        options = "--port", "0", "--unixsocket", str(socket), "--save", ""
        stack.enter_context(running("redis-server", *options))
        while not socket.exists():
            time.sleep(0.1)
        redis = "--redis", f"unix://{socket}"
        service = stack.enter_context(serving(*redis))
        for core in sorted(os.sched_getaffinity(0))[:2]:
            worker = *ROTOWALK, "worker", "--data", str(service.data), *redis
            stack.enter_context(running("taskset", "--cpu-list", str(core), *worker))
            video_id = video_id or service.client.upload(clips / "JPEGImages/cows").id
            track(service, video_id, mask, 2)  # Each worker loads the model.
            seconds.append(track(service, video_id, mask, VIDEOS))
    print_table(("workers", "seconds"), enumerate(seconds, 1))
    gain = seconds[0] / seconds[1]
    conclude({f"two are {gain:.2f} times as fast as one >= {LEAST_GAIN}": gain >= LEAST_GAIN})


if __name__ == "__main__":
    main()

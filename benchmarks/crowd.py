"""The workers' memory while five large objects are tracked at 1080p, through the REST API."""

import time

from benchmarks.harness import Setting, conclude, options, print_table
from benchmarks.service import serving

BOXES = [(60 + 360 * k, 300, 380 + 360 * k, 780) for k in range(5)]
"""Whatever they hold, each gets the largest window."""

FRAMES = 60
MOST_MB = 1500


def main() -> None:
    chosen = options(__doc__).parse_args()
    with serving() as service:
        session = service.session(chosen.data / "videos" / "spiders.mp4", Setting.of(chosen))
        for number, box in enumerate(BOXES, 1):
            service.post(f"{session}/prompts", frame=0, object=number, box=box)
        job, started, peak = service.post(f"{session}/propagate"), time.perf_counter(), 0
        while (done := service.job(job["id"])["done"]) < FRAMES:
            peak = max(peak, *(each.memory_info().rss for each in service.process.children()))
            time.sleep(0.1)
        seconds = time.perf_counter() - started
    megabytes = round(peak / 1e6)
    print_table(("frames", "seconds", "largest worker, MB"), [(done, seconds, megabytes)])
    conclude({f"{megabytes} MB < {MOST_MB}": megabytes < MOST_MB})


if __name__ == "__main__":
    main()

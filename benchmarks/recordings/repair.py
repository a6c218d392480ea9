"""Plant an error of 100 frames in the middle of mouse.mp4, and time one correction through REST."""

import time
from dataclasses import replace
from statistics import fmean

from benchmarks.harness import Setting, conclude, options, print_table
from benchmarks.recordings.reference import MOUSE
from benchmarks.scores import region_similarity
from benchmarks.service import Service, serving
from rotowalk.formats.mask_png import write_labels
from rotowalk.masks import Box
from rotowalk.store import chunks, sessions
from rotowalk.store.chunks import StoredResult

PLANTED = range(4950, 5050)
MIDDLE = 5000
SHIFT = 80
"""The planted masks lie this far beside the mouse, and are as confident as the true ones were."""

MOST_SECONDS = 1
MOST_SHARE = 1 / 20


def plant(service: Service, session: str, frame: Box) -> None:
    with service.writing() as db:
        row, moved = sessions.get(db, session.rpartition("/")[2], lock=True), {}
        for n in PLANTED:
            result = chunks.on_frame(db, row.id, n)[1].unpack(1)
            x, y = result.mask.box.centre
            mask = result.mask.centred(x + (SHIFT if x < frame.centre[0] else -SHIFT), y)
            moved[n] = StoredResult.pack(n, replace(result, mask=mask))
        chunks.save(db, row, 1, moved)


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(quality="fast")
    chosen = parser.parse_args()
    with serving() as service:
        session = service.session(chosen.data / "videos" / MOUSE.file, Setting.of(chosen))
        ((x, y),) = MOUSE.clicks
        service.post(f"{session}/prompts", frame=0, points=[{"x": x, "y": y}])
        began = time.perf_counter()
        service.finish(service.post(f"{session}/propagate")["id"])
        first_run = time.perf_counter() - began
        right = {frame: service.mask(session, frame) for frame in PLANTED}
        plant(service, session, Box.of(right[MIDDLE]))

        def overlap(frame: int) -> float:
            return region_similarity(service.mask(session, frame) > 0, right[frame] > 0)

        planted = max(map(overlap, PLANTED))
        began = time.perf_counter()
        service.put(f"{session}/keyframes/{MIDDLE}", write_labels(right[MIDDLE]))
        job = service.post(f"{session}/propagate")["id"]
        while min(overlap(MIDDLE - 1), overlap(MIDDLE + 1)) < 0.5:
            if service.job(job)["state"] == "succeeded":
                break
            time.sleep(0.05)
        shown = time.perf_counter() - began
        service.finish(job)
        settled = time.perf_counter() - began
        overlaps = [*map(overlap, PLANTED)]
    header = "first run, s", "shown, s", "settled, s", "J with the first run, mean", "least"
    row = first_run, f"{shown:.2f}", settled, f"{fmean(overlaps):.2f}", f"{min(overlaps):.2f}"
    print_table(header, [row])
    conclude(
        {
            f"repaired, from a J of at most {planted:.2f}": planted < 0.5 <= min(overlaps),
            f"shown in {shown:.2f} s <= {MOST_SECONDS}": shown <= MOST_SECONDS,
            f"settled in 1/{first_run / settled:.0f} of the first run": settled
            < MOST_SHARE * first_run,
        }
    )


if __name__ == "__main__":
    main()

"""Fifty annotators on one server, each on a video of their own, while a propagation runs."""

import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import rotowalk
from benchmarks.films import excerpt
from benchmarks.harness import Setting, conclude, data_options, print_table
from benchmarks.planting import plant, wanderer
from benchmarks.recordings.reference import MOUSE
from benchmarks.service import Service, serving
from benchmarks.team.annotators import Annotator, timed
from rotowalk.masks import Box, Mask
from rotowalk.store import accounts
from rotowalk.store.database import add
from rotowalk.store.states import Role
from rotowalk.store.tables import MemberRow

EVERY_SECONDS = {"step": 0.5, "poll": 1, "brush": 5}
ARRIVAL = 5
"""Seconds within which they all begin."""

CLICKERS, CLICKS_IN_A_ROW, CLICK_SECONDS = 4, 3, 1.5
"""With the pointer's approach before each row, that is two clicks a second in all."""

MOST_MS = {"step": 250, "poll": 250, "brush": 250, "click": 500}


def hire(service: Service, film: Path, animal: Sequence[Mask], number: int) -> Annotator:
    video = service.client.upload(film)
    session = f"/sessions/{service.client.new_session(video).id}"
    plant(service, session, 2, lambda k, n, box: animal[n] if k == 2 else wanderer(k, n, box))
    with service.writing() as db:
        user = accounts.create(db, f"annotator {number}", None)
        add(db, MemberRow(user_id=user.id, project_id=video.project_id, role=Role.ANNOTATOR))
        token = accounts.issue(db, user.id, accounts.Credential.TOKEN)
    picture = Box(0, 0, video.width or 0, video.height or 0)
    return Annotator(service.url, token, f"/videos/{video.id}", session, picture, animal)


def keep_doing(kind: str, person: Annotator, first: float, end: float) -> list[float]:
    act = getattr(person.connect(), kind)
    return [timed(act, due) for due in np.arange(first, end, EVERY_SECONDS[kind]).tolist()]


def keep_clicking(people: Sequence[Annotator], first: float, end: float) -> list[float]:
    """One person after another corrects a mask."""
    times = []
    rows = np.arange(first, end, (CLICKS_IN_A_ROW + 1) * CLICK_SECONDS)[:-1].tolist()
    for turn, due in enumerate(rows):
        requests = people[turn % len(people)].connect()
        frame = requests.person.frame + 1
        timed(partial(requests.approach, frame), due)
        for count in range(1, CLICKS_IN_A_ROW + 1):
            times.append(timed(partial(requests.click, frame, count), due + count * CLICK_SECONDS))
    return times


def work(people: Sequence[Annotator], seconds: float) -> dict[str, list[float]]:
    """By kind of action, how many ms each took. Any error ends the benchmark."""
    start, chance = time.monotonic() + 1, np.random.default_rng(0)
    end, times = start + seconds, defaultdict[str, list[float]](list)
    with ThreadPoolExecutor(len(people) * len(EVERY_SECONDS) + CLICKERS) as pool:
        runs = [
            (kind, pool.submit(keep_doing, kind, person, start + chance.random() * ARRIVAL, end))
            for person in people
            for kind in EVERY_SECONDS
        ]
        for n in range(CLICKERS):
            first = start + (n + chance.random()) * CLICK_SECONDS
            runs.append(("click", pool.submit(keep_clicking, people[n::CLICKERS], first, end)))
        for kind, run in runs:
            times[kind] += run.result()
    return times


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    chosen = parser.parse_args()
    mouse = chosen.data / "videos" / MOUSE.file
    with serving() as service, TemporaryDirectory() as scratch:
        film = excerpt(mouse, Path(scratch, "own.mp4"), 2 * chosen.seconds + 30)
        x, y = MOUSE.clicks[0]
        with rotowalk.segment(film, clicks=[(0, x, y)], quality="fast") as result:
            animal = [Mask.from_array(labels > 0) for _, labels in result]
        people = [hire(service, film, animal, number) for number in range(chosen.annotators)]
        tracked = service.session(excerpt(mouse, Path(scratch, "long.mp4"), 3000), Setting())
        service.post(f"{tracked}/prompts", frame=0, points=[{"x": x, "y": y, "include": True}])
        service.wait_until_idle()
        job = service.post(f"{tracked}/propagate")["id"]
        parts = [psutil.Process(), service.process, *service.workers]
        for part in parts:
            part.cpu_percent()
        times = work(people, chosen.seconds)
        costs = [(part.cpu_percent(), round(part.memory_info().rss / 1e6)) for part in parts]
        progress = service.job(job)

    slow = {kind: float(np.percentile(each, 95)) for kind, each in times.items()}
    rows = [(kind, len(each), float(np.median(each)), slow[kind]) for kind, each in times.items()]
    print_table(("", "times", "median, ms", "95th percentile"), rows)
    names = "this benchmark", "server", "interactive", "files", "tracking"
    rows_of_costs = [(name, *cost) for name, cost in zip(names, costs, strict=True)]
    print_table(("process", "% of a core", "MB"), rows_of_costs)
    targets = {f"{k}: {ms:.0f} ms <= {MOST_MS[k]}": ms <= MOST_MS[k] for k, ms in slow.items()}
    running = progress["state"] == "running" and progress["done"] > 0
    conclude(targets | {f"the propagation runs, and has {progress['done']} masks": running})


if __name__ == "__main__":
    main()

"""Every feature through every interface, on a usual input and on ones far larger."""

import argparse
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.browser import signed_in
from benchmarks.harness import ROOT, ROTOWALK, conclude, print_table
from benchmarks.planting import plant
from benchmarks.service import serving
from benchmarks.sizes import browser, local
from benchmarks.sizes.service import editing, looking, moving, tracking_all
from benchmarks.sizes.subjects import SUBJECTS, Subject

PARTS = "waited-for", "bulk", "local"

MOST_WAIT = 1.0
"""In seconds, for whatever a person waits for without a progress bar."""

MOST_START = {"--help": 0.3, "serve": 3}


def timed(steps: Iterator[str]) -> dict[str, float]:
    """The seconds of each step. Of those with one name, the slowest counts."""
    times, started = dict[str, float](), time.perf_counter()
    for name in steps:
        times[name] = max(time.perf_counter() - started, times.get(name, 0))
        started = time.perf_counter()
    return times


def measure(subject: Subject, parts: list[str]) -> dict[str, dict[str, float]]:
    film, times = subject.film(ROOT / "benchmarks" / "out" / "films"), {}
    with serving("--folder", str(film.parent)) as service, TemporaryDirectory() as scratch:
        client, folder, started = service.client, Path(scratch), time.perf_counter()
        video = client.upload(film)
        times["bulk"] = {"upload and read": time.perf_counter() - started}
        session = client.new_session(video)
        service.wait_until_idle()  # Planting holds the database for minutes.
        plant(service, path := f"/sessions/{session.id}", subject.objects)
        subject.age(service, path, film)
        session.refresh()
        service.wait_until_idle()
        if "waited-for" in parts:
            waits = times["waited-for"] = timed(looking(client, session, subject))
            with signed_in(service) as page:
                address = f"{service.url}#/videos/{video.id}"
                waits |= timed(browser.browsing(page, address, subject))
            service.wait_until_idle()
            waits |= timed(editing(client, session, subject))
        if "bulk" in parts:
            times["bulk"] |= timed(local.backing_up(service.data, folder))
            times["bulk"] |= timed(
                tracking_all(client) if subject.videos else moving(client, session, folder)
            )
        if "local" in parts and not (subject.videos or subject.edits):
            times["local"] = timed(local.segmenting(film, subject, folder))
    return times


def starting() -> dict[str, float]:
    """The least of three times each."""
    times = dict.fromkeys(MOST_START, float("inf"))
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run([*ROTOWALK, "--help"], check=True, capture_output=True)
        times["--help"] = min(times["--help"], time.perf_counter() - started)
        with serving() as service:
            service.get("/videos")
            times["serve"] = min(times["serve"], time.perf_counter() - service.started)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subjects", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    chosen = parser.parse_args()
    found = {name: measure(SUBJECTS[name], chosen.parts) for name in chosen.subjects}
    for part in chosen.parts:
        columns = [each.get(part, {}) for each in found.values()]
        steps = dict.fromkeys(step for column in columns for step in column)
        rows = [(s, *(f"{c[s]:.2f}" if s in c else "" for c in columns)) for s in steps]
        print_table((f"{part}, s", *found), rows)
    targets = {
        f"{name}: {step} takes {seconds:.2f} s <= {MOST_WAIT}": seconds <= MOST_WAIT
        for name, times in found.items()
        for step, seconds in times.get("waited-for", {}).items()
        if seconds > MOST_WAIT / 2
    }
    for name, seconds in starting().items():
        most = MOST_START[name]
        targets[f"{name} answers in {seconds:.2f} s <= {most}"] = seconds <= most
    conclude(targets)


if __name__ == "__main__":
    main()

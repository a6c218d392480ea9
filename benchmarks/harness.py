"""Running `rotowalk segment` as a user would, and reporting against targets."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, QUALITIES

ROOT = Path(__file__).resolve().parent.parent
ROTOWALK = [sys.executable, "-m", "rotowalk"]


class Setting(NamedTuple):
    engine: str = DEFAULT_ENGINE
    quality: str = DEFAULT_QUALITY
    refine: bool = False

    @classmethod
    def of(cls, chosen: argparse.Namespace) -> Setting:
        return cls(chosen.engine, chosen.quality, chosen.refine)

    def __str__(self) -> str:
        return f"`{self.engine}` {self.quality}{', refined' * self.refine}"


@dataclass(frozen=True)
class Run:
    masks: Path
    frames: int
    seconds: float
    """Reading, tracking and writing."""
    startup: float
    """The rest of the process's life."""
    first_mask: float
    """Seconds from the start of the process."""
    peak_bytes: int


def data_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    return parser


def options(description: str | None) -> argparse.ArgumentParser:
    """For a benchmark that can run any engine."""
    parser = data_options(description)
    parser.add_argument("--engine", choices=list(ENGINES), default=DEFAULT_ENGINE)
    parser.add_argument("--quality", choices=QUALITIES, default=DEFAULT_QUALITY)
    parser.add_argument("--refine", action="store_true")
    return parser


@contextmanager
def segmented(source: Path, chosen: Setting, *marks: str) -> Iterator[Run]:
    """Run the command in a process of its own. Its masks last until the block ends."""
    with TemporaryDirectory() as scratch:
        masks, report, log = (Path(scratch, name) for name in ("masks", "report.json", "log"))
        command = [*ROTOWALK, "segment", str(source), *marks]
        command += ["--engine", chosen.engine, "--quality", chosen.quality]
        command += ["--refine"] if chosen.refine else []
        command += ["--out", str(masks), "--report", str(report)]
        started = time.time()
        with log.open("wb") as stderr:
            _, status, usage = os.wait4(subprocess.Popen(command, stderr=stderr).pid, 0)
        elapsed = time.time() - started
        if status:
            sys.exit(log.read_text())
        summary = json.loads(report.read_text())
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        # The first file may be a keyframe's, which needed no tracking.
        first = sorted(file.stat().st_mtime for file in masks.iterdir())[1] - started
        seconds = summary["seconds"]
        yield Run(masks, summary["frames"], seconds, elapsed - seconds, first, peak)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, with numbers to one decimal."""
    for row in [header, ["---"] * len(header), *rows]:
        cells = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row]
        print("|", " | ".join(cells), "|")
    print(flush=True)


def conclude(targets: dict[str, bool]) -> None:
    """Say which targets were met, and exit with 1 if any was missed."""
    for target, met in targets.items():
        print("met:   " if met else "MISSED:", target)
    sys.exit(not all(targets.values()))

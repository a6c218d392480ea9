"""Through the command line and the library. The generator names what it has just done."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import rotowalk
from benchmarks import trivial
from benchmarks.harness import ROTOWALK
from benchmarks.sizes.subjects import Subject
from rotowalk.marks import png_of


def segmenting(film: Path, subject: Subject, folder: Path) -> Iterator[str]:
    subprocess.run([*ROTOWALK, "info", film], check=True, capture_output=True)
    yield "command: info"
    labels = np.zeros(subject.size[::-1], np.uint8)
    labels[0, : subject.objects] = range(1, subject.objects + 1)
    (mask := folder / "first.png").write_bytes(png_of(labels))
    options = "--engine", trivial.NAME, "--mask", f"0:{mask}", "--format", "coco"
    command = sys.executable, "-m", trivial.__name__, "segment", str(film), *options
    subprocess.run([*command, "--out", folder / "masks.json"], check=True, capture_output=True)
    yield "command: segment"
    trivial.register()
    with rotowalk.segment(film, masks={0: labels}, engine=trivial.NAME) as result:
        for _ in result:
            pass
        result.suggestions()
    yield "library: segment"


def backing_up(data: Path, folder: Path) -> Iterator[str]:
    command = *ROTOWALK, "backup", str(folder / "backup"), "--data", str(data)
    subprocess.run(command, check=True, capture_output=True)
    yield "command: backup"

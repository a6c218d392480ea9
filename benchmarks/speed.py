"""Time and score the engines on the DAVIS clips, with the peer timed in the same run."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.accuracy import davis_target
from benchmarks.datasets import Clip, clips_in, read_masks
from benchmarks.harness import ROOT, Setting, conclude, data_options, print_table, segmented
from benchmarks.scores import j_and_f
from rotowalk.engines import ENGINES, QUALITIES

LEAST_RATIO = {
    Setting("focus", "balanced"): 32,
    Setting("focus", "fast"): 80,
    Setting("focus", "best"): 4,
    Setting("harmonic"): 30,
    Setting("walkers"): 30,
    Setting("walkers", refine=True): 10,
}

FIRST_MASK_SECONDS = 3

HERE = ROOT / "benchmarks"
PEER_ENVIRONMENT = HERE / "out" / "peer"


def peer_python() -> Path:
    python = PEER_ENVIRONMENT / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", PEER_ENVIRONMENT], check=True)
    install = ["-m", "pip", "install", "--quiet", "-r", str(HERE / "peer-requirements.txt")]
    subprocess.run([python, *install], check=True)
    return python


def time_peer(clip: Clip) -> float:
    """Seconds a frame, in the faster of its two number formats. The picture makes no difference."""
    command: list[str | Path] = [
        peer_python(),
        "-I",
        HERE / "peer.py",
        clip.images,
        clip.first_mask,
    ]
    times = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    rows = [(name, f"{each:.2f}" if each else "over twice that") for name, each in times.items()]
    print_table(("the peer", "seconds a frame"), rows)
    return float(min(filter(None, times.values())))


class Timing(NamedTuple):
    seconds: float
    """A frame."""
    score: float
    startup: float
    first_mask: float


def time_ours(clips: Sequence[Clip], chosen: Setting) -> Timing:
    def given(clip: Clip) -> tuple[str, str]:
        return "--mask", f"0:{clip.first_mask}"

    # The first run after an install compiles loops, or fetches the model.
    with segmented(clips[0].images, chosen, *given(clips[0]), "--frames", "0:8"):
        pass
    runs, scores = [], []
    for clip in clips:
        with segmented(clip.images, chosen, *given(clip)) as run:
            runs.append(run)
            pairs = zip(read_masks(run.masks), read_masks(clip.masks), strict=True)
            scores.append(j_and_f(list(pairs)[1:-1]))
    each_clip = zip(clips, scores, strict=True)
    print(f"{chosen}:", ", ".join(f"{c.name} {score:.1f}" for c, score in each_clip), flush=True)
    return Timing(
        sum(run.seconds for run in runs) / sum(run.frames for run in runs),
        fmean(scores),
        fmean(run.startup for run in runs),
        max(run.first_mask for run in runs),
    )


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--engine", choices=list(ENGINES), help="only this one")
    parser.add_argument("--quality", choices=QUALITIES, help="only this one")
    chosen = parser.parse_args()
    clips = clips_in(chosen.data / "davis16")
    peer = time_peer(clips[0])
    rows, targets = [], {}
    for setting, least in LEAST_RATIO.items():
        if chosen.engine in (None, setting.engine) and chosen.quality in (None, setting.quality):
            ours = time_ours(clips, setting)
            ratio = peer / ours.seconds
            rows.append((setting, ours.score, 1000 * ours.seconds, ratio, *ours[2:]))
            targets[f"{setting}: {ratio:.0f} times the peer >= {least}"] = ratio >= least
            targets |= davis_target(setting, ours.score)
            if setting == Setting():
                soon = ours.first_mask <= FIRST_MASK_SECONDS
                targets[f"first mask in {ours.first_mask:.1f} s <= {FIRST_MASK_SECONDS}"] = soon
    print()
    print_table(("", "J&F", "ms a frame", "times the peer", "start-up, s", "first mask, s"), rows)
    conclude(targets)


if __name__ == "__main__":
    main()

"""Time an engine on the DAVIS clips, and the peer on the same cores in the same run."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from benchmarks.datasets import Clip, clips_in
from benchmarks.harness import ROOT, conclude, options, print_table, segmented

LEAST_RATIO = {"harmonic": 30, "walkers": 30}
LEAST_REFINED_RATIO = 10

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


def main() -> None:
    chosen = options(__doc__).parse_args()
    clips = clips_in(chosen.data / "davis16")
    peer = time_peer(clips[0])
    runs = []
    for clip in [clips[0], *clips]:
        with segmented(clip.images, chosen, "--mask", f"0:{clip.first_mask}") as run:
            runs.append(run)
    del runs[0]  # The first run after an install compiles the engine's loops.

    rates = {clip.name: run.seconds / run.frames for clip, run in zip(clips, runs, strict=True)}
    rates["all"] = sum(run.seconds for run in runs) / sum(run.frames for run in runs)
    rows = [(name, 1000 * seconds, peer / seconds) for name, seconds in rates.items()]
    print_table(("clip", "ms a frame", "times the peer"), rows)
    print(f"start-up: {fmean(run.startup for run in runs):.2f} s a run")
    ratio = peer / rates["all"]
    least = LEAST_REFINED_RATIO if chosen.refine else LEAST_RATIO[chosen.engine]
    conclude({f"{ratio:.0f} times the peer >= {least}": ratio >= least})


if __name__ == "__main__":
    main()

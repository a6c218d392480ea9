"""Figure 3 of Fathi et al.: a frame's error after some clicks, by how they are chosen."""

from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.annotator import random_frames
from benchmarks.fathi.clicks import Field, at_random, least_risk, most_uncertain, wrong_areas
from benchmarks.fathi.followers import Recording
from benchmarks.fathi.plot import plot_curves
from benchmarks.fathi.trials import Trial, trials
from benchmarks.harness import ROOT, conclude, data_options, print_table
from rotowalk.arrays import Floats

CLICKS = (0, 5, 10, 15, 20)

FRAMES = 5
"""Random frames of each clip."""

SEEDS = range(3)

UNCERTAIN, RISK, RANDOM = "most uncertain", "risk minimisation", "random"


def curves(trial: Trial) -> dict[str, Floats]:
    """For each way to choose, the mean error after each of CLICKS."""
    recording = Recording(trial)
    runs = defaultdict(list)
    for frame in random_frames(trial.frames, FRAMES, seed=0):
        graph = recording.graphs[frame]
        field = Field.solve(recording.systems[frame], graph.areas)
        truth = graph.covered(trial.truths[frame]) > 0.5
        choosers = [(UNCERTAIN, most_uncertain), (RISK, least_risk)]
        for name, choose in choosers + [(RANDOM, at_random(frame, seed)) for seed in SEEDS]:
            wrong = list(islice(wrong_areas(field, truth, choose), CLICKS[-1] + 1))
            runs[name].append(np.take(wrong, CLICKS) * graph.view.shrink**2)
    return {name: np.mean(each, axis=0) for name, each in runs.items()}


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images" / "fathi-clicks.png")
    chosen = parser.parse_args()
    with threadpool_limits(1, "blas"):
        panels = {trial.name: curves(trial) for trial in trials(chosen.data)}
    names = (UNCERTAIN, RISK, RANDOM)
    mean = {name: np.mean([clip[name] for clip in panels.values()], axis=0) for name in names}
    panels["mean"] = mean

    print(f"Area of wrong superpixels after {', '.join(map(str, CLICKS[1:]))} clicks:\n")
    rows = [
        (
            title,
            round(clip[RANDOM][0]),
            *(", ".join(f"{x:.0f}" for x in clip[n][1:]) for n in names),
        )
        for title, clip in panels.items()
    ]
    print_table(("clip", "no click", *names), rows)
    plot_curves(CLICKS, panels, chosen.out)
    ours, blind = mean[UNCERTAIN][-1], mean[RANDOM][-1]
    conclude({f"{UNCERTAIN} leaves {ours:.0f} < {blind:.0f} ({RANDOM})": ours < blind})


if __name__ == "__main__":
    main()

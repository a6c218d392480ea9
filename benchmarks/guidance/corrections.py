"""The error that is left after some corrections, by how their frames are chosen."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import plots
from benchmarks.annotator import Annotator, random_frames
from benchmarks.guidance.first_runs import FOLDERS, first_runs
from benchmarks.harness import Setting, conclude, options, print_table

FEW, MANY = 3, 6
SEEDS = range(3)

GUIDE, RANDOM, EVEN, ORACLE = "suggested", "random", "evenly spaced", "the worst frame, known"


def errors(run: Annotator) -> list[float]:
    """For each object, 100 less its mean J on the frames that were not corrected."""
    return [100 * fmean(1 - run.overlap(k, n) for n in run.unlabelled) for k in run.truths]


def worst_frame(run: Annotator) -> int:
    return min(run.unlabelled, key=lambda frame: sum(run.overlap(k, frame) for k in run.truths))


def outcomes(first: Annotator) -> Iterator[tuple[str, int, list[float]]]:
    """The way of choosing, the number of corrections, and the errors. Blind ones come together."""
    choosers: dict[str, Callable[[Annotator], int]] = {
        GUIDE: Annotator.suggested,
        ORACLE: worst_frame,
    }
    for name, choose in choosers.items():
        run = first.fork()
        for count in range(1, FEW + 1):
            run.label([choose(run)])
            yield name, count, errors(run)
    frames = first.frames[1:]
    even = [frames[len(frames) * n // (FEW + 1)] for n in range(1, FEW + 1)]
    for name, blind in (EVEN, even), *((RANDOM, random_frames(frames, MANY, s)) for s in SEEDS):
        run = first.fork()
        run.label(blind)
        yield name, len(blind), errors(run)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--out", type=Path, default=plots.IMAGES / "corrections.png")
    parser.set_defaults(quality="fast")
    chosen = parser.parse_args()
    figure, panels = plots.panels(*FOLDERS)
    columns = (GUIDE, FEW), (RANDOM, MANY), (EVEN, FEW), (ORACLE, FEW)
    targets = {}
    for name, axes in zip(FOLDERS, panels, strict=True):
        initial: list[float] = []
        found: dict[tuple[str, int], list[float]] = defaultdict(list)
        rows = []
        for clip, first in first_runs(chosen.data, name, Setting.of(chosen)):
            initial += errors(first)
            here: dict[tuple[str, int], list[float]] = defaultdict(list)
            for way, count, left in outcomes(first):
                found[way, count] += left
                here[way, count] += left
            rows.append(
                (
                    clip,
                    *(f"{fmean(x):.2f}" for x in [errors(first), *map(here.__getitem__, columns)]),
                )
            )
        means = {key: fmean(each) for key, each in found.items()}
        rows.append(
            (
                "mean of objects",
                *(f"{x:.2f}" for x in [fmean(initial), *(means[c] for c in columns)]),
            )
        )
        print_table((name, "none", *(f"{count} {way}" for way, count in columns)), rows)
        for way, _ in columns:
            points = [
                (0, fmean(initial)),
                *((n, mean) for (w, n), mean in means.items() if w == way),
            ]
            axes.plot(*np.transpose(points), "o-" if len(points) > 2 else "o:", label=way)
        axes.set(xlabel="corrections", ylabel="100 - J, on the other frames")
        ours, blind, even, _ = (means[column] for column in columns)
        targets[f"{name}: {ours:.2f} <= {blind:.2f}, six at random"] = ours <= blind
        targets[f"{name}: {ours:.2f} < {even:.2f}, three evenly spaced"] = ours < even
    plots.save(figure, chosen.out)
    conclude(targets)


if __name__ == "__main__":
    main()

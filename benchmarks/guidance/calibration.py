"""Fit the expected quality on each data set, report it on the other, and score the spots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import nnls

from benchmarks import plots
from benchmarks.annotator import Annotator
from benchmarks.guidance.first_runs import DAVIS, FOLDERS, SEGTRACK, first_runs
from benchmarks.harness import Setting, conclude, data_options, print_table
from rotowalk.arrays import Bools, Floats, Ints
from rotowalk.engines import DEFAULT_ENGINE, ENGINES, QUALITIES
from rotowalk.guide.quality import POOR, SIGNS, WEIGHTS, signs
from rotowalk.guide.suggestions import Suggestion
from rotowalk.masks import Box

LEAST_FOUND = 0.7
MOST_MISSED = 0.5

HOPELESS = 0.3
"""A fit treats any J below this alike, so that a few lost objects do not bend it."""

SPOTS = 5
"""Suggestions of each clip whose spots are scored."""


@dataclass(frozen=True)
class Masks:
    """All the computed masks of a data set."""

    signs: Floats
    found: Bools
    overlaps: Floats
    shipped: Floats
    """The quality that the product expects."""
    objects: Ints
    misses: Floats
    """For each suggestion, the four of `misses`."""

    @classmethod
    def of(cls, runs: Iterable[Annotator]) -> Masks:
        parts: list[tuple[Floats, Bools, Floats, Floats, Ints]] = []
        missed = []
        for run in runs:
            guide = run.guide()
            missed += [misses(run, suggestion) for suggestion in guide.suggestions(SPOTS)]
            for each, quality in guide.qualities.items():
                overlaps = np.array([run.overlap(each.number, n) for n in run.unlabelled])
                parts.append(
                    (signs(each), each.found, overlaps, quality, np.full(len(quality), len(parts)))
                )
        table, found, overlaps, shipped, objects = map(np.concatenate, zip(*parts, strict=True))
        return cls(table, found, overlaps, shipped, objects, np.array([m for m in missed if m]))

    def expected(self, weights: Floats) -> Floats:
        return np.where(self.found, np.exp(-self.signs @ weights), self.shipped)


def fit(sets: Sequence[Masks]) -> Floats:
    """Non-negative least squares, in which a long clip counts less than its length."""
    rows = np.vstack(
        [
            (
                np.column_stack([each.signs, -np.log(np.maximum(each.overlaps, HOPELESS))])
                * np.bincount(each.objects)[each.objects, None] ** -0.25
            )[each.found]
            for each in sets
        ]
    )
    return np.asarray(nnls(rows[:, :-1], rows[:, -1])[0])


def misses(run: Annotator, at: Suggestion) -> tuple[float, ...]:
    """How often the spot, and a point of the boundary, lie off the wrong pixels and patches.

    A patch is at least three pixels thick, and has a rim of one pixel.
    """
    mask, truth = run.results[at.object, at.frame].mask, run.truths[at.object][at.frame]
    if not mask:
        return ()
    box, square = Box.around([(mask | truth).box, at.region]).grown(2), np.ones((3, 3), np.uint8)
    ours = mask.crop(box).view(np.uint8)
    wrong = ours ^ truth.crop(box)
    patches = cv2.dilate(cv2.morphologyEx(wrong, cv2.MORPH_OPEN, square), square)
    boundary, spot = ours > cv2.erode(ours, square), (at.y - box.y0, at.x - box.x0)
    return tuple(
        1 - float(np.mean(each[where])) for each in (wrong, patches) for where in (spot, boundary)
    )


def flagged(expected: Floats, overlaps: Floats) -> int:
    """Of B poor masks, how many are among the B with the lowest expected quality."""
    poor = overlaps < POOR
    return int(poor[np.argsort(expected, kind="stable")[: poor.sum()]].sum())


def report(engine: str, found: dict[tuple[str, str], Masks], out: Path) -> dict[str, bool]:
    weights = {name: fit([m for (_, of), m in found.items() if of == name]) for name in FOLDERS}
    rows = [(name, *(f"{w:.2f}" for w in each)) for name, each in weights.items()]
    print_table(("fitted on", *SIGNS), [*rows, ("as shipped", *map(str, WEIGHTS[engine]))])
    other = {DAVIS: SEGTRACK, SEGTRACK: DAVIS}
    figure, panels = plots.panels(*(f"{name}, fitted on {other[name]}" for name in FOLDERS))
    qualities, spots, targets = [], [], {}
    for (quality, name), masks in found.items():
        expected, real = masks.expected(weights[other[name]]), masks.overlaps
        poor, hits = int((real < POOR).sum()), flagged(expected, real)
        means = (f"{each.mean():.3f}" for each in (expected, real, np.abs(expected - real)))
        qualities.append((quality, name, *means, poor, hits, flagged(masks.shipped, real)))
        ours, blind, *patches = masks.misses.mean(axis=0)
        spots.append(
            (quality, name, len(masks.misses), *(f"{x:.0%}" for x in (ours, blind, *patches)))
        )
        of = f"{quality}, {name}"
        targets[f"{of}: {hits} of {poor} poor masks flagged >= 70%"] = hits >= LEAST_FOUND * poor
        targets[f"{of}: misses {ours:.0%} <= half of {blind:.0%}"] = ours <= MOST_MISSED * blind
        tenths = np.array_split(np.argsort(expected), 10)
        axes = panels[list(FOLDERS).index(name)]
        axes.plot(
            *([each[tenth].mean() for tenth in tenths] for each in (expected, real)),
            "o-",
            label=quality,
        )
    header = (
        "expected J",
        "real J",
        "mean difference",
        "poor",
        "flagged",
        "with the shipped weights",
    )
    print_table(("", "", *header), qualities)
    print_table(
        ("", "", "spots", "off the wrong pixels", "boundary", "off the patches", "boundary"), spots
    )
    for axes in panels:
        axes.axline((1, 1), slope=1, color="#bbbbbb", zorder=0)
        axes.set(xlabel="expected J, in tenths of the masks", ylabel="real J")
    plots.save(figure, out)
    return targets if engine == DEFAULT_ENGINE else {}


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--engine", choices=list(ENGINES), default=DEFAULT_ENGINE)
    parser.add_argument("--qualities", nargs="+", choices=QUALITIES, default=QUALITIES[:2])
    parser.add_argument("--out", type=Path, default=plots.IMAGES / "calibration.png")
    chosen = parser.parse_args()
    found = {
        (quality, name): Masks.of(
            run for _, run in first_runs(chosen.data, name, Setting(chosen.engine, quality))
        )
        for quality in chosen.qualities
        for name in FOLDERS
    }
    conclude(report(chosen.engine, found, chosen.out))


if __name__ == "__main__":
    main()

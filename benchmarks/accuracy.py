"""Score an engine on the labelled clips, from the true mask of frame 0."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.datasets import FATHI_ERRORS, Clip, clips_in, fathi_clips, read_masks
from benchmarks.harness import conclude, options, print_table, segmented
from benchmarks.scores import contour_accuracy, region_similarity
from rotowalk.arrays import Labels
from rotowalk.formats.mask_png import write_labels

MOST_PIXEL_ERROR = {"harmonic": 784}
"""For each engine, the mean on the seven clips of Fathi et al."""


def tracked(clip: Clip, chosen: Namespace, alone: int | None = None) -> list[tuple[Labels, Labels]]:
    """(result, truth) for each frame but the first, with all objects or with one `alone`."""
    truths = read_masks(clip.masks)
    with TemporaryDirectory() as scratch:
        first = Path(scratch, "first.png")
        first.write_bytes(write_labels(np.where(truths[0] == (alone or truths[0]), truths[0], 0)))
        with segmented(clip.images, chosen, "--mask", f"0:{first}") as run:
            return list(zip(read_masks(run.masks), truths, strict=True))[1:]


def pixel_errors(clips: Iterable[Clip], chosen: Namespace) -> dict[str, float]:
    """Each clip's mean count of wrong pixels a frame."""
    return {
        clip.name: fmean(np.count_nonzero(ours != truth) for ours, truth in tracked(clip, chosen))
        for clip in clips
    }


def object_scores(chosen: Namespace, alone: bool = False) -> dict[str, float]:
    """J for each object of SegTrack v2, as a percentage."""
    scores = {}
    for clip in clips_in(chosen.data / "segtrack2"):
        together = [] if alone else tracked(clip, chosen)
        for k in range(1, int(np.array(Image.open(clip.first_mask)).max()) + 1):
            frames = (together or tracked(clip, chosen, k))[:-1]
            j = fmean(region_similarity(ours == k, truth == k) for ours, truth in frames)
            scores[f"{clip.name} {k}"] = 100 * j
    return scores


def fathi(chosen: Namespace) -> dict[str, bool]:
    errors = pixel_errors(fathi_clips(chosen.data), chosen)
    mean = fmean(errors.values())
    rows = [(name, round(error), FATHI_ERRORS[name]) for name, error in errors.items()]
    rows.append(("mean", round(mean), round(fmean(FATHI_ERRORS.values()))))
    print_table(("clip", "wrong pixels a frame", "Fathi et al."), rows)
    most = MOST_PIXEL_ERROR.get(chosen.engine)
    return {} if most is None else {f"mean pixel error {mean:.0f} <= {most}": mean <= most}


def segtrack2(chosen: Namespace) -> dict[str, bool]:
    scores = object_scores(chosen)
    print_table(("SegTrack v2 object", "J"), [*scores.items(), ("mean", fmean(scores.values()))])
    return {}


def davis(chosen: Namespace) -> dict[str, bool]:
    rows = []
    for clip in clips_in(chosen.data / "davis16"):
        frames = [(ours > 0, truth > 0) for ours, truth in tracked(clip, chosen)[:-1]]
        j, f = (
            100 * fmean(score(*frame) for frame in frames)
            for score in (region_similarity, contour_accuracy)
        )
        rows.append((clip.name, j, f, (j + f) / 2))
    means = [fmean(column) for column in list(zip(*rows, strict=True))[1:]]
    print_table(("DAVIS 2016 clip", "J", "F", "J&F"), [*rows, ("mean", *means)])
    return {}


def main() -> None:
    sets = {run.__name__: run for run in (fathi, segtrack2, davis)}
    parser = options(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(sets), default=list(sets))
    chosen = parser.parse_args()
    conclude({name: met for each in chosen.sets for name, met in sets[each](chosen).items()})


if __name__ == "__main__":
    main()

"""Score an engine on the labelled clips, from the true mask of frame 0."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.datasets import FATHI_ERRORS, PEER_SCORES, Clip, clips_in, fathi_clips, read_masks
from benchmarks.harness import Setting, conclude, options, print_table, segmented
from benchmarks.scores import j_and_f, region_similarity
from rotowalk.arrays import Labels
from rotowalk.formats.mask_png import write_labels

MOST_PIXEL_ERROR = {"harmonic": 784}
"""For each engine, the mean on the seven clips of Fathi et al."""

LEAST_SEGTRACK = {Setting("focus", "balanced"): 88}

MOST_BEHIND_PEER = {
    Setting("focus", "fast"): 10,
    Setting("focus", "balanced"): 1.5,
    Setting("focus", "best"): 0,
}


def tracked(clip: Clip, chosen: Setting, alone: int | None = None) -> list[tuple[Labels, Labels]]:
    """(result, truth) for each frame but the first, with all objects or with one `alone`."""
    truths = read_masks(clip.masks)
    with TemporaryDirectory() as scratch:
        first = Path(scratch, "first.png")
        first.write_bytes(write_labels(np.where(truths[0] == (alone or truths[0]), truths[0], 0)))
        with segmented(clip.images, chosen, "--mask", f"0:{first}") as run:
            return list(zip(read_masks(run.masks), truths, strict=True))[1:]


def pixel_errors(clips: Iterable[Clip], chosen: Setting) -> dict[str, float]:
    """Each clip's mean count of wrong pixels a frame."""
    return {
        clip.name: fmean(np.count_nonzero(ours != truth) for ours, truth in tracked(clip, chosen))
        for clip in clips
    }


def object_scores(data: Path, chosen: Setting, alone: bool = False) -> dict[str, float]:
    """J for each object of SegTrack v2, as a percentage."""
    scores = {}
    for clip in clips_in(data / "segtrack2"):
        together = [] if alone else tracked(clip, chosen)
        for k in range(1, int(np.array(Image.open(clip.first_mask)).max()) + 1):
            frames = (together or tracked(clip, chosen, k))[:-1]
            j = fmean(region_similarity(ours == k, truth == k) for ours, truth in frames)
            scores[f"{clip.name} {k}"] = 100 * j
    return scores


def fathi(data: Path, chosen: Setting) -> dict[str, bool]:
    errors = pixel_errors(fathi_clips(data), chosen)
    mean = fmean(errors.values())
    rows = [(name, round(error), FATHI_ERRORS[name]) for name, error in errors.items()]
    rows.append(("mean", round(mean), round(fmean(FATHI_ERRORS.values()))))
    print_table(("clip", "wrong pixels a frame", "Fathi et al."), rows)
    most = MOST_PIXEL_ERROR.get(chosen.engine)
    return {} if most is None else {f"mean pixel error {mean:.0f} <= {most}": mean <= most}


def segtrack2(data: Path, chosen: Setting) -> dict[str, bool]:
    scores = object_scores(data, chosen)
    mean = fmean(scores.values())
    print_table(("SegTrack v2 object", "J"), [*scores.items(), ("mean", mean)])
    least = LEAST_SEGTRACK.get(chosen)
    return {} if least is None else {f"mean J {mean:.1f} >= {least}": mean >= least}


def davis(data: Path, chosen: Setting) -> dict[str, bool]:
    scores = {clip.name: j_and_f(tracked(clip, chosen)[:-1]) for clip in clips_in(data / "davis16")}
    rows = [(name, score, PEER_SCORES[name]) for name, score in scores.items()]
    rows.append(("mean", fmean(scores.values()), fmean(PEER_SCORES.values())))
    print_table(("DAVIS 2016 clip", "J&F", "the peer"), rows)
    return davis_target(chosen, fmean(scores.values()))


def davis_target(chosen: Setting, score: float) -> dict[str, bool]:
    if chosen not in MOST_BEHIND_PEER:
        return {}
    least = fmean(PEER_SCORES.values()) - MOST_BEHIND_PEER[chosen]
    return {f"{chosen}: J&F {score:.2f} >= {least:.2f}": score >= least}


def main() -> None:
    sets = {run.__name__: run for run in (fathi, segtrack2, davis)}
    parser = options(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(sets), default=list(sets))
    chosen = parser.parse_args()
    reports = [sets[name](chosen.data, Setting.of(chosen)) for name in chosen.sets]
    conclude({target: met for report in reports for target, met in report.items()})


if __name__ == "__main__":
    main()

"""Table 1 and Figure 2 of Fathi et al.: the engine beside other ways to label the same graph."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchmarks.datasets import FATHI_ERRORS
from benchmarks.fathi.followers import KeyframeMetricsFollower, Recording, solving_with, track
from benchmarks.fathi.per_superpixel import self_train
from benchmarks.fathi.solvers import cut, far_harmonic, harmonic, smoothed
from benchmarks.fathi.trials import Trial, print_by_clip, trials
from benchmarks.fathi.whole_video import WholeVideo
from benchmarks.harness import conclude, data_options, print_table
from rotowalk.masks import Mask

ENGINE = "`harmonic`"
CUT, TRAINED_CUT, UNTRAINED = BASELINES = ("cut", "cut, self-training", "no self-training")

PAPER = {
    ENGINE: list(FATHI_ERRORS.values()),
    CUT: [254, 4121, 1312, 454, 1961, 3344, 1306],
    TRAINED_CUT: [253, 1616, 3727, 766, 898, 2484, 1266],
}

FACTORS = (0.5, 1, 1.5, 2, 3, 4)
"""For the edges' weights. Those of the engine suit the harmonic solve, and may not suit a cut."""


def methods(trial: Trial) -> Iterator[tuple[str, float, dict[int, Mask]]]:
    """Each method's name and masks, with each factor that it is tried with."""
    video = WholeVideo(Recording(trial))
    system = video.system(video.metrics)
    for factor in FACTORS:
        yield ENGINE, factor, track(trial, solving_with(smoothed(harmonic, factor)))
        yield CUT, factor, video.masks(smoothed(cut, factor)(system))
        yield TRAINED_CUT, factor, track(trial, solving_with(smoothed(cut, factor)))
        yield UNTRAINED, factor, video.masks(smoothed(far_harmonic, factor)(system))
    yield "no relearning", 1, track(trial, KeyframeMetricsFollower)
    yield "per superpixel", 1, video.masks(self_train(video))


def main() -> None:
    errors: dict[float, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for trial in trials(data_options(__doc__).parse_args().data):
        for method, factor, masks in methods(trial):
            errors[factor][method].append(trial.pixel_error(masks))

    print("Wrong pixels a frame, with the paper's in brackets:\n")
    print_by_clip(errors[1], PAPER, "mean", fmean)
    print("Their mean, with the edges between unlabelled superpixels scaled:\n")
    compared = (ENGINE, *BASELINES)
    rows = [(f"x{k}", *(round(fmean(errors[k][name])) for name in compared)) for k in FACTORS]
    print_table(("edges", *compared), rows)

    ours, most = fmean(errors[1][ENGINE]), round(fmean(PAPER[ENGINE]))
    targets = {f"mean pixel error {ours:.0f} <= {most}": ours <= most}
    for name in BASELINES:
        theirs = fmean(errors[1][name])
        targets[f"with the same weights, {ours:.0f} < {theirs:.0f} ({name})"] = ours < theirs
    conclude(targets)


if __name__ == "__main__":
    main()

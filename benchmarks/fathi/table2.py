"""Table 2 of Fathi et al.: the error after five more keyframes, by how they are chosen."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from benchmarks.annotator import Annotator, random_frames
from benchmarks.fathi.trials import OBJECT, Trial, print_by_clip, trials
from benchmarks.harness import conclude, data_options, print_table

FRAMES = 5
SEEDS = range(5)
MOST_LEFT = 0.62

INITIAL, GUIDE, ENTROPY = "initial", "the guide", "highest entropy"
RANDOM, SEQUENTIAL = "random", "sequential"

PAPER = {
    INITIAL: [145, 595, 536, 45, 497, 1035, 887],
    ENTROPY: [115, 366, 520, 4, 343, 538, 410],
    RANDOM: [122, 412, 344, 4, 428, 769, 513],
    SEQUENTIAL: [132, 464, 530, 45, 445, 1011, 864],
}


class Errors(NamedTuple):
    """Means over a clip's frames. In the first two, a labelled frame counts, with no error."""

    superpixels: float
    pixels: float
    unlabelled: float
    """Against superpixels, on only the frames that were not labelled."""


def errors_of(trial: Trial, annotator: Annotator) -> Errors:
    masks = trial.masks(annotator)
    wrong = {frame: trial.wrong_superpixels(frame, masks[frame]) for frame in trial.frames}
    unlabelled = fmean(wrong[frame] for frame in annotator.unlabelled)
    return Errors(fmean(wrong.values()), trial.pixel_error(masks), unlabelled)


def highest_entropy(annotator: Annotator) -> int:
    """The paper's rule, equation 3."""
    return max(annotator.unlabelled, key=lambda frame: annotator.results[OBJECT, frame].uncertainty)


def strategies(trial: Trial) -> Iterator[tuple[str, list[Annotator]]]:
    """As in the paper, the whole clip is solved again after each frame that is labelled."""
    yield INITIAL, [trial.annotator()]
    for name, choose in (GUIDE, Annotator.suggested), (ENTROPY, highest_entropy):
        annotator = trial.annotator()
        for _ in range(FRAMES):
            annotator = trial.annotator([*annotator.labelled[1:], choose(annotator)])
        yield name, [annotator]
    yield RANDOM, [trial.annotator(random_frames(trial.frames, FRAMES, seed)) for seed in SEEDS]
    yield SEQUENTIAL, [trial.annotator(trial.frames[:FRAMES])]


def main() -> None:
    errors: dict[str, list[Errors]] = defaultdict(list)
    for trial in trials(data_options(__doc__).parse_args().data):
        for name, annotators in strategies(trial):
            runs = [errors_of(trial, annotator) for annotator in annotators]
            errors[name].append(Errors(*map(fmean, zip(*runs, strict=True))))

    print("Area of wrong superpixels a frame, with the paper's in brackets:\n")
    by_clip = {name: [clip.superpixels for clip in clips] for name, clips in errors.items()}
    print_by_clip(by_clip, PAPER, "sum", sum)
    print("Summed error, and its share of the initial one:\n")
    sums = {name: Errors(*map(sum, zip(*clips, strict=True))) for name, clips in errors.items()}
    measures = ("superpixels", "pixels", "superpixels, unlabelled frames only")
    rows = [
        (measure, *(f"{each[i]:.0f}, {each[i] / sums[INITIAL][i]:.2f}" for each in sums.values()))
        for i, measure in enumerate(measures)
    ]
    print_table(("against", *sums), rows)

    left = {name: each.superpixels / sums[INITIAL].superpixels for name, each in sums.items()}
    ours = left[GUIDE]
    targets = {f"the guide leaves {ours:.3f} <= {MOST_LEFT}": ours <= MOST_LEFT}
    for name in RANDOM, SEQUENTIAL:
        targets[f"{ours:.3f} < {left[name]:.3f} ({name})"] = ours < left[name]
    conclude(targets)


if __name__ == "__main__":
    main()

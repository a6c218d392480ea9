"""Tables 1 and 2 of Jang and Kim 2016, on the `walkers` engine."""

from collections.abc import Mapping
from statistics import fmean

from benchmarks.accuracy import object_scores, pixel_errors
from benchmarks.datasets import first_edition
from benchmarks.harness import Setting, conclude, data_options, print_table

# The paper's figures, without and with its Markov random field.
ERRORS = {
    "birdfall": (215, 169),
    "cheetah": (740, 654),
    "girl": (1527, 1203),
    "monkeydog": (428, 337),
    "parachute": (331, 198),
    "penguin": (883, 1459),
}
SCORES = {
    "bird_of_paradise 1": (85.3, 83.2),
    "birdfall 1": (61.6, 68.3),
    "bmx 1": (78.8, 77.2),
    "bmx 2": (8.93, 6.94),
    "cheetah 1": (56.4, 63.0),
    "cheetah 2": (30.0, 33.0),
    "drift 1": (80.8, 80.7),
    "drift 2": (37.8, 37.8),
    "frog 1": (42.8, 48.4),
    "girl 1": (83.0, 86.6),
    "hummingbird 1": (48.9, 56.6),
    "hummingbird 2": (41.6, 41.6),
    "monkey 1": (86.1, 73.2),
    "monkeydog 1": (74.2, 77.3),
    "monkeydog 2": (17.1, 16.5),
    "parachute 1": (91.1, 94.7),
    "penguin 1": (88.1, 80.6),
    "penguin 2": (87.4, 80.0),
    "penguin 3": (84.8, 74.0),
    "penguin 4": (79.2, 74.5),
    "penguin 5": (74.2, 61.6),
    "penguin 6": (86.7, 81.1),
    "soldier 1": (60.8, 69.7),
    "worm 1": (67.9, 60.6),
}

MOST_ERROR, MOST_REFINED_ERROR = 687, 670
LEAST_SCORE = 64.7


def compare(
    title: str,
    paper: Mapping[str, tuple[float, float]],
    ours: Mapping[str, Mapping[str, float]],
    digits: int,
) -> dict[str, float]:
    """Print a column for each of ours beside the paper's two, and return the means of ours."""
    rows = [(name, *(column[name] for column in ours.values()), *paper[name]) for name in paper]
    means = [fmean(column) for column in list(zip(*rows, strict=True))[1:]]
    cells = [(name, *(f"{x:.{digits}f}" for x in row)) for name, *row in [*rows, ("mean", *means)]]
    print_table((title, *ours, "paper", "paper, refined"), cells)
    return dict(zip(ours, means, strict=False))


def main() -> None:
    data = data_options(__doc__).parse_args().data
    plain, refined = Setting("walkers"), Setting("walkers", refine=True)
    clips = first_edition(data)
    errors = {"`walkers`": pixel_errors(clips, plain), "refined": pixel_errors(clips, refined)}
    error, refined_error = compare("wrong pixels a frame", ERRORS, errors, 0).values()
    scores = {
        "`walkers`": object_scores(data, plain),
        "each alone": object_scores(data, plain, alone=True),
        "refined": object_scores(data, refined),
    }
    score = compare("J", SCORES, scores, 1)["`walkers`"]
    conclude(
        {
            f"mean pixel error {error:.0f} <= {MOST_ERROR}": error <= MOST_ERROR,
            f"refined, {refined_error:.0f} <= {MOST_REFINED_ERROR}": (
                refined_error <= MOST_REFINED_ERROR
            ),
            f"mean J {score:.1f} >= {LEAST_SCORE}": score >= LEAST_SCORE,
        }
    )


if __name__ == "__main__":
    main()

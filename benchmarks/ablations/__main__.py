"""Print the ablation tables of the `focus` engine."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import fmean

from scipy.stats import spearmanr

from benchmarks.ablations import alternatives
from benchmarks.ablations.runs import FRAMES, Excerpt, Masks, Results, masks_of, measure
from benchmarks.datasets import clips_in
from benchmarks.harness import data_options, print_table
from rotowalk.engines.focus.efforts import EFFORTS, Effort
from rotowalk.masks import Mask

BALANCED = EFFORTS["balanced"]
EVERY_FRAME = "the network on every frame"

VARIANTS = {
    "`balanced`": BALANCED,
    EVERY_FRAME: BALANCED._replace(stride=1),
    "no rough looks": BALANCED._replace(rough=1),
    "window not moved by the flow": BALANCED._replace(aims=False),
    "every look remembered": BALANCED._replace(spacing=1),
    "memories not thinned": BALANCED._replace(reach=100),
    "ridges not raised": BALANCED._replace(ridges=0),
}

AFTERWARDS: dict[str, Callable[[Excerpt, Results], Masks]] = {
    "a frame from the network": lambda _, found: {n: found[n].mask for n in alternatives.MIDDLES},
    "from its neighbours, by flow": alternatives.middles_by_flow,
    "from its neighbours, by `harmonic`": alternatives.middles_by_harmonic,
    "the network's edges": lambda _, found: masks_of(found),
    "edges by the harmonic solve": alternatives.edges_by_harmonic,
    "edges by `--refine`": alternatives.edges_by_cut,
}


def signals(excerpt: Excerpt, results: Results, frame: int) -> dict[str, float]:
    """Each is higher where the mask should be worse."""
    result = results[frame]
    mask, area = result.mask, max(1, result.mask.area)
    carried = alternatives.by_flow(excerpt, results, frame)
    graph = alternatives.graph_entropy(excerpt.video.frame(frame), mask) if mask else 1e9
    return {
        "entropy of the network's mask": result.uncertainty / area,
        "the network's predicted IoU": -result.confidence,
        "disagreement with the flow": _difference(mask, carried),
        "entropy of the harmonic solve": graph / area,
    }


def rank_correlations(excerpt: Excerpt, results: Results) -> dict[str, float]:
    frames = range(2, FRAMES - 1)
    errors = [_difference(results[n].mask, Mask.from_array(excerpt.truths[n])) for n in frames]
    readings = [signals(excerpt, results, n) for n in frames]
    return {name: spearmanr([r[name] for r in readings], errors).statistic for name in readings[0]}


def _difference(mask: Mask, other: Mask) -> float:
    return ((mask - other).area + (other - mask).area) / max(1, (mask | other).area)


def _print(title: str, figures: Mapping[str, tuple[float, float]]) -> None:
    rows = [(name, f"{score:.2f}", round(ms)) for name, (score, ms) in figures.items()]
    print_table((title, "J&F", "ms a frame"), rows)


def main() -> None:
    data = data_options(__doc__).parse_args().data
    excerpts = [Excerpt.of(clip) for clip in clips_in(data / "davis16")]
    kept: dict[tuple[Effort, Excerpt], Results] = {}

    def tracked(effort: Effort, excerpt: Excerpt) -> Masks:
        kept[effort, excerpt] = excerpt.track(effort)
        return masks_of(kept[effort, excerpt])

    def afterwards(name: str, excerpt: Excerpt) -> Masks:
        return AFTERWARDS[name](excerpt, kept[VARIANTS[EVERY_FRAME], excerpt])

    _print("", {name: measure(excerpts, partial(tracked, e)) for name, e in VARIANTS.items()})
    _print("afterwards", {n: measure(excerpts, partial(afterwards, n)) for n in AFTERWARDS})
    clips = [rank_correlations(each, kept[VARIANTS[EVERY_FRAME], each]) for each in excerpts]
    rows = [(name, f"{fmean(clip[name] for clip in clips):.2f}") for name in clips[0]]
    print_table(("signal", "Spearman correlation with a frame's error, within a clip"), rows)


if __name__ == "__main__":
    main()

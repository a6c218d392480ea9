"""Uses of the graph and the flow, applied to masks that the network found on every frame."""

from unittest.mock import Mock

import numpy as np

from benchmarks.ablations.runs import FRAMES, Excerpt, Masks, Results, masks_of
from benchmarks.fronts import steps_of
from rotowalk.arrays import Floats, Image
from rotowalk.engines import create_engine
from rotowalk.engines.engine import Anchor, Span, Step
from rotowalk.engines.focus.carrying import Seen, between
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.outlining.stills import Still
from rotowalk.engines.refine.front import RefinedFront
from rotowalk.graph.harmonic import entropy, harmonic_labels
from rotowalk.masks import Mask

MIDDLES = range(2, FRAMES - 1, 3)
"""The frames that are left out, and found again from their two neighbours."""

GRAPH_SIDE = 400
TIE = 1.0
"""Of each pixel to the network's label for it, against a pixel of contour."""


def by_flow(excerpt: Excerpt, results: Results, frame: int) -> Mask:
    masks = {n: results[n].mask for n in (frame - 1, frame + 1)}
    if not all(masks.values()):
        return Mask.empty()
    before, after = (Seen(excerpt.video.frame(n), Sighting.of(mask)) for n, mask in masks.items())
    side = EFFORTS["balanced"].flow_side
    return between(before, after, excerpt.video.frame(frame), 0.5, side).sighting.mask


def middles_by_flow(excerpt: Excerpt, results: Results) -> Masks:
    return {frame: by_flow(excerpt, results, frame) for frame in MIDDLES}


def middles_by_harmonic(excerpt: Excerpt, results: Results) -> Masks:
    engine, masks = create_engine("harmonic", "balanced", excerpt.video, None), {}
    for frame in MIDDLES:
        ends = [Anchor(n, {1: results[n].mask}) for n in (frame - 1, frame + 1)]
        masks[frame] = Mask.empty()
        if all(end.masks[1] for end in ends):
            middle = range(frame, frame + 1)
            found = (
                s.results[0]
                for end in ends
                for s in steps_of(engine.front(Span(middle, end)), middle)
            )
            masks[frame] = min(found, key=lambda r: r.uncertainty / max(r.mask.area, 1)).mask
    return masks


def solved(image: Image, mask: Mask) -> tuple[Still, Floats]:
    """The harmonic solve on the superpixels around a mask, each tied to what it covers."""
    still = Still.build(image, mask.box.grown(16), GRAPH_SIDE)
    inside = still.covered(mask)
    ties = TIE * still.areas[:, None] * np.stack([1 - inside, inside], axis=1)
    return still, harmonic_labels(*still.edges[:2], still.weights, ties)


def graph_entropy(image: Image, mask: Mask) -> float:
    still, soft = solved(image, mask)
    return float(entropy(soft) @ still.areas) * still.view.shrink**2


def edges_by_harmonic(excerpt: Excerpt, results: Results) -> Masks:
    masks = dict(masks_of(results))
    for frame, mask in masks.items():
        if mask:
            still, soft = solved(excerpt.video.frame(frame), mask)
            masks[frame] = still.mask(soft[:, 1])
    return masks


def edges_by_cut(excerpt: Excerpt, results: Results) -> Masks:
    found = Mock(advance=lambda frames: [Step(frames[0], (results[frames[0]],))])
    steps = steps_of(RefinedFront(excerpt.video, excerpt.seed, found), range(1, FRAMES))
    return {step.frame: step.results[0].mask for step in steps}

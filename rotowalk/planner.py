"""From keyframes to spans, and from spans to masks: the same for every engine and interface."""

import struct
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing

from rotowalk.arrays import Labels
from rotowalk.engines.engine import Anchor, Checkpoint, Engine, Result, Span, Step
from rotowalk.errors import NoKeyframe
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask, paint

_SPAN_INDEX = struct.Struct("<I")


def reach(frame: int, keyframes: Iterable[int], frames: range) -> range:
    """The frames that an edit on `frame` can affect: those up to the object's next keyframes."""
    others = sorted(set(keyframes) - {frame})
    after = bisect_right(others, frame)
    return _between(
        frames, others[after - 1] if after else None, others[after] if after < len(others) else None
    )


def plan(
    keyframes: Iterable[Keyframe],
    frames: range,
    stale: Mapping[int, Sequence[range]] | None = None,
) -> list[Span]:
    """The spans that cover `frames` for every object, or only those that touch its stale ranges.

    Objects whose spans have the same ends are tracked together, and compete for pixels. The same
    arguments always give the same plan, which is what a checkpoint counts on.
    """
    tracks: dict[int, dict[int, Mask]] = defaultdict(dict)
    for keyframe in keyframes:
        tracks[keyframe.object][keyframe.frame] = keyframe.mask
    if not tracks:
        raise NoKeyframe

    groups: dict[tuple[range, int, int | None, bool], list[int]] = defaultdict(list)
    for number, masks in sorted(tracks.items()):
        marked = sorted(masks)
        for before, after in zip([None, *marked], [*marked, None], strict=True):
            gap = _between(frames, before, after)
            if not gap or not (stale is None or _touches(gap, stale.get(number, ()))):
                continue
            ends = [end for end in (before, after) if end is not None]
            # An absent object gives the engine nothing to follow, so the other end covers the gap.
            seed, *goal = [end for end in ends if masks[end]] or ends[:1]
            order = gap if seed == before else gap[::-1]
            groups[order, seed, goal[0] if goal else None, bool(masks[seed])].append(number)

    def anchor(frame: int, numbers: list[int]) -> Anchor:
        return Anchor(frame, {number: tracks[number][frame] for number in numbers})

    spans = [
        Span(order, anchor(seed, numbers), None if goal is None else anchor(goal, numbers))
        for (order, seed, goal, _), numbers in groups.items()
    ]
    # Short spans first: they lie beside the latest corrections, and are soon done.
    return sorted(spans, key=lambda span: len(span.frames))


def run(
    engine: Engine, spans: Sequence[Span], checkpoint: Checkpoint | None = None
) -> Generator[Step | Checkpoint]:
    """Track each span in turn: one step for each of its frames, and a checkpoint now and then.

    Given one of those checkpoints and the same spans, it yields exactly what followed it.
    """
    first, resume = 0, None
    if checkpoint is not None:
        (first,) = _SPAN_INDEX.unpack_from(checkpoint.state)
        state = checkpoint.state[_SPAN_INDEX.size :]
        resume = Checkpoint(state) if state else None

    for index in range(first, len(spans)):
        span = spans[index]
        if any(span.seed.masks.values()):
            with closing(engine.track(span, resume if index == first else None)) as events:
                for event in events:
                    if isinstance(event, Checkpoint):
                        yield Checkpoint(_SPAN_INDEX.pack(index) + event.state)
                    else:
                        yield event
        else:
            absent = tuple(Result(k, Mask.empty(), 1.0, 0.0, (0, 0)) for k in span.seed.masks)
            yield from (Step(frame, absent) for frame in span.frames)
        yield Checkpoint(_SPAN_INDEX.pack(index + 1))


def compose(
    results: Iterable[Result], keyframes: Sequence[Keyframe], width: int, height: int
) -> Labels:
    """One frame's picture of labels, from its results and its keyframes, oldest first.

    Where objects overlap, a keyframe beats a result, the newer keyframe beats the older, and the
    more confident result beats the less. A result for an object with a keyframe here is ignored.
    """
    drawn = {keyframe.object for keyframe in keyframes}
    computed = sorted(
        (result for result in results if result.object not in drawn),
        key=lambda result: (result.confidence, result.object),
    )
    layers: list[Result | Keyframe] = [*computed, *keyframes]
    return paint(((layer.object, layer.mask) for layer in layers), width, height)


def _between(frames: range, before: int | None, after: int | None) -> range:
    start = 0 if before is None else bisect_right(frames, before)
    stop = len(frames) if after is None else bisect_left(frames, after)
    return frames[start:stop]


def _touches(gap: range, ranges: Iterable[range]) -> bool:
    return any(other and other[0] <= gap[-1] and gap[0] <= other[-1] for other in ranges)

"""What is said of an object on a range of its frames, such as that it is occluded."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rotowalk import ranges
from rotowalk.ranges import Ranges


class FrameAttribute(NamedTuple):
    name: str
    value: str
    start: int
    stop: int


type Attributes = Iterable[FrameAttribute]


def within(attributes: Attributes, scope: Ranges) -> list[FrameAttribute]:
    """The parts that lie in the scope, in order, with those that touch and say the same joined."""
    spans = defaultdict(list)
    for name, value, start, stop in attributes:
        spans[name, value].append((start, stop))
    return [
        FrameAttribute(*said, *pair)
        for said in sorted(spans)
        for pair in ranges.intersect(spans[said], scope)
    ]


def without(attributes: Attributes, name: str, pair: tuple[int, int]) -> list[FrameAttribute]:
    """With one name taken off a range."""
    outside = ranges.subtract(ranges.ALL, [pair])
    return [
        part
        for each in attributes
        for part in (within([each], outside) if each.name == name else [each])
    ]


def overlaid(below: Attributes, above: Iterable[FrameAttribute]) -> list[FrameAttribute]:
    """A name has one value on a frame, which is the upper one where both have any."""
    for each in above:
        below = [*without(below, each.name, (each.start, each.stop)), each]
    return within(below, ranges.ALL)

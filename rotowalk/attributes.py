"""What is said of an object, or of a range of its frames, such as that it is occluded."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rotowalk import ranges
from rotowalk.ranges import Ranges

PLAIN_TEXT = r"^[^\x00-\x1f\x7f-\x9f]*$"
"""What any name matches: it has no control characters."""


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


@dataclass(frozen=True)
class Description:
    """All that is said of an object, but for where it is."""

    number: int
    name: str
    category: str | None = None
    colour: str | None = None
    """As #RRGGBB, if it is not its number's."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    frame_attributes: Sequence[FrameAttribute] = ()

    @cached_property
    def _timelines(self) -> dict[str, list[FrameAttribute]]:
        found = defaultdict(list)
        for each in sorted(self.frame_attributes, key=lambda each: each.start):
            found[each.name].append(each)
        return found

    @property
    def attribute_names(self) -> list[str]:
        return sorted({*self.attributes, *self._timelines})

    def changing_on(self, frame: int) -> dict[str, str]:
        """Its frame attributes there."""
        said = {}
        for name, parts in self._timelines.items():
            after = bisect_right(parts, frame, key=lambda each: each.start)
            if after and frame < parts[after - 1].stop:
                said[name] = parts[after - 1].value
        return said

    def said_on(self, frame: int) -> dict[str, str]:
        return {**self.attributes, **self.changing_on(frame)}


def default_name(number: int) -> str:
    return f"Object {number}"

"""What the guide makes of some objects' readings."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rotowalk.guide.quality import POOR, expected_quality
from rotowalk.guide.readings import Evidence
from rotowalk.guide.suggestions import Suggestion, suggest


@dataclass(frozen=True)
class Summary:
    masks: int
    """Those that are up to date, keyframes included."""
    quality: float | None
    """Their mean expected IoU with the truth. A keyframe has 1."""
    poor: int
    """How many are expected to be below 0.7."""


class Guide:
    def __init__(self, evidence: Iterable[Evidence], engine: str, size: tuple[int, int]) -> None:
        self.qualities = {each: expected_quality(each, engine, size) for each in evidence}

    def suggestions(self, limit: int = 20) -> list[Suggestion]:
        return suggest(self.qualities, limit)

    def summary(self, number: int | None = None) -> Summary:
        """Of one object, or of all. Where the person has said that it is absent, none counts."""
        parts = [
            np.append(
                quality[each.found | (quality < 1)],
                np.ones(len(each.keyframes) - len(each.absences)),
            )
            for each, quality in self.qualities.items()
            if number in (None, each.number)
        ]
        values = np.concatenate([[], *parts])
        mean = round(float(values.mean()), 4) if values.size else None
        return Summary(values.size, mean, int(np.count_nonzero(values < POOR)))

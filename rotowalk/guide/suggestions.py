"""Active learning: the frames that would repair most, and the spot to look at in each.

After Fathi et al. 2011, section 5, with expected error in the place of entropy.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rotowalk import ranges
from rotowalk.arrays import Bools, Floats
from rotowalk.guide.encounters import Encounter, encounters
from rotowalk.guide.readings import Evidence, runs
from rotowalk.guide.repairs import repairs
from rotowalk.masks import Box

MIN_SPACING = 5
"""Frames between two suggestions for one object. A fix repairs its neighbours too."""

ANSWERED = 3
"""Nothing is suggested this near a keyframe."""

SPREAD = 4
"""In a long video, the spacing grows until a full list must cover this part of it: 1 in 4."""

# Gains are in frames: 1 is a whole mask put right.
SWAP_GAIN = 20.0
LOSS_GAIN = 8.0
LONG_LOSS = 16
"""Each lost frame up to this many adds one to that."""
HALF_SCORE = 2.0

LOST, UNSURE = "lost here", "unsure edge"


@dataclass(frozen=True)
class Suggestion:
    frame: int
    object: int
    x: int
    y: int
    region: Box
    score: float
    """From 0 to 1. Higher is more worth a click."""
    reason: str
    quality: float
    """That the mask there is expected to have."""


@dataclass(frozen=True)
class _Event:
    """A place to look that goes before the edges around it."""

    gain: float
    reason: str
    spot: Sequence[int]
    region: Box


def suggest(qualities: Mapping[Evidence, Floats], limit: int = 20) -> list[Suggestion]:
    """The best places to click, best first, given the expected quality of each reading."""
    askable = {evidence: _askable(evidence) for evidence in qualities}
    events: dict[Evidence, dict[int, _Event]] = defaultdict(dict)
    for evidence, quality in qualities.items():
        events[evidence] |= _losses(evidence, quality, askable[evidence])
    for met in sorted(encounters([*qualities]), key=lambda met: met.doubt):
        index = np.searchsorted(met.theirs.frames, met.ours.frames[met.index])
        if askable[met.theirs][index]:  # An answer for either of the two settles it.
            events[met.ours][met.index] = _swap(met)
    found = [
        suggestion
        for each, quality in qualities.items()
        if quality.size
        for suggestion in islice(_ranked(each, quality, askable[each], events[each], limit), limit)
    ]
    return sorted(found, key=lambda s: (-s.score, s.frame, s.object))[:limit]


def _askable(evidence: Evidence) -> Bools:
    dismissed = [start for start, _ in evidence.dismissed] + [n - 1 for _, n in evidence.dismissed]
    answered = evidence.from_keyframes <= ANSWERED
    answered |= evidence.distances(sorted(dismissed)) <= MIN_SPACING + 1
    closed = ranges.holds(ranges.union(evidence.dismissed, evidence.locked), evidence.frames)
    return np.asarray(~answered & ~closed)


def _losses(evidence: Evidence, quality: Floats, askable: Bools) -> dict[int, _Event]:
    """An object that stays lost needs one click, where it went missing."""
    events = {}
    dismissed = ranges.holds(evidence.dismissed, evidence.frames)
    for start, stop in runs(evidence.lost):
        places = start + np.flatnonzero(askable[start:stop])
        if places.size and not dismissed[start:stop].any():
            index = int(min(places[[0, -1]], key=lambda at: evidence.from_keyframes[at]))
            reading = evidence.readings[index]
            gain = (1 - quality[index]) * (LOSS_GAIN + min(stop - start, LONG_LOSS))
            region = Box(*reading["region"].tolist())
            events[index] = _Event(float(gain), LOST, reading["spot"].tolist(), region)
    return events


def _swap(met: Encounter) -> _Event:
    reading = met.ours.readings[met.index]
    centre = Box(*reading["box" if reading["area"] else "region"].tolist()).centre
    reason = f"may have swapped with {met.theirs.name}"
    return _Event(SWAP_GAIN * met.doubt, reason, [*map(int, centre)], met.region)


def _ranked(
    evidence: Evidence, quality: Floats, askable: Bools, events: Mapping[int, _Event], limit: int
) -> Iterator[Suggestion]:
    found, frames = evidence.found, evidence.frames
    edges = repairs((1 - quality) * found, evidence.from_keyframes) * found
    gains = edges.copy()
    for index, event in events.items():
        gains[index] = max(gains[index], event.gain)
    gains *= askable
    # One stretch of trouble gets one suggestion, at its peak.
    padded = np.pad(gains, MIN_SPACING)
    gains[gains < np.lib.stride_tricks.sliding_window_view(padded, 2 * MIN_SPACING + 1).max(1)] = 0
    spacing = max(MIN_SPACING, len(frames) // (SPREAD * limit))
    is_event = np.isin(np.arange(len(gains)), [*events])
    while (gain := float(gains[best := int(gains.argmax())])) > 0:
        reading = evidence.readings[best]
        edge = _Event(gain, UNSURE, reading["spot"].tolist(), Box(*reading["region"].tolist()))
        event = events[best] if best in events and events[best].gain >= edges[best] else edge
        (x, y), score = event.spot, round(gain / (gain + HALF_SCORE), 4)
        expected = round(float(quality[best]), 3)
        yield Suggestion(
            int(frames[best]), evidence.number, x, y, event.region, score, event.reason, expected
        )
        # However long the video, a loss or a swap is not passed over for lying near another.
        wide = slice(max(0, best - spacing), best + spacing + 1)
        gains[wide] *= is_event[wide]
        gains[max(0, best - MIN_SPACING) : best + MIN_SPACING + 1] = 0

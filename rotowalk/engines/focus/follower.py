"""One object, taken away from a keyframe by the network."""

import copy
import math
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.focus.carrying import movement
from rotowalk.engines.focus.efforts import Effort
from rotowalk.engines.focus.expectation import PULL, weighed
from rotowalk.engines.focus.lookalikes import Claim, apart, largest_part, without
from rotowalk.engines.focus.memories import Past, Trace, thinned
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.focus.windows import MOST_ZOOM, Window, is_plain, room_for
from rotowalk.engines.likeness import Likeness
from rotowalk.engines.packing import Arrays, pack_mask, unpack_mask
from rotowalk.engines.spots import chances
from rotowalk.masks import Box, Mask
from rotowalk.sam.loading import load_network
from rotowalk.sam.network import Features

SHRINKING = 0.92
"""An object that seems to shrink may be partly hidden, so its window follows no faster."""

WIDENING = 1.6
"""The window of a lost object grows by this at each look, until it is the whole frame."""

RETURN_CONFIDENCE = 0.5
"""A lost object is taken to be back only with this confidence. Less is usually a bystander."""

SWOLLEN = 4
SPRAWL = 0.6
"""The ground has that many times the object's area, and outgrows its window or this of a frame."""

FADED = 0.5
PATIENCE = 3
"""An object is sought as on its keyframe if it had shrunk to that part, or after this many misses.

Its last memories may be of a sliver, or of whatever the mask had slipped onto.
"""

UNCONTESTED = 0.8
"""A look that keeps less of its mask than this has mixed two objects up, and leaves no memory."""

RIGID = 0.9
STEADY = 0.8
STEADY_LOOKS = 10
"""The IoU that a steady object has had with its expected masks, over about that many looks."""


class Look(NamedTuple):
    window: Window
    features: Features
    pointer: Floats
    sighting: Sighting
    expected: Mask
    """Empty for an object that is lost."""
    telling: bool = True
    """The sighting is the network's own, and so worth remembering."""

    @property
    def claim(self) -> Claim:
        return Claim(self.sighting.mask, self.expected)


class Follower:
    def __init__(self, effort: Effort, image: Image, keyframe: Mask) -> None:
        self._network = load_network()
        self._effort = effort
        self.last_seen = self._keyframe = keyframe
        self._past = Past(self._given_trace(image, keyframe), effort.memories)
        self._reach = _reach(keyframe)
        """Half the window's width and height."""
        self._whole = 0
        self._misses = 0
        self._unremembered = 0
        """Looks since the latest memory."""
        self._likeness = Likeness(image, keyframe)
        self._just_cut = False
        self._foreseen = np.array([1.0, 0.0])
        """How well it has matched its expected masks, and how many looks that is the mean of."""

    @property
    def is_steady(self) -> bool:
        """Its shape and pace say where it will be. For any other, appearance must decide."""
        return bool(self._foreseen[0] >= STEADY)

    def learn(self, image: Image, keyframe: Mask) -> None:
        """Know the object by one more keyframe, which shows more of it."""
        self._whole = keyframe.area
        self._past.keyframes.append(self._given_trace(image, keyframe))

    def resume(self, image: Image, mask: Mask) -> None:
        """Go on from a computed mask, or from none, rather than from the keyframe."""
        self._misses = int(not mask)
        if mask:
            self.last_seen, self._reach = mask, _reach(mask)
            self._likeness.see(image, mask)
            self._past.add(self._given_trace(image, mask))

    def resembles(self, other: Follower) -> bool:
        return self._likeness.resembles(other._likeness)

    def cut(self) -> None:
        """The next look is at another scene, where the object may be anywhere or nowhere."""
        self._likeness.cut()
        self._just_cut = True

    def look_ahead(self, before: Image, image: Image) -> Look:
        """`before` is the frame of the look that was last accepted."""
        if self._misses or self._just_cut:
            return self._search(image)
        centre = np.array(self.last_seen.box.centre)
        if self._effort.aims:
            centre += movement(self.last_seen, before, image)
        return self.look(image, self.last_seen.centred(*centre))

    def look(self, image: Image, expected: Mask) -> Look:
        """What is found away from the expected place counts only if nothing is found there."""
        look = self._look_around(image, expected)
        if self._is_ground(image, look):
            look = self._look_around(without(image, largest_part(look.sighting.mask)), expected)
        elif look.sighting.mask and apart(*look.claim):
            again = self._look_around(without(image, look.sighting.mask), expected)
            if not apart(*again.claim) and again.sighting.confidence >= RETURN_CONFIDENCE:
                look = again
        return look._replace(sighting=Sighting.nothing()) if self._is_ground(image, look) else look

    def look_roughly(self, image: Image, expected: Mask) -> Look:
        """With half the pixels, and so in half the time."""
        coarser = copy.copy(self)
        coarser._effort = self._effort._replace(side=round(self._effort.side / 2**0.5))
        return coarser.look(image, expected)

    def look_past(self, others: Iterable[Mask], image: Image, look: Look) -> Look:
        """The same look again, with other objects out of the picture."""
        image = reduce(without, others, image)
        return self._look_around(image, look.expected) if look.expected else self._search(image)

    def accept(self, before: Image, image: Image, look: Look, mask: Mask) -> None:
        """Take a look as true, with the part of its mask that the other objects have left it."""
        if not (mask or self._misses or self._just_cut):
            self._likeness.lose(before, self.last_seen)
        if not mask and (
            self._misses >= PATIENCE or self.last_seen.area < FADED * self._keyframe.area
        ):
            self._past.forget()
        self._just_cut, self._unremembered = False, self._unremembered + 1
        if not mask:
            self._misses += 1
            return
        self._misses, self.last_seen = 0, mask
        self._likeness.see(image, mask)
        self._reach = np.maximum(_reach(mask), SHRINKING * self._reach)
        if look.telling and look.expected and mask is look.sighting.mask:
            mean, looks = self._foreseen[0], min(self._foreseen[1] + 1, STEADY_LOOKS)
            self._foreseen = np.array([mean + (_match(mask, look.expected) - mean) / looks, looks])
        uncontested = look.telling and mask.area >= UNCONTESTED * look.sighting.mask.area
        if uncontested and self._unremembered >= self._effort.spacing:
            self._remember(look, mask)

    def save(self) -> Arrays:
        return {
            **self._past.save(),
            "last_seen": pack_mask(self.last_seen),
            "reach": self._reach,
            "foreseen": self._foreseen,
            "misses": np.array(self._misses),
            "unremembered": np.array(self._unremembered),
            **self._likeness.save(),
        }

    def restore(self, saved: Arrays) -> None:
        self._past.restore(saved)
        self.last_seen = unpack_mask(saved["last_seen"])
        self._reach, self._misses = saved["reach"], int(saved["misses"])
        self._unremembered, self._foreseen = int(saved["unremembered"]), saved["foreseen"]
        self._likeness.restore(saved)

    def _remember(self, look: Look, mask: Mask) -> None:
        self._unremembered, window = 0, look.window
        cover = chances(
            np.asarray(cv2.resize(look.sighting.logits, window.grid.pixels), np.float32)
        )
        if mask is not look.sighting.mask:
            cover *= 1 - window.coverage(look.sighting.mask - mask)
        memory = self._network.memorise(look.features, cover)
        memory = thinned(memory, window.grid, cover, self._effort.reach)
        self._past.add(Trace(memory, look.pointer))

    def _given_trace(self, image: Image, mask: Mask) -> Trace:
        window = self._window(image, mask.box.grown(room_for(mask.area)))
        features, cover = self._network.encode(window.cut(image)), window.coverage(mask)
        memory = self._network.memorise(features, cover)
        memory = thinned(memory, window.grid, cover, self._effort.reach + 1)
        return Trace(memory, self._network.pointer(features, cover))

    def _window(self, image: Image, box: Box, finely: bool = False) -> Window:
        box = box.within(Box.of(image))
        zoom = max(1, self._effort.detail / self.last_seen.area**0.5)
        if not finely and zoom < MOST_ZOOM and is_plain(image[box.slices]):
            return Window.showing(box, self._effort.side, zoom)._replace(plain=True)
        return Window.showing(box, self._effort.side)

    def _look_around(self, image: Image, expected: Mask) -> Look:
        """Around a mask, and once more if the object turns out to go on beyond that window."""
        look = self._look(image, _around(expected, self._reach, image), expected)
        mask = look.sighting.mask
        if look.window.cuts_off(mask, Box.of(image)):
            return self._look_again(image, mask, expected)
        return look

    def _look_again(self, image: Image, found: Mask, expected: Mask) -> Look:
        """Through a window made to fit what a look found, with room for more."""
        return self._look(image, found.box.grown(2 * room_for(found.area)), expected)

    def _search(self, image: Image) -> Look:
        """A small object cannot be seen in the whole frame, so the search keeps starting over.

        It tries one patch of the object's colours and one window of growing size a look, or on
        the first frame of a scene all of those windows, widest first.
        """
        needed = np.max(np.divide(Box.of(image).size, self._reach))
        turns = max(2, math.ceil(math.log(needed, WIDENING)) + 1)
        boxes = [
            _around(self.last_seen, self._reach * WIDENING**turn, image)
            for turn in (reversed(range(turns)) if self._just_cut else [self._misses % turns])
        ]
        if len(patches := self._likeness.search(image)):
            # The clearest patch gets every second turn.
            turn = self._misses // 2 * (self._misses % 2 == 0)
            patch = self._keyframe.centred(*patches[turn % len(patches)])
            boxes.insert(0, _around(patch, _reach(patch), image))
        for box in boxes:
            look = self._look(image, box, Mask.empty())
            if mask := look.sighting.mask:
                # It may have come back at another size.
                look = self._look_again(image, mask, mask)._replace(expected=Mask.empty())
            if self._is_back(image, look.sighting) and not self._is_ground(image, look):
                return look
        return look._replace(sighting=Sighting.nothing())

    def _is_ground(self, image: Image, look: Look) -> bool:
        """It has found something far larger than the object, and with no end in sight."""
        mask, frame = look.sighting.mask, Box.of(image)
        endless = look.window.cuts_off(mask, frame) or mask.box.area > SPRAWL * frame.area
        return endless and self._is_swollen(mask)

    def _is_swollen(self, mask: Mask) -> bool:
        return mask.area > SWOLLEN * max(self._keyframe.area, self.last_seen.area)

    def _is_back(self, image: Image, sighting: Sighting) -> bool:
        if not sighting.mask or sighting.confidence < RETURN_CONFIDENCE:
            return False
        if self._is_swollen(sighting.mask) and not self._likeness.has_colours(image, sighting.mask):
            return False  # It is what the object went behind.
        return self._likeness.allows(image, sighting.mask, self.last_seen)

    def _look(self, image: Image, box: Box, expected: Mask, finely: bool = False) -> Look:
        window = self._window(image, box, finely)
        features = self._network.encode(window.cut(image))
        guesses = self._past.recall(self._network, features)
        best, sighting = guesses.likeliest, Sighting.nothing()
        if guesses.presence > 0:
            guess = guesses.logits[best], guesses.ious[best]
            # Where edges are that clear, a mask that is helped to grow goes on growing.
            effort = self._effort._replace(ridges=0.3, bias=0) if window.plain else self._effort
            sighting = Sighting.guessed(window.box, *guess, effort)
            if expected:
                sighting = weighed(sighting, expected, self._whole, PULL * self.is_steady)
        if window.plain and expected and sighting.confidence < RETURN_CONFIDENCE:
            return self._look(image, box, expected, finely=True)
        return Look(window, features, guesses.pointers[best], sighting, expected)


def _match(mask: Mask, expected: Mask) -> float:
    """A body that has kept its very shape matches, even if many frames have taken it further."""
    same_shape = mask.overlap(expected.centred(*mask.box.centre))
    return same_shape if same_shape >= RIGID else mask.overlap(expected)


def _reach(mask: Mask) -> Floats:
    return np.asarray(np.divide(mask.box.size, 2) + room_for(mask.area))


def _around(mask: Mask, reach: Floats, image: Image) -> Box:
    corners = np.clip(mask.box.centre, 0, Box.of(image).size) + np.outer([-1, 1], reach)
    return Box(*np.rint(corners).astype(int).ravel().tolist())

"""One object, taken away from a keyframe by the network."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.focus.carrying import movement
from rotowalk.engines.focus.efforts import Effort
from rotowalk.engines.focus.expectation import weighed
from rotowalk.engines.focus.lookalikes import Claim, apart, without
from rotowalk.engines.focus.memories import Past, Trace, thinned
from rotowalk.engines.focus.scenes import colours_of, is_familiar
from rotowalk.engines.focus.sightings import Sighting, chances
from rotowalk.engines.focus.windows import Window, room_for
from rotowalk.engines.packing import Arrays
from rotowalk.masks import Box, Mask
from rotowalk.sam.loading import load_network
from rotowalk.sam.network import Features

SHRINKING = 0.92
"""An object that seems to shrink may be partly hidden, so its window follows no faster."""

WIDENING = 1.6
"""The window of a lost object grows by this at each look, until it is the whole frame."""

RETURN_CONFIDENCE = 0.5
"""A lost object is taken to be back only with this confidence. Less is usually a bystander."""

UNCONTESTED = 0.8
"""A look that keeps less of its mask than this has mixed two objects up, and leaves no memory."""


class Look(NamedTuple):
    window: Window
    features: Features
    pointer: Floats
    sighting: Sighting
    expected: Mask
    """Empty for an object that is lost."""

    @property
    def claim(self) -> Claim:
        return Claim(self.sighting.mask, self.expected)


class Follower:
    def __init__(self, effort: Effort, image: Image, keyframe: Mask) -> None:
        self._network = load_network()
        self._effort = effort
        self._past = Past(self._keyframe_trace(image, keyframe), effort.memories)
        self.last_seen = keyframe
        self._reach = _reach(keyframe)
        """Half the window's width and height."""
        self._misses = 0
        self._unremembered = 0
        """Looks since the latest memory."""
        self._colours = np.stack([colours_of(image, keyframe)] * 2)
        """On the keyframe, and where it was last seen."""
        self._elsewhere = False
        """There has been a scene cut since it was last seen."""
        self._just_cut = False

    def cut(self) -> None:
        """The next look is at another scene, where the object may be anywhere or nowhere."""
        self._elsewhere = self._just_cut = True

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
        if look.sighting.mask and apart(*look.claim):
            again = self._look_around(without(image, look.sighting.mask), expected)
            if not apart(*again.claim) and again.sighting.confidence >= RETURN_CONFIDENCE:
                return again
        return look

    def look_past(self, others: Mask, image: Image, look: Look) -> Look:
        """The same look again, with other objects out of the picture."""
        image = without(image, others)
        return self._look_around(image, look.expected) if look.expected else self._search(image)

    def accept(self, image: Image, look: Look, mask: Mask) -> None:
        """Take a look as true, with the part of its mask that the other objects have left it."""
        self._just_cut, self._unremembered = False, self._unremembered + 1
        if not mask:
            self._misses += 1
            return
        self._misses, self._elsewhere, self.last_seen = 0, False, mask
        self._colours[1] = colours_of(image, mask)
        self._reach = np.maximum(_reach(mask), SHRINKING * self._reach)
        uncontested = mask.area >= UNCONTESTED * look.sighting.mask.area
        if uncontested and self._unremembered >= self._effort.spacing:
            self._remember(look, mask)

    def save(self) -> Arrays:
        return {
            **self._past.save(),
            "last_seen": np.frombuffer(self.last_seen.to_bytes(), np.uint8),
            "reach": self._reach,
            "misses": np.array(self._misses),
            "unremembered": np.array(self._unremembered),
            "colours": self._colours.copy(),
            "elsewhere": np.array(self._elsewhere),
        }

    def restore(self, saved: Arrays) -> None:
        self._past.restore(saved)
        self.last_seen = Mask.from_bytes(saved["last_seen"].tobytes())
        self._reach, self._misses = saved["reach"], int(saved["misses"])
        self._unremembered = int(saved["unremembered"])
        self._colours, self._elsewhere = saved["colours"].copy(), bool(saved["elsewhere"])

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

    def _keyframe_trace(self, image: Image, mask: Mask) -> Trace:
        window = self._window(image, mask.box.grown(room_for(mask.area)))
        features, cover = self._network.encode(window.cut(image)), window.coverage(mask)
        memory = self._network.memorise(features, cover)
        memory = thinned(memory, window.grid, cover, self._effort.reach + 1)
        return Trace(memory, self._network.pointer(features, cover))

    def _window(self, image: Image, box: Box) -> Window:
        return Window.showing(box.within(Box.of(image)), self._effort.side)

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

        It tries one window a look, or on the first frame of a scene all of them, widest first.
        """
        needed = np.max(np.divide(Box.of(image).size, self._reach))
        turns = max(2, math.ceil(math.log(needed, WIDENING)) + 1)
        for turn in reversed(range(turns)) if self._just_cut else [self._misses % turns]:
            box = _around(self.last_seen, self._reach * WIDENING**turn, image)
            look = self._look(image, box, Mask.empty())
            if mask := look.sighting.mask:
                # It may have come back at another size.
                look = self._look_again(image, mask, mask)._replace(expected=Mask.empty())
            if self._is_back(image, look.sighting):
                return look
        return look._replace(sighting=Sighting.nothing())

    def _is_back(self, image: Image, sighting: Sighting) -> bool:
        if not sighting.mask or sighting.confidence < RETURN_CONFIDENCE:
            return False
        return not self._elsewhere or is_familiar(
            image, sighting.mask, self._colours, self.last_seen
        )

    def _look(self, image: Image, box: Box, expected: Mask) -> Look:
        window = self._window(image, box)
        features = self._network.encode(window.cut(image))
        guesses = self._past.recall(self._network, features)
        best, sighting = guesses.likeliest, Sighting.nothing()
        if guesses.presence > 0:
            guess = guesses.logits[best], guesses.ious[best]
            sighting = Sighting.guessed(window.box, *guess, self._effort)
            sighting = weighed(sighting, expected) if expected else sighting
        return Look(window, features, guesses.pointers[best], sighting, expected)


def _reach(mask: Mask) -> Floats:
    return np.asarray(np.divide(mask.box.size, 2) + room_for(mask.area))


def _around(mask: Mask, reach: Floats, image: Image) -> Box:
    corners = np.clip(mask.box.centre, 0, Box.of(image).size) + np.outer([-1, 1], reach)
    return Box(*np.rint(corners).astype(int).ravel().tolist())

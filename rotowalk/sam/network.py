"""The network's steps, from a picture to its masks and their memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.sam.grid import CELL, CHANNELS, COARSE, FINE, MEMORY_CHANNELS, Grid
from rotowalk.sam.places import fourier_places, rotations, sine_ages, sine_places
from rotowalk.sam.runtime import Part

OLDEST_POINTER = 15

FILES = (
    "encoder.onnx",
    "memory_attention.onnx",
    "decoder.onnx",
    "mask_embedding.onnx",
    "memory_encoder.onnx",
    "tables.npz",
)


class Kind(IntEnum):
    """What a point of a prompt means."""

    EXCLUDE = 0
    INCLUDE = 1
    TOP_LEFT = 2
    BOTTOM_RIGHT = 3


@dataclass(frozen=True, eq=False)
class Features:
    """An encoded picture, as tokens in its grid's order."""

    grid: Grid
    fine: Floats
    middle: Floats
    coarse: Floats


class Guesses(NamedTuple):
    """Mask 0 is for a clear prompt. The others read an unclear one: 1 as the whole object."""

    logits: Floats
    """(4, height / 4, width / 4)."""
    ious: Floats
    pointers: Floats
    presence: float
    """The log odds that the object can be seen at all."""

    @property
    def likeliest(self) -> int:
        return 1 + int(self.ious[1:].argmax())


class Memory(NamedTuple):
    """Tokens that say what was object and what was not in one picture."""

    values: Floats
    places: Floats
    """(tokens, 2): x and y from 0 to 1."""
    weights: Floats
    """How many of the picture's tokens each stands for."""


class Network:
    """Threads can share one."""

    def __init__(self, folder: Path) -> None:
        self._encoder, self._attention, self._decoder, self._mask_embedding, self._memoriser = (
            Part(folder / name) for name in FILES[:-1]
        )
        with np.load(folder / FILES[-1]) as archive:
            self._tables: dict[str, Floats] = dict(archive)
        self._positions = lru_cache(8)(self._learnt_positions)

    def encode(self, picture: Image) -> Features:
        """The picture must have the size of a `Grid`."""
        grid = Grid(picture.shape[0] // CELL, picture.shape[1] // CELL)
        tokens = self._encoder.run(
            pixels=np.stack(cv2.split(picture))[None],
            order=grid.order(FINE),
            positions=self._positions(grid),
            cells=np.array([grid.rows * grid.columns], np.int64),
            groups=np.array([grid.groups], np.int64),
        )
        return Features(grid, *tokens)

    def prompt(
        self,
        features: Features,
        points: Sequence[tuple[float, float, Kind]],
        logits: Floats | None = None,
    ) -> Guesses:
        """From points, whose x and y go from 0 to 1, and perhaps the logits of an earlier mask."""
        places = fourier_places(np.array(points)[:, :2], self._tables["frequencies"])
        embedded = places + self._tables["point_kinds"][[kind for *_, kind in points]]
        return self._decode(features, features.coarse + self._tables["no_memory"], embedded, logits)

    def recall(
        self,
        features: Features,
        memories: Sequence[tuple[int, Memory]],
        pointers: Sequence[tuple[int, Floats]],
    ) -> Guesses:
        """From memories and object pointers, each with its age in steps.

        A keyframe's memory has age 0, and the others' go up to 6.
        """
        conditioned = self.condition(features, memories, pointers)
        return self._decode(features, conditioned, self._tables["no_point"][None], None)

    def condition(
        self,
        features: Features,
        memories: Sequence[tuple[int, Memory]],
        pointers: Sequence[tuple[int, Floats]],
    ) -> Floats:
        """The coarse tokens, once they have attended to the memories."""
        grid, tables = features.grid, self._tables
        # Sine encodings are of a token's far corner, and rotary ones of its near one.
        half = 0.5 / grid.size
        values, places, weights = map(np.concatenate, zip(*(m for _, m in memories), strict=True))
        ages = np.repeat([age for age, _ in memories], [len(m.values) for _, m in memories])
        keys = values + sine_places(places + half, MEMORY_CHANNELS) + tables["ages"][ages - 1]

        pieces = np.reshape([pointer for _, pointer in pointers], (-1, MEMORY_CHANNELS))
        when = sine_ages(np.array([age for age, _ in pointers]) / OLDEST_POINTER, CHANNELS)
        when = when @ tables["pointer_age_matrix"].T + tables["pointer_age_bias"]
        centres = grid.centres
        query_cos, query_sin = rotations((centres - half) * grid.size)
        key_cos, key_sin = rotations(
            np.pad((places - half) * grid.size, ((0, len(pieces)), (0, 0)))
        )
        (conditioned,) = self._attention.run(
            features=features.coarse + np.float32(0.1) * sine_places(centres + half, CHANNELS),
            keys=np.vstack([keys, pieces + when.repeat(CHANNELS // MEMORY_CHANNELS, axis=0)]),
            values=np.vstack([values, pieces]),
            log_weights=np.pad(np.log(weights), (0, len(pieces))),
            query_cos=query_cos,
            query_sin=query_sin,
            key_cos=key_cos,
            key_sin=key_sin,
        )
        return conditioned

    def memorise(self, features: Features, mask: Floats) -> Memory:
        """`mask` has a probability for each of the picture's pixels."""
        grid = features.grid
        plane = grid.to_plane(features.coarse, COARSE)
        (values,) = self._memoriser.run(features=plane[None], mask=mask[None, None])
        return Memory(values[grid.order(COARSE)], grid.centres, np.ones(len(values), np.float32))

    def pointer(self, features: Features, mask: Floats) -> Floats:
        """The object pointer of a mask that was given, not found."""
        blocks = mask.reshape(len(mask) // 4, 4, -1, 4)
        logits = np.einsum("yixj,ij->yx", blocks, self._tables["mask_kernel"])
        logits += self._tables["mask_bias"]
        guesses = self._decode(features, features.coarse, self._tables["no_point"][None], logits)
        return np.asarray(guesses.pointers[guesses.likeliest])

    def _decode(
        self, features: Features, image: Floats, points: Floats, logits: Floats | None
    ) -> Guesses:
        grid, dense = features.grid, self._tables["no_mask"]
        if logits is not None:
            (dense,) = self._mask_embedding.run(logits=grid.to_tokens(logits))
        masks, ious, pointers, presence = self._decoder.run(
            fine=features.fine,
            middle=features.middle,
            image=image + dense,
            places=fourier_places(grid.centres, self._tables["frequencies"]),
            prompts=np.vstack([points, self._tables["no_point"]]),
        )
        planes = np.stack([grid.to_plane(mask, FINE) for mask in masks])
        if presence < 0:
            pointers[:] = self._tables["no_object"]
        return Guesses(planes, ious[0], pointers, float(presence.item()))

    def _learnt_positions(self, grid: Grid) -> Floats:
        size = grid.columns * FINE, grid.rows * FINE
        background, cell = (np.moveaxis(self._tables[n], 0, -1) for n in ("background", "cell"))
        plane = np.asarray(cv2.resize(background, size, interpolation=cv2.INTER_CUBIC), np.float32)
        return grid.to_tokens(plane + np.tile(cell, (*grid, 1)))

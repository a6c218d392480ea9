"""Colour and texture histograms of superpixels, and their PCA. Fathi et al. 2011, section 3.2."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.sparse import csr_array

from rotowalk.arrays import Floats, Image, Ints, Sparse
from rotowalk.graph.compiled import compiled
from rotowalk.graph.edges import overlaps
from rotowalk.graph.superpixels import to_lab

COLOUR_WORDS = 128
TEXTURE_WORDS = 256
WORDS = COLOUR_WORDS + TEXTURE_WORDS
COMPONENTS = 64

COLOUR_BITS = 6
"""Colour words are looked up in a table with this many bits for each of red, green and blue."""

TEXTURE_STRIDE = 2
"""Filter responses are smooth, so one word serves a square of this many pixels a side."""

SAMPLES = 8000
"""Descriptors that each k-means is given."""


@dataclass(frozen=True, eq=False)
class Codebook:
    """The k-means centres to which pixels are quantised."""

    colours: Floats
    textures: Floats

    @classmethod
    def fit(cls, images: Sequence[Image]) -> Codebook:
        random = np.random.default_rng(0)
        cells, counts = np.unique(
            np.concatenate([_colour_cells(image).ravel() for image in images]), return_counts=True
        )
        # The square root gives a small object's colours their share of the words.
        chances = np.sqrt(counts) / np.sqrt(counts).sum()
        colours = _cell_colours(random.choice(cells, SAMPLES, p=chances))
        responses = np.concatenate([_texture(to_lab(image))[0] for image in images])
        textures = random.choice(responses, SAMPLES)
        return cls(_kmeans(colours, COLOUR_WORDS), _kmeans(textures, TEXTURE_WORDS))

    def words(self, image: Image, lab: Floats) -> Ints:
        """Each pixel's colour word and texture word, as (2, height, width)."""
        responses, shape = _texture(lab)
        texture = _nearest(responses, self.textures).reshape(shape)
        texture = texture.repeat(TEXTURE_STRIDE, 0).repeat(TEXTURE_STRIDE, 1)
        colour = self._colour_table[_colour_cells(image)]
        return np.stack([colour, texture[: colour.shape[0], : colour.shape[1]]])

    @cached_property
    def _colour_table(self) -> Ints:
        return _nearest(_cell_colours(np.arange(1 << 3 * COLOUR_BITS)), self.colours)


def histograms(superpixels: Ints, words: Ints) -> Sparse:
    """(superpixels, WORDS): a colour histogram and then a texture histogram, each summing to 1."""
    columns = words + np.array([0, COLOUR_WORDS], np.int32)[:, None, None]
    rows = np.stack([superpixels, superpixels])
    found = overlaps(rows, columns, np.zeros(rows.shape, np.float32))
    areas = np.bincount(superpixels.ravel()).astype(np.float32)
    shares = found.pixels / areas[found.first]
    return csr_array((shares, (found.first, found.second)), shape=(len(areas), WORDS))


def principal_axes(samples: Sparse) -> Floats:
    """(WORDS, COMPONENTS): the directions in which the square roots of histograms vary most."""
    _, vectors = np.linalg.eigh(np.cov(np.sqrt(samples.toarray()), rowvar=False))
    return np.ascontiguousarray(vectors[:, : -COMPONENTS - 1 : -1], np.float32)


def project(samples: Sparse, axes: Floats) -> Floats:
    """Histograms as points, whose distances approximate the Hellinger distance."""
    return np.asarray(samples.sqrt() @ axes)


def _colour_cells(image: Image) -> Ints:
    red, green, blue = np.moveaxis(image >> (8 - COLOUR_BITS), 2, 0).astype(np.int32)
    return np.asarray(red << 2 * COLOUR_BITS | green << COLOUR_BITS | blue)


def _cell_colours(cells: Ints) -> Floats:
    channels = np.stack(np.unravel_index(cells, (1 << COLOUR_BITS,) * 3), axis=1)
    middles = (channels + 0.5) * (1 << 8 - COLOUR_BITS)
    return to_lab(middles.astype(np.uint8)[None]).reshape(-1, 3)


def _texture(lab: Floats) -> tuple[Floats, tuple[int, ...]]:
    """Responses that do not turn with the object: edge and blob strength at three scales."""
    light = np.ascontiguousarray(lab[..., 0])
    responses = []
    for sigma in (0.7, 1.4, 2.8):
        smooth = cv2.GaussianBlur(light, (0, 0), sigma)
        dx, dy = (cv2.Sobel(smooth, -1, *axis, scale=sigma / 8) for axis in ((1, 0), (0, 1)))
        blob = cv2.Laplacian(smooth, -1, scale=sigma**2)
        responses += [r[::TEXTURE_STRIDE, ::TEXTURE_STRIDE] for r in (cv2.magnitude(dx, dy), blob)]
    stacked = np.stack(responses, axis=2)
    # Weber's law: a step from no contrast to some matters more than one from much to more.
    return np.arcsinh(stacked).reshape(-1, len(responses)), stacked.shape[:2]


def _kmeans(samples: Floats, count: int) -> Floats:
    cv2.setRNGSeed(1)
    rounds = (cv2.TERM_CRITERIA_MAX_ITER, 8, 0.0)
    labels = np.zeros(len(samples), np.int32)
    centres = cv2.kmeans(samples, count, labels, rounds, 1, cv2.KMEANS_PP_CENTERS)[2]
    return np.asarray(centres, np.float32)


@compiled
def _nearest(samples: Floats, centres: Floats) -> Ints:
    """Each sample's nearest centre. Blocks of samples fill the processor's vector registers."""
    block = 256
    words = np.empty(len(samples), np.uint8)
    for start in range(0, len(samples), block):
        columns = np.ascontiguousarray(samples[start : start + block].T)
        count = columns.shape[1]
        best, least = np.zeros(count, np.int32), np.full(count, np.inf, np.float32)
        distances = np.empty(count, np.float32)
        for word in range(len(centres)):
            distances[:] = 0
            for d in range(len(columns)):
                column, centre = columns[d], centres[word, d]
                for i in range(count):
                    distances[i] += (column[i] - centre) * (column[i] - centre)
            for i in range(count):
                best[i] = np.int32(word) if distances[i] < least[i] else best[i]
                least[i] = min(distances[i], least[i])
        words[start : start + block] = best
    return words

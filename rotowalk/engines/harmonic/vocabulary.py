"""The codebooks and the PCA of one video, fitted once on a sample of its frames."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import vstack
from threadpoolctl import threadpool_limits

from rotowalk.arrays import Floats
from rotowalk.engines.following.graphs import COMPACTNESS, SUPERPIXEL_SIDE
from rotowalk.engines.packing import pack, unpack
from rotowalk.engines.views import View
from rotowalk.graph.appearance import Codebook, histograms, principal_axes
from rotowalk.graph.superpixels import slic, to_lab
from rotowalk.masks import Box
from rotowalk.video.source import Video

VERSION = "harmonic 1"
"""In the names of cached entries. Count it up whenever they would come out differently."""

SAMPLE_FRAMES = 6
SAMPLE_PIXELS = 100_000
"""Of each sampled frame."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    codebook: Codebook
    axes: Floats

    def to_bytes(self) -> bytes:
        book = self.codebook
        return pack({"colours": book.colours, "textures": book.textures, "axes": self.axes})

    @classmethod
    def from_bytes(cls, data: bytes) -> Vocabulary:
        stored = unpack(data)
        return cls(Codebook(stored["colours"], stored["textures"]), stored["axes"])


def fit_vocabulary(video: Video) -> Generator[tuple[int, int], None, Vocabulary]:
    """Yields (done, total), and returns the same vocabulary for the same video every time."""
    info = video.info
    shrink = max(1.0, (info.width * info.height / SAMPLE_PIXELS) ** 0.5)
    whole = View(Box(0, 0, info.width, info.height), shrink)
    images = []
    for frame in np.linspace(0, info.frames - 1, SAMPLE_FRAMES, dtype=int):
        images.append(whole.cut(video.frame(int(frame))))
        yield len(images), SAMPLE_FRAMES + 1
    with threadpool_limits(1, "blas"):
        codebook = Codebook.fit(images)
        samples = [
            histograms(slic(lab, SUPERPIXEL_SIDE, COMPACTNESS), codebook.words(image, lab))[::4]
            for image, lab in zip(images, map(to_lab, images), strict=True)
        ]
        axes = principal_axes(vstack(samples))
    yield SAMPLE_FRAMES + 1, SAMPLE_FRAMES + 1
    return Vocabulary(codebook, axes)

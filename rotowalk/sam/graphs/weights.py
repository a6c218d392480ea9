"""The checkpoint's layers as arrays, and the algebra that merges neighbouring ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats

DEAD = 0.1
"""Of the usual size of a unit's weights."""


class Linear(NamedTuple):
    """x @ matrix + bias."""

    matrix: Floats
    bias: Floats

    def then(self, other: Linear) -> Linear:
        return Linear(self.matrix @ other.matrix, self.bias @ other.matrix + other.bias)

    def scaled(self, factors: Floats | float) -> Linear:
        return Linear(self.matrix * factors, self.bias * factors)

    def split(self, parts: int) -> list[Linear]:
        return list(
            map(Linear, np.hsplit(self.matrix, parts), np.split(self.bias, parts), strict=True)
        )


def without_dead(first: Linear, second: Linear) -> tuple[Linear, Linear]:
    """Without the units between two layers whose weights all but vanished in training."""
    sizes = np.linalg.norm(first.matrix, axis=0) * np.linalg.norm(second.matrix, axis=1)
    alive = sizes > DEAD * np.median(sizes)
    kept = Linear(first.matrix[:, alive], first.bias[alive])
    return kept, Linear(second.matrix[alive], second.bias)


@dataclass(frozen=True)
class Weights:
    """The tensors whose names begin with one prefix. `weights / "name"` goes one level down."""

    tensors: Mapping[str, Floats]
    prefix: str = ""

    def __truediv__(self, name: str | int) -> Weights:
        return Weights(self.tensors, f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Floats:
        return self.tensors[self.prefix + name]

    def __contains__(self, name: str | int) -> bool:
        return any(key.startswith(f"{self.prefix}{name}.") for key in self.tensors)

    def numbered(self, name: str) -> list[Weights]:
        layers: list[Weights] = []
        while len(layers) in self / name:
            layers.append(self / name / len(layers))
        return layers

    def linear(self, name: str | int) -> Linear:
        """Also a convolution whose kernel is its stride, on rows that each hold one patch."""
        weight = self[f"{name}.weight"]
        return Linear(np.moveaxis(weight, 1, -1).reshape(len(weight), -1).T, self[f"{name}.bias"])

    def upscaling(self, name: str) -> Linear:
        """A 2x2 transposed convolution. Each row of its result holds four places."""
        weight = self[f"{name}.weight"]
        matrix = np.moveaxis(weight, 1, -1).reshape(len(weight), -1)
        return Linear(matrix, np.tile(self[f"{name}.bias"], 4))

    def affine(self, name: str) -> Linear:
        """The scale and shift that end a layer norm."""
        return Linear(np.diag(self[f"{name}.weight"]), self[f"{name}.bias"])

"""The network's encodings of where a token lies, and when."""

import numpy as np

from rotowalk.arrays import Floats


def sine_places(points: Floats, channels: int) -> Floats:
    """The transformer's encoding of (x, y) rows from 0 to 1. Vaswani et al. 2017."""
    rates = (2 * np.pi * _falling_rates(channels // 4)).astype(np.float32)
    angles = points[:, ::-1, None] * rates
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(len(points), channels)


def sine_ages(ages: Floats, channels: int) -> Floats:
    angles = ages[:, None] * _falling_rates(channels // 4).repeat(2)
    return np.hstack([np.sin(angles), np.cos(angles)], dtype=np.float32)


def fourier_places(points: Floats, frequencies: Floats) -> Floats:
    """The decoder's encoding of (x, y) rows from 0 to 1. Tancik et al. 2020."""
    angles = (2 * np.pi * (2 * points - 1) @ frequencies).astype(np.float32)
    return np.hstack([np.sin(angles), np.cos(angles)])


def rotations(points: Floats) -> tuple[Floats, Floats]:
    """The cosines and sines of the rotary encoding, for (x, y) rows in coarse tokens."""
    angles = (points[:, :, None] * _falling_rates(64)).astype(np.float32).reshape(1, -1, 128)
    return np.cos(angles), np.sin(angles)


def _falling_rates(count: int) -> Floats:
    return np.asarray(10000 ** (-np.arange(count) / count), np.float32)

"""Named arrays as bytes, for caches and checkpoints. Nothing is pickled."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rotowalk.masks import Mask

type Arrays = Mapping[str, NDArray[Any]]


def pack(arrays: Arrays) -> bytes:
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> Arrays:
    with np.load(BytesIO(data)) as archive:
        return dict(archive)


def nest(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}/"
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def pack_mask(mask: Mask) -> NDArray[np.uint8]:
    return np.frombuffer(mask.to_bytes(), np.uint8)


def unpack_mask(array: NDArray[np.uint8]) -> Mask:
    return Mask.from_bytes(array.tobytes())

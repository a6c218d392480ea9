"""Several strings of bytes as one: the offset at which each ends, and then they themselves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

_END = np.dtype("<u4")


def joined(parts: Sequence[bytes]) -> bytes:
    """This is a stored form."""
    return b"".join([np.cumsum([*map(len, parts)]).astype(_END).tobytes(), *parts])


def split(parcel: bytes, count: int) -> list[bytes]:
    ends = np.frombuffer(parcel, _END, count)
    offsets = [ends.nbytes + end for end in (0, *ends.tolist())]
    return [parcel[start:stop] for start, stop in pairwise(offsets)]

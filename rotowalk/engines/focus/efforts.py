"""What a quality setting means to this engine."""

import math
from typing import NamedTuple


class Effort(NamedTuple):
    side: int
    """The network sees about as many pixels as a square of this side."""
    memories: int
    """Recent frames that it is told of, beside the keyframe."""
    reach: int
    """In tokens. Further than this from an object's boundary, its memories are thinned."""
    stride: int
    """The most frames from one that it sees to the next."""
    agreement: float
    """The IoU at which two masks that the flow brings to a frame save the network a look."""
    rough: float = 1.0
    """The IoU at which a rough look is enough, together with those masks."""
    detail: float = math.inf
    """On plain ground, an object is magnified only until it fills a square of this side."""
    flow_side: int = 256
    """Masks are carried on pictures with at most as many pixels as a square of this side."""
    spacing: int = 1
    """It remembers one look in this many. Each memory hands on its errors to the next."""
    ridges: float = 0.6
    """Coarse masks lose thin parts, so ridges in the log odds grow by this part of their height."""
    bias: float = 0.2
    """In log odds. The network draws coarse masks a little too tight."""
    aims: bool = True
    """The window is moved by the flow before it is cut."""


EFFORTS = {
    "fast": Effort(
        side=320, memories=1, reach=0, stride=8, agreement=0.72, detail=40, flow_side=160
    ),
    "balanced": Effort(
        side=448, memories=2, reach=0, stride=8, agreement=0.92, rough=0.84, spacing=2
    ),
    "best": Effort(
        side=896, memories=4, reach=1, stride=1, agreement=1.0, spacing=3, ridges=0.5, bias=0
    ),
}

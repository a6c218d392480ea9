"""An engine that costs nothing, which shows what everything around an engine costs."""

from collections.abc import Iterator

from rotowalk.cache import Cache
from rotowalk.engines.engine import Result, Span, Step
from rotowalk.engines.packing import Arrays
from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask
from rotowalk.video.source import Video


class TrivialEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        return prompt.inside or Mask.empty()

    def anticipate(self, frame: int, base: Mask | None) -> None:
        pass

    def prepare(self) -> Iterator[tuple[int, int]]:
        return iter(())

    def front(self, span: Span) -> _Thresholding:
        return _Thresholding(self._video)


class _Thresholding:
    """The one object is whatever is dark."""

    def __init__(self, video: Video) -> None:
        self._video = video

    def advance(self, frames: range) -> list[Step]:
        mask = Mask.from_array(self._video.frame(frames[0])[..., 0] < 60)
        return [Step(frames[0], (Result(1, mask, 0.9, 10.0),))]

    def save(self) -> Arrays:
        return {}

    def restore(self, saved: Arrays) -> None:
        pass

    def close(self) -> None:
        pass

"""The `focus` engine."""

from collections.abc import Iterator

from rotowalk.cache import Cache
from rotowalk.engines.engine import Front, Span
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.front import FocusFront
from rotowalk.engines.focus.outliner import FocusOutliner
from rotowalk.video.source import Video


class FocusEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video
        self._effort = EFFORTS[quality]
        outliner = FocusOutliner(video)
        self.outline, self.anticipate = outliner.outline, outliner.anticipate

    def prepare(self) -> Iterator[tuple[int, int]]:
        """Its windows depend on the masks, so nothing can be computed before tracking."""
        return iter(())

    def front(self, span: Span) -> Front:
        return FocusFront(self._video, self._effort, span)

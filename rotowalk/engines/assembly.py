"""An engine with what every engine gets around it: resting, and refinement if it is asked for."""

from collections.abc import Callable
from pkgutil import resolve_name

from rotowalk.engines.engine import Engine, Front, Span
from rotowalk.engines.recent import RecentFrames
from rotowalk.engines.resting import RestingFront
from rotowalk.video.source import Video


class AssembledEngine:
    def __init__(self, video: Video, create: Callable[[Video], Engine], refine: bool) -> None:
        self._recent = RecentFrames(video)
        # Its module is slow to import.
        self._refined = refine and resolve_name("rotowalk.engines.refine.front:RefinedFront")
        # Outlining reads each frame once, so it need not keep any.
        outliner, self._tracker = create(video), create(self._recent)
        self.outline, self.anticipate = outliner.outline, outliner.anticipate
        self.prepare = self._tracker.prepare

    def front(self, span: Span) -> Front:
        front = self._tracker.front(span)
        if self._refined:
            front = self._refined(self._recent, span.seed, front)
        return RestingFront(self._recent, front)

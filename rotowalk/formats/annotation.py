"""What an export is made from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from rotowalk.arrays import Labels
from rotowalk.video.source import Video


@dataclass(frozen=True)
class Annotation:
    video: Video
    frames: range
    """In the video's own numbering."""
    labels: Callable[[], Iterator[Labels]]
    """Gives one picture for each of `frames`, in order. It may compute them as it goes."""
    colours: Mapping[int, str] = field(default_factory=dict)
    """As #RRGGBB, those of the objects that do not have their number's."""

    def numbered(self) -> Iterator[tuple[int, Labels]]:
        return zip(self.frames, self.labels(), strict=True)

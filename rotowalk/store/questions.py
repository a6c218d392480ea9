"""What the server asks a worker while a person waits. Questions have no row: they are not jobs."""

from enum import StrEnum
from typing import Any, ClassVar, Protocol

from pydantic import BaseModel, TypeAdapter


class Topic(StrEnum):
    """Each has its own line to a worker, so that frames never wait behind a click."""

    PICTURE = "picture"
    OUTLINE = "outline"


class Question(BaseModel):
    topic: ClassVar[Topic]
    video_id: str
    frame: int


class PictureQuestion(Question):
    """Answered with a parcel of JPEGs: those of the `earlier` frames, and then that of `frame`."""

    topic = Topic.PICTURE
    earlier: list[int] = []
    max_side: int | None


class SuperpixelQuestion(Question):
    """Answered with each pixel's number as a little-endian uint16, deflated."""

    topic = Topic.OUTLINE
    side: int


class OutlineQuestion(Question):
    """Answered with the bytes of a mask."""

    topic = Topic.OUTLINE
    engine: str
    quality: str
    prompt: dict[str, Any]
    ahead: bool = False
    """No click has come yet: the worker gets ready for one, and answers with nothing."""


AnyQuestion = TypeAdapter[Question](PictureQuestion | SuperpixelQuestion | OutlineQuestion)


class Runner(Protocol):
    """The server's side of a runner. While it is open, it also sees that queued jobs are run."""

    def workers(self) -> int:
        """How many are alive. Raises NoWorker if they cannot be reached."""

    def ask(self, question: Question) -> bytes:
        """Wait for the answer. Raises what the worker raised, or NoWorker."""

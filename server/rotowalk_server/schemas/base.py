"""What the other schemas are made of."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from rotowalk import ranges
from rotowalk.attributes import PLAIN_TEXT
from rotowalk.masks import MAX_OBJECT

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255, pattern=PLAIN_TEXT),
]
ObjectNumber = Annotated[int, Field(ge=1, le=MAX_OBJECT)]
FrameNumber = Annotated[int, Field(ge=0, lt=ranges.END // 2)]
Step = Annotated[int, Field(ge=1, le=100_000, description="It covers every n-th frame.")]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Ranges = Annotated[list[tuple[int, int]], Field(description="[start, stop) pairs of frames.")]

STOPPING = "The frame that it stops before. With null it goes on to the video's end."
REFINING = "Fit each tracked outline to the picture's pixels."


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Body(BaseModel):
    # Limiting a string also makes pydantic refuse a lone surrogate, which no database takes.
    model_config = ConfigDict(extra="forbid", str_max_length=255)


class Items[Item](Answer):
    items: list[Item]


class Page[Item](Items[Item]):
    next_cursor: str | None


class Health(Answer):
    status: str

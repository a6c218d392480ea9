"""What a person can ask of an export, the same in every interface."""

from typing import Annotated, Self, TypedDict

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rotowalk import ranges
from rotowalk.attributes import PLAIN_TEXT
from rotowalk.errors import BadInput, FrameOutOfRange
from rotowalk.formats import DEFAULT_FORMAT, FORMATS, Format, find_format
from rotowalk.masks import MAX_OBJECT

_Frame = Annotated[int, Field(ge=0, lt=ranges.END)]
_Share = Annotated[float, Field(ge=0, le=1e6)]


class Choices(TypedDict, total=False):
    """The options but the format, as keyword arguments."""

    images: bool
    start: int
    stop: int | None
    every: int
    objects: list[int] | None
    scale: float | None
    unit: str | None


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: str = Field(DEFAULT_FORMAT, max_length=255, examples=list(FORMATS))
    images: bool = Field(False, description="Add the labelled frames, in a format for training.")
    start: _Frame = 0
    stop: _Frame | None = Field(None, description="The frame that it stops before.")
    every: int = Field(1, ge=1, le=10**6, description="Keep every n-th of the labelled frames.")
    objects: list[Annotated[int, Field(ge=1, le=MAX_OBJECT)]] | None = Field(
        None, min_length=1, max_length=MAX_OBJECT, description="Only these."
    )
    scale: float | None = Field(
        None, ge=1e-12, le=1e12, description="For `csv`: the length of a pixel, in `unit`."
    )
    unit: str | None = Field(None, pattern=PLAIN_TEXT, min_length=1, max_length=20, examples=["mm"])

    @classmethod
    def checked(cls, **given: object) -> Self:
        try:
            options = cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            name, value = first["loc"][0], first["input"]
            raise BadInput(f"{name} cannot be {value!r}: {first['msg']}") from error
        options.check()
        return options

    @property
    def form(self) -> Format:
        return find_format(self.format)

    def check(self) -> None:
        """Raise unless they go together."""
        if not self.form.trains and self.images:
            training = ", ".join(name for name, each in FORMATS.items() if each.trains)
            raise BadInput(f"{self.format} cannot include images: only {training} can")
        if (self.scale is None) != (self.unit is None):
            raise BadInput("give both a scale and its unit, such as 0.25 and mm for each pixel")
        if self.scale and self.format != "csv":
            raise BadInput(f"{self.format} is always in pixels: only csv takes a scale")

    def among(self, frames: range) -> range:
        """Those that are wanted of the frames that were labelled."""
        chosen = ranges.among(frames, self.start, ranges.END if self.stop is None else self.stop)
        if not chosen:
            until = "on" if self.stop is None else f"to before {self.stop}"
            raise FrameOutOfRange(f"there is no labelled frame from {self.start} {until}")
        return chosen[:: self.every]

    def suffix(self, project: bool = False) -> str | None:
        """The extension of the export, or None where it is a folder."""
        return None if project or self.images else self.form.suffix


class ProjectOptions(Options):
    split: tuple[_Share, _Share, _Share] = Field(
        (1, 0, 0), description="The shares of the videos for train, val and test."
    )
    skip_unfinished: bool = Field(
        False, description="Leave out videos with stale or missing masks, where it would fail."
    )

    unapproved: bool = Field(
        False, description="Where the project uses review, also take what is not approved."
    )

    def check(self) -> None:
        super().check()
        if not any(self.split):
            raise BadInput("the split must give a share to train, val or test, as in 80, 10, 10")

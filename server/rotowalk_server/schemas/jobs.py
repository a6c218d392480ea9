"""Jobs, and what they can be asked for."""

from datetime import datetime

from pydantic import Field

from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, QUALITIES, check_engine
from rotowalk.formats.options import Options
from rotowalk.store import sessions
from rotowalk.store.states import JobKind, JobState
from rotowalk_server.schemas.base import REFINING, Answer, Name, Ranges


class ImportedObject(Answer):
    number: int
    name: str
    category: str | None
    attributes: list[str]
    masks: int
    boxes: int
    absent: Ranges


class Report(Answer):
    format: str | None = Field(None, description="That an import found its file to be in.")
    objects: list[ImportedObject] = Field([])
    notes: list[str] = Field([], description="What an import drops, flattens or assumes.")
    left_out: dict[str, str] = Field({}, description="Why videos are not in a project's export.")


class Job(Answer):
    id: str
    kind: JobKind
    state: JobState
    done: int
    total: int
    error: str | None
    project_id: str
    video_id: str | None
    session_id: str | None
    format: str | None
    report: Report | None
    created_at: datetime
    ended_at: datetime | None


class Engine(Answer):
    name: str
    description: str


class Format(Answer):
    name: str
    description: str
    trains: bool = Field(description="It can include the frames as images.")


class Segmenting(Options):
    name: Name = "video"
    project_id: str | None = None
    click: list[str] = Field([], max_length=1000, description="FRAME:X,Y[:OBJECT]")
    box: list[str] = Field([], max_length=1000, description="FRAME:X0,Y0,X1,Y1[:OBJECT]")
    engine: str = Field(DEFAULT_ENGINE, examples=list(ENGINES))
    quality: str = Field(DEFAULT_QUALITY, examples=list(QUALITIES))
    refine: bool = Field(False, description=REFINING)

    def options(self) -> Options:
        return Options.checked(**self.model_dump(include=set(Options.model_fields)))

    def setup(self) -> sessions.Setup:
        check_engine(self.engine, self.quality)
        return sessions.Setup(self.engine, self.quality, self.refine, self.start, self.stop)

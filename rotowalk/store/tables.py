"""The rows. Any change here needs a migration. Times are seconds since 1970, UTC."""

import secrets
import time
from typing import Annotated, Any

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


def new_id() -> str:
    """Ids sort by age, so the last id of a page is the cursor for the next."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"


Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
Now = Annotated[float, mapped_column(default=time.time)]
Count = Annotated[int, mapped_column(default=0)]
Flag = Annotated[bool, mapped_column(default=False, index=True)]
Moment = Annotated[float | None, mapped_column(index=True)]
Pairs = Annotated[list[Any], mapped_column(JSON, default=list)]
SessionKey = Annotated[str, mapped_column(ForeignKey("sessions.id"), primary_key=True)]
JobKey = Annotated[str, mapped_column(ForeignKey("jobs.id"), primary_key=True)]


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {str: Text, float: Double}  # noqa: RUF012


class UserRow(Row):
    __tablename__ = "users"
    id: Mapped[Id]
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(index=True, unique=True)
    """As signing in compares it."""
    is_owner: Mapped[bool] = mapped_column(default=False)
    password: Mapped[str | None]
    """Its Argon2 hash."""
    created_at: Mapped[Now]
    signed_in_at: Mapped[float | None]


class AttemptRow(Row):
    """A password that was tried and was wrong, or is being checked."""

    __tablename__ = "attempts"
    id: Mapped[Id]
    name: Mapped[str] = mapped_column(index=True)
    """A hash, since people type passwords into the wrong field."""
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Now]


class CredentialRow(Row):
    """An API token, a browser's cookie or a sign-in code. The secret itself is never kept."""

    __tablename__ = "credentials"
    digest: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    name: Mapped[str | None]
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    expires_at: Mapped[float | None]


class ProjectRow(Row):
    __tablename__ = "projects"
    id: Mapped[Id]
    name: Mapped[str]
    owner_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    """Who made it."""
    classes: Mapped[list[str]] = mapped_column(JSON, default=list)
    review: Mapped[bool] = mapped_column(default=False)
    """Its export holds only approved sessions, unless asked otherwise."""
    created_at: Mapped[Now]


class MemberRow(Row):
    __tablename__ = "members"
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"), primary_key=True)
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    role: Mapped[str]


class InvitationRow(Row):
    __tablename__ = "invitations"
    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(index=True)
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id"))
    role: Mapped[str]
    inviter_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    expires_at: Mapped[float]


class VideoRow(Row):
    __tablename__ = "videos"
    __table_args__ = (Index(None, "project_id", "id"),)
    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    folded_name: Mapped[str]
    """As a search compares it."""
    status: Mapped[str]
    error: Mapped[str | None]
    frames: Mapped[Count]
    width: Mapped[int | None]
    height: Mapped[int | None]
    fps: Mapped[float | None]
    ended_early: Mapped[bool] = mapped_column(default=False)
    path: Mapped[str | None]
    """Where it lies, if it was added in place."""
    stamp: Mapped[str | None]
    """The size and time of change with which that was last found to be the same."""
    sha256: Mapped[str | None]
    job_id: Mapped[str] = mapped_column(default=new_id)
    created_at: Mapped[Now]
    trashed_at: Mapped[Moment]
    deleted: Mapped[Flag]
    """It has left the trash for good, and waits for the sweeper."""
    frame_index: Mapped[bytes | None] = mapped_column(deferred=True)


class UploadRow(Row):
    """A video that arrives in parts. When it is whole, the video has the same id."""

    __tablename__ = "uploads"
    id: Mapped[Id]
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"), index=True)
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    fingerprint: Mapped[str | None]
    size: Mapped[int] = mapped_column(BigInteger)
    received: Mapped[int] = mapped_column(BigInteger, default=0)
    expires_at: Mapped[float] = mapped_column(index=True)


class SessionRow(Row):
    __tablename__ = "sessions"
    id: Mapped[Id]
    video_id: Mapped[str] = mapped_column(ForeignKey("videos.id"), index=True)
    video: Mapped[VideoRow] = relationship(viewonly=True)
    engine: Mapped[str]
    quality: Mapped[str]
    refine: Mapped[bool]
    start: Mapped[Count]
    stop: Mapped[int | None]
    step: Mapped[int] = mapped_column(default=1)
    """The frames that it covers. Without a stop, they go on to the video's end."""
    epoch: Mapped[Count]
    """Rises whenever the present masks must stay readable: see `chunks.pin`."""
    revision: Mapped[Count]
    """The length of the log of edits."""
    saves: Mapped[Count]
    """How many times computed masks have been saved."""
    status: Mapped[str] = mapped_column(default="open", index=True)
    assignee_id: Mapped[str | None] = mapped_column(ForeignKey("users.id"), index=True)
    reviewer_id: Mapped[str | None] = mapped_column(ForeignKey("users.id"))
    """Who has taken it up since it was submitted."""
    clicks: Mapped[Count]
    seconds: Mapped[float] = mapped_column(default=0)
    edited_at: Mapped[float | None]
    """With the two before it, the work that has gone into it: see `log.append`."""
    discussion: Mapped[Count]
    """Rises whenever a comment is added or changed."""
    created_at: Mapped[Now]
    trashed_at: Mapped[Moment]
    deleted: Mapped[Flag]
    """It has left the trash for good, and waits for the sweeper."""


class EditRow(Row):
    """One entry of a session's log. Entries are only ever added."""

    __tablename__ = "edits"
    __table_args__ = (Index(None, "session_id", "epoch"),)
    session_id: Mapped[SessionKey]
    revision: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    author_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[Now]
    undo: Mapped[int | None]
    """The entry that an undo just after this one reverses."""
    redo: Mapped[int | None]
    """The entry, itself an undo, that a redo just after this one reverses."""
    changes: Mapped[list[Any]] = mapped_column(JSON)
    """Each `log.Change`, as a list."""
    snapshots: Mapped[list[Any]] = mapped_column(JSON)
    """Each `tracks.Snapshot`, as a list."""
    epoch: Mapped[int | None]
    """In which the masks of those snapshots can be read."""
    note: Mapped[str | None]


class CommentRow(Row):
    __tablename__ = "comments"
    id: Mapped[Id]
    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id"), index=True)
    author_id: Mapped[str] = mapped_column(ForeignKey("users.id"))
    text: Mapped[str]
    frame: Mapped[int]
    x: Mapped[int | None]
    y: Mapped[int | None]
    resolved: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Now]


class DrawingRow(Row):
    """A mask that a person made, with the prompt that made it. Never changed, so undo can point."""

    __tablename__ = "drawings"
    id: Mapped[int] = mapped_column(primary_key=True)
    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id"), index=True)
    mask: Mapped[bytes]
    prompt: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    confirmed: Mapped[bool] = mapped_column(default=False)
    """It is a computed mask that the person agreed with."""


class ObjectRow(Row):
    """An object as the log has left it, and the ranges of frames that have a computed mask."""

    __tablename__ = "objects"
    session_id: Mapped[SessionKey]
    number: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    category: Mapped[str | None]
    colour: Mapped[str | None]
    attributes: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    frame_attributes: Mapped[list[Any]] = mapped_column(JSON, default=list)
    """Each `attributes.FrameAttribute`, as a list."""
    locked: Mapped[Pairs]
    absent: Mapped[Pairs]
    dismissed: Mapped[Pairs]
    computed: Mapped[Pairs]
    fresh: Mapped[Pairs]
    reusable: Mapped[Pairs]


class KeyframeRow(Row):
    """A keyframe as the log has left it."""

    __tablename__ = "keyframes"
    session_id: Mapped[SessionKey]
    frame: Mapped[int] = mapped_column(primary_key=True)
    object: Mapped[int] = mapped_column(primary_key=True)
    drawing_id: Mapped[int] = mapped_column(ForeignKey("drawings.id"), index=True)


class ChunkRow(Row):
    """One object's computed masks in one block of frames. It is replaced, never changed."""

    __tablename__ = "chunks"
    __table_args__ = (Index(None, "session_id", "block", "object", "died", "born"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    session_id: Mapped[str] = mapped_column(ForeignKey("sessions.id"))
    block: Mapped[int]
    object: Mapped[int]
    born: Mapped[int]
    died: Mapped[int | None]
    """The epochs in which it was written and replaced."""
    readings: Mapped[bytes]
    masks: Mapped[bytes]
    heats: Mapped[bytes | None]


class AppraisalRow(Row):
    """What the guide last made of a session. It can always be worked out again."""

    __tablename__ = "appraisals"
    session_id: Mapped[SessionKey]
    version: Mapped[int]
    """Rises with each edit, each save of masks, and each frame that is read."""
    stage: Mapped[str]
    quality: Mapped[float | None]
    worth: Mapped[float] = mapped_column(index=True)
    """The score of its best suggestion."""
    suggestions: Mapped[list[Any]] = mapped_column(JSON, deferred=True)


class JobRow(Row):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "user_id", "started_at"),)
    id: Mapped[Id]
    kind: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)
    project_id: Mapped[str] = mapped_column(ForeignKey("projects.id"), index=True)
    video_id: Mapped[str | None] = mapped_column(ForeignKey("videos.id"), index=True)
    session_id: Mapped[str | None] = mapped_column(ForeignKey("sessions.id"), index=True)
    user_id: Mapped[str | None] = mapped_column(ForeignKey("users.id"))
    """Who asked for it."""
    revision: Mapped[Count]
    """The revision of the session that it works from."""
    scope: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """[object, ranges] for each that a propagation was asked for. Without it, it does all."""
    setting: Mapped[str | None]
    masks: Mapped[int] = mapped_column(BigInteger, default=0)
    seconds: Mapped[float] = mapped_column(default=0)
    """A propagation's pace: its engine's settings, the masks it has computed, and in how long."""
    format: Mapped[str | None]
    options: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """What an export or an import was asked for with."""
    prompts: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """[frame, object, prompt] for each that a propagation has yet to outline."""
    report: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int] = mapped_column(BigInteger, default=0)
    error: Mapped[str | None]
    attempt: Mapped[Count]
    """Rises with each claim. A write from any other attempt is refused."""
    losses: Mapped[Count]
    """Attempts that died since the job last saved a checkpoint."""
    worker: Mapped[str | None]
    lease_until: Mapped[float | None]
    seen_at: Mapped[float | None]
    """When its worker was last known to be alive."""
    started_at: Mapped[float | None]
    """When its latest attempt began."""
    created_at: Mapped[Now]
    queued_at: Mapped[Now]
    ended_at: Mapped[float | None]


class PlanRow(Row):
    """What an unfinished job or a cancelled propagation began with, and how far it has come."""

    __tablename__ = "plans"
    job_id: Mapped[JobKey]
    session_id: Mapped[SessionKey] = mapped_column(index=True)
    setup: Mapped[dict[str, Any]] = mapped_column(JSON)
    """The session's revision, engine, quality and refinement."""
    keyframes: Mapped[list[Any]] = mapped_column(JSON)
    """[frame, object, drawing id], oldest first."""
    objects: Mapped[list[Any]] = mapped_column(JSON)
    """For each, its `description`, and its `settled` and `reusable` ranges."""
    frames: Mapped[list[int]] = mapped_column(JSON)
    """Start, stop and step."""
    epoch: Mapped[int]
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    checkpoint: Mapped[bytes | None]


class ExpiryRow(Row):
    """A blob that the sweeper deletes when its time comes."""

    __tablename__ = "expiries"
    key: Mapped[str] = mapped_column(primary_key=True)
    due: Mapped[float] = mapped_column(index=True)
    swept: Mapped[bool]
    """It has been deleted once."""


class ReceiptRow(Row):
    """A write that was done under an idempotency key."""

    __tablename__ = "receipts"
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    result: Mapped[str]
    created_at: Mapped[Now] = mapped_column(index=True)

"""The stored names of kinds and states."""

from enum import StrEnum


class VideoStatus(StrEnum):
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"


class JobKind(StrEnum):
    INGEST = "ingest"
    GRAPH = "graph"
    PROPAGATE = "propagate"
    EXPORT = "export"
    COPY = "copy"
    DOWNLOAD = "download"
    PREVIEW = "preview"
    IMPORT = "import"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Stage(StrEnum):
    """How far the work on a session has come."""

    EMPTY = "empty"
    MARKED = "marked"
    TRACKING = "tracking"
    TRACKED = "tracked"


class Role(StrEnum):
    """In a project. Each may do all that those before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def covers(self, other: Role) -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Status(StrEnum):
    """Where a session is in its review."""

    OPEN = "open"
    SUBMITTED = "submitted"
    RETURNED = "returned"
    APPROVED = "approved"


class EditKind(StrEnum):
    MARK = "mark"
    UNMARK = "unmark"
    NAME = "name"
    REMOVE = "remove"
    CONFIRM = "confirm"
    DISMISS = "dismiss"
    LOCK = "lock"
    ABSENCE = "absence"
    CLEAR = "clear"
    ATTRIBUTE = "attribute"
    SWAP = "swap"
    SPLIT = "split"
    MERGE = "merge"
    SETTINGS = "settings"
    RANGE = "range"
    IMPORT = "import"
    RESTORE = "restore"
    ASSIGN = "assign"
    SUBMIT = "submit"
    WITHDRAW = "withdraw"
    APPROVE = "approve"
    SEND_BACK = "send_back"
    UNDO = "undo"
    REDO = "redo"

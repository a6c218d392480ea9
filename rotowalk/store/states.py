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
    UNDO = "undo"
    REDO = "redo"

"""The errors that a person can act on. Each has a message that names the cause."""


class RotowalkError(Exception):
    """The root of the tree. `code` is a stable name for programs."""

    code = "error"


class BadInput(RotowalkError):
    """A file or a value cannot be used as it is."""

    code = "bad_input"


class BadVideo(BadInput):
    code = "bad_video"


class BadMask(BadInput):
    code = "bad_mask"


class BadAnnotations(BadInput):
    code = "bad_annotations"


class InvalidRequest(BadInput):
    code = "invalid_request"


class BadDestination(BadInput):
    code = "bad_destination"


class BadPrompt(BadInput):
    code = "bad_prompt"


class FrameOutOfRange(BadInput):
    code = "frame_out_of_range"


class NoKeyframe(BadInput):
    code = "no_keyframe"

    def __init__(
        self, message: str = "there is no keyframe to track from: mark an object on a frame first"
    ) -> None:
        super().__init__(message)


class TooLarge(BadInput):
    code = "too_large"


class NoModel(RotowalkError):
    """An engine's weights are not on this machine, and could not be brought here."""

    code = "no_model"


class CannotStart(RotowalkError):
    """A setting names something that cannot be reached or used."""

    code = "cannot_start"


class Unauthorized(RotowalkError):
    code = "unauthorized"


class Forbidden(RotowalkError):
    code = "forbidden"


class NotFound(RotowalkError):
    code = "not_found"


class Expired(NotFound):
    code = "expired"


class Conflict(RotowalkError):
    """The request is sound, but not in the present state of things."""

    code = "conflict"


class NotReady(Conflict):
    code = "not_ready"


class VideoFailed(Conflict):
    code = "video_failed"


class NotTracked(Conflict):
    code = "not_tracked"


class Locked(Conflict):
    code = "locked"


class NothingToReverse(Conflict):
    code = "nothing_to_reverse"


class EditConflict(RotowalkError):
    code = "edit_conflict"


class KeyReused(BadInput):
    code = "idempotency_key_reused"


class TooManyAttempts(RotowalkError):
    code = "too_many_attempts"


class Unavailable(RotowalkError):
    """A part of the service is away. The same request can succeed later."""

    code = "unavailable"


class NoWorker(Unavailable):
    code = "no_worker"


class WorkerFailed(RotowalkError):
    code = "worker_failed"


class StorageFailed(RotowalkError):
    code = "storage_failed"


class SourceChanged(Conflict):
    """A video that was added in place is no longer where or what it was."""

    code = "source_changed"


class JobFailed(RotowalkError):
    code = "job_failed"


class Unreachable(Unavailable):
    """The client got no answer from a Rotowalk server."""

    code = "unreachable"


def error_for(code: str, message: str) -> RotowalkError:
    """The error that another process has reported. It keeps its code even if that is new."""
    kinds = [RotowalkError]
    for kind in kinds:
        if kind.code == code:
            return kind(message)
        kinds += kind.__subclasses__()
    error = RotowalkError(message)
    error.code = code
    return error

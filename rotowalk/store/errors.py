"""What can go wrong in the service, beyond bad input."""

from rotowalk.errors import BadInput, RotowalkError


class CannotStart(RotowalkError):
    """A setting names something that cannot be reached or used."""

    code = "cannot_start"


class Unauthorized(RotowalkError):
    code = "unauthorized"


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


class NoWorker(RotowalkError):
    code = "no_worker"


class WorkerFailed(RotowalkError):
    code = "worker_failed"


class StorageFailed(RotowalkError):
    code = "storage_failed"

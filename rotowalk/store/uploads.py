"""Uploads that arrive in parts, and so can go on after a break."""

import time

from sqlalchemy import select

from rotowalk.errors import BadInput, Conflict, NotFound
from rotowalk.store import blobs, videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.tables import UploadRow

PART = 8 * 2**20
"""Bytes in each part but the last."""

KEPT_SECONDS = 7 * 24 * 3600
"""After its latest part."""


def begin(
    db: Transaction, user_id: str, project_id: str, name: str, size: int, fingerprint: str | None
) -> UploadRow:
    """With a fingerprint, an unfinished upload of the same file is taken up again."""
    said = {"user_id": user_id, "project_id": project_id, "name": name, "size": size}
    earlier = select(UploadRow).filter_by(**said, fingerprint=fingerprint)
    earlier = earlier.where(UploadRow.received < size, UploadRow.expires_at > time.time())
    upload = db.scalar(earlier.limit(1)) if fingerprint else None
    upload = upload or add(db, UploadRow(**said, fingerprint=fingerprint, expires_at=0))
    _renew(db, upload)
    return upload


def get(db: Transaction, upload_id: str, user_id: str, *, lock: bool = False) -> UploadRow:
    upload = db.get(UploadRow, upload_id, with_for_update=lock)
    if upload is None or upload.user_id != user_id or upload.expires_at <= time.time():
        raise NotFound(f"there is no upload with the id {upload_id!r}")
    return upload


def is_next(upload: UploadRow, offset: int, length: int) -> bool:
    """False for a part that has arrived before."""
    if offset % PART or offset > upload.received or offset >= upload.size:
        raise Conflict(f"the next part begins at byte {upload.received}, not at {offset}")
    if length != (expected := min(PART, upload.size - offset)):
        raise BadInput(f"the part at byte {offset} must have {expected} bytes, not {length}")
    return offset == upload.received


def advance(db: Transaction, upload: UploadRow, offset: int, length: int) -> None:
    """Once the part is stored. The last one makes the video."""
    if is_next(upload, offset, length):
        upload.received += length
        _renew(db, upload)
        if upload.received == upload.size:
            videos.create(db, upload.id, upload.project_id, upload.name)


def abandon(db: Transaction, upload: UploadRow) -> None:
    if upload.received < upload.size:
        blobs.expire(db, blobs.video_key(upload.id))
    db.delete(upload)


def _renew(db: Transaction, upload: UploadRow) -> None:
    upload.expires_at = time.time() + KEPT_SECONDS
    blobs.expire(db, blobs.video_key(upload.id), KEPT_SECONDS)

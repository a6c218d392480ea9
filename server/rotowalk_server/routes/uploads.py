"""Ways to bring a large video: in parts, or from a folder that the server can read."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from rotowalk.store import blobs, places, projects, uploads
from rotowalk.store.database import Transaction
from rotowalk.store.states import Role
from rotowalk_server.context import TheCaller, TheProject, TheStore, TheWriter
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import FILE_BODY
from rotowalk_server.schemas.base import Items
from rotowalk_server.schemas.videos import File, NewUpload, ServerPath, Upload

router = APIRouter(tags=["videos"])


@router.post("/uploads", status_code=201)
def begin_upload(
    body: NewUpload, writer: TheWriter, project_id: TheProject, user: TheCaller
) -> Upload:
    writer.store.settings.limits.check_bytes(body.size)

    def begin(db: Transaction) -> str:
        upload = uploads.begin(db, user.id, project_id, body.name, body.size, body.fingerprint)
        writer.store.blobs.check_room(upload.size - upload.received)
        return upload.id

    return get_upload(writer.once(begin, body), writer.store, user)


@router.get("/uploads/{upload_id}")
def get_upload(upload_id: str, store: TheStore, user: TheCaller) -> Upload:
    with store.reading() as db:
        return Upload.model_validate(uploads.get(db, upload_id, user.id))


async def _part(request: Request) -> bytes:
    allow_body(request, uploads.PART)
    return await request.body()


@router.put("/uploads/{upload_id}", openapi_extra=FILE_BODY)
def put_part(
    upload_id: str,
    offset: Annotated[int, Query(ge=0, description="Of its first byte.")],
    part: Annotated[bytes, Depends(_part)],
    store: TheStore,
    user: TheCaller,
) -> Upload:
    """Send the next part. To send one again does no harm."""
    with store.reading() as db:
        upload = uploads.get(db, upload_id, user.id)
        projects.choose(db, user.id, upload.project_id, Role.ANNOTATOR)
        is_next = uploads.is_next(upload, offset, len(part))
    if is_next:
        store.blobs.put_part(blobs.video_key(upload_id), offset, part)
    with store.writing(user.id) as db:
        upload = uploads.get(db, upload_id, user.id, lock=True)
        uploads.advance(db, upload, offset, len(part))
    return Upload.model_validate(upload)


@router.delete("/uploads/{upload_id}", status_code=204)
def abandon_upload(upload_id: str, store: TheStore, user: TheCaller) -> None:
    with store.writing() as db:
        uploads.abandon(db, uploads.get(db, upload_id, user.id, lock=True))


@router.get("/files")
def list_files(store: TheStore, path: ServerPath | None = None) -> Items[File]:
    """The folders from which videos can be added in place, or what one of them holds."""
    return Items(items=[*map(File.model_validate, places.entries(store.settings, path))])

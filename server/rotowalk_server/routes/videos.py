import zlib
from collections.abc import AsyncIterator, Sequence
from typing import Annotated

import anyio
from anyio import to_thread
from fastapi import APIRouter, Query, Request

from rotowalk.errors import BadVideo
from rotowalk.store import accounts, appraisals, blobs, trash, videos
from rotowalk.store.chores import repeating
from rotowalk.store.database import Transaction
from rotowalk.store.store import Store
from rotowalk.store.tables import VideoRow, new_id
from rotowalk.video.demo import DEMO_CLIP
from rotowalk_server.context import ThePaging, TheStore, TheWriter, Writer
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import binary
from rotowalk_server.schemas import Name, Naming, Page, Video

router = APIRouter(prefix="/videos", tags=["videos"])


@router.post("", status_code=201, openapi_extra={"requestBody": binary("application/octet-stream")})
async def upload_video(
    request: Request, writer: TheWriter, name: Name = "video", project_id: str | None = None
) -> Video:
    """The body is a video file or a zip of images. A worker then reads it."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise BadVideo("the body is a form: send the file itself, as `curl -X POST -T FILE` does")
    allow_body(request, writer.store.settings.max_bytes)
    return await _receive(writer, request.stream(), name, project_id)


@router.post("/demo", status_code=201)
async def add_demo_video(writer: TheWriter) -> Video:
    async def clip() -> AsyncIterator[bytes]:
        yield await anyio.Path(DEMO_CLIP).read_bytes()

    return await _receive(writer, clip(), DEMO_CLIP.name, None)


@router.get("")
def list_videos(
    store: TheStore,
    paging: ThePaging,
    q: Annotated[
        str,
        Query(max_length=255, pattern=r"^\P{Cc}*$", description="Words that the name must hold."),
    ] = "",
) -> Page[Video]:
    with store.reading() as db:
        rows, cursor = videos.page(db, paging, q)
    return Page(items=_with_work(store, rows), next_cursor=cursor)


@router.get("/{video_id}")
def get_video(video_id: str, store: TheStore) -> Video:
    with store.reading() as db:
        row = videos.get(db, video_id)
    return _with_work(store, [row])[0]


@router.patch("/{video_id}")
def rename_video(video_id: str, body: Naming, store: TheStore) -> Video:
    with store.writing() as db:
        videos.rename(videos.get(db, video_id), body.name)
    return get_video(video_id, store)


@router.delete("/{video_id}", status_code=204)
def delete_video(video_id: str, writer: TheWriter) -> None:
    """Move it to the trash, with its sessions."""

    def delete(db: Transaction) -> str:
        trash.put(db, videos.get(db, video_id))
        return video_id

    writer.once(delete)


def _with_work(store: Store, rows: Sequence[VideoRow]) -> list[Video]:
    work = appraisals.standings(store, [row.id for row in rows])
    return [Video.model_validate({**vars(row), "work": work.get(row.id)}) for row in rows]


async def _receive(
    writer: Writer, pieces: AsyncIterator[bytes], name: str, project_id: str | None
) -> Video:
    """Stream a file into storage. If that breaks off, or was a repeat, nothing of it stays."""
    store, reserved, size, checksum = writer.store, new_id(), 0, 0

    def find_project() -> str:
        with store.reading() as db:
            return accounts.project(db, writer.user_id, project_id).id

    def reserve() -> None:
        with store.writing() as db:
            videos.reserve(db, reserved)

    async def measured() -> AsyncIterator[bytes]:
        nonlocal size, checksum
        async for piece in pieces:
            size, checksum = size + len(piece), zlib.crc32(piece, checksum)
            yield piece

    def create(db: Transaction) -> str:
        if not size:
            raise BadVideo("the file is empty: send the video as the body of the request")
        return videos.create(db, reserved, project, name).id

    project = await to_thread.run_sync(find_project)
    await to_thread.run_sync(reserve)
    video_id, key = None, blobs.video_key(reserved)
    try:
        with repeating(reserve, videos.UPLOAD_SECONDS / 4):
            await store.blobs.receive(key, measured())
        video_id = await to_thread.run_sync(writer.once, create, (size, checksum))
    finally:
        if video_id != reserved:
            await to_thread.run_sync(store.blobs.delete, key)
    return await to_thread.run_sync(get_video, video_id, store)
